// Everything that a command takes from the process that runs it. A test passes its own, and so starts no process.
import type { Readable, Writable } from "node:stream";

export interface Terminal {
  args: string[];
  /** The folder in which the user typed the command. */
  cwd: string;
  /** The folder of the package whose script was run. */
  packageDir?: string;
  env: NodeJS.ProcessEnv;
  stdin: Readable & { isTTY?: boolean; setRawMode?: (raw: boolean) => unknown };
  stdout: Writable & { isTTY?: boolean; hasColors?: () => boolean };
  stderr: Writable;
}

export function processTerminal(): Terminal {
  const { argv, env, stdout, stderr } = process;
  // The reader of a pipe, such as `head`, may leave early.
  stdout.on("error", () => process.exit(1));
  return {
    args: argv.slice(2),
    // pnpm runs a script in the package's folder, and keeps the user's in INIT_CWD.
    cwd: env.INIT_CWD ?? process.cwd(),
    packageDir: process.cwd(),
    env,
    get stdin() {
      return process.stdin;
    },
    stdout,
    stderr,
  };
}
