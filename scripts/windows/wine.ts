// Runs Windows Node, and the checkout's scripts, in Wine.
import { equal } from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { CHECKOUT, NODE, STAND_INS, WINE_ENV, windowsPath } from "./machine.ts";

export interface RunOptions {
  /** A Linux path on the drive; by default the checkout. */
  cwd?: string;
  input?: string;
  env?: Record<string, string>;
  /** Any other exit code than this, by default 0, fails the check. */
  exitCode?: number;
  /** Prints the output as it comes. */
  isShown?: boolean;
}

const TIME_LIMIT_MS = 60 * 60_000;

/** Resolves to both output streams. */
export async function node(args: string[], options: RunOptions = {}): Promise<string> {
  const { cwd = CHECKOUT, input = "", exitCode = 0, isShown = false } = options;
  // Windows Node cannot use a Linux pipe.
  const [inputFile, outputFile] = [join(STAND_INS, "input"), join(STAND_INS, "output")];
  fs.writeFileSync(inputFile, input);
  fs.rmSync(outputFile, { force: true });
  const streams = [fs.openSync(inputFile, "r"), fs.openSync(outputFile, "a")] as const;
  const env = {
    ...WINE_ENV,
    NO_COLOR: "1",
    WINEPATH: windowsPath(dirname(NODE)),
    NODE_OPTIONS: `--require ${windowsPath(join(STAND_INS, "preload.cjs")).replaceAll("\\", "/")}`,
    ...options.env,
  };
  const stdio = [...streams, streams[1]];
  const child = spawn("wine", [windowsPath(NODE), ...args], { cwd, env, stdio, timeout: TIME_LIMIT_MS });
  for (const stream of streams) fs.closeSync(stream);

  let shown = 0;
  const show = () => {
    const fresh = fs.readFileSync(outputFile).subarray(shown);
    shown += fresh.length;
    if (isShown) process.stdout.write(fresh);
  };
  const timer = setInterval(show, 1000);
  const [code] = await once(child, "exit").finally(() => clearInterval(timer));
  show();
  const output = fs.readFileSync(outputFile, "utf8");
  equal(code, exitCode, `node ${args.join(" ")} gave exit code ${code}\n${isShown ? "" : output}`);
  return output;
}

/** A script of the package.json in `cwd`. Without pnpm, because an install made on Linux has no .cmd files. */
export function script(name: string, args: string[], options: RunOptions = {}): Promise<string> {
  const { scripts } = JSON.parse(fs.readFileSync(join(options.cwd ?? CHECKOUT, "package.json"), "utf8"));
  const [program, ...words] = scripts[name].split(" ");
  return node([...(program === "tsx" ? ["node_modules/tsx/dist/cli.mjs"] : []), ...words, ...args], options);
}
