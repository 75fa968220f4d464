// pnpm verify:windows [part…]: runs the course and the tools on Windows Node, under Wine. See docs/platforms.md.
import { equal } from "node:assert/strict";
import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { type Part, runParts } from "../parts.ts";
import { agent } from "./journeys/agent.ts";
import { cli } from "./journeys/cli.ts";
import { marking, student } from "./journeys/course.ts";
import { serveLinks } from "./link-server.ts";
import { buildMachine, DRIVE, NODE_VERSION } from "./machine.ts";
import { withWine } from "./server.ts";
import { node, script } from "./wine.ts";

/** Narrows the parts that take long: lessons for `labs`, and file names for the tests. */
const only = process.env.ONLY?.split(" ");

const testsOf = (name: string) => async () =>
  void (await node(["scripts/windows/run-tests.mjs", `packages/${name}`, ...(only ?? [])], { isShown: true }));

/** The quick ones first. */
const PARTS: Record<string, Part> = {
  student,
  cli,
  agent,
  marking,
  "agent-tests": testsOf("agent"),
  "tools-tests": testsOf("tools"),
  labs: async () => void (await script("verify:lesson", only ?? ["--all"], { isShown: true })),
};

const verdicts: string[] = [];

/** A run is long, so a part that fails does not stop the rest. */
function judged(name: string, part: Part): Part {
  return async (scratch) => {
    console.log(`\n=== ${name}`);
    const start = performance.now();
    let verdict = "PASS";
    try {
      await withWine(() => part(mkdtempSync(join(scratch, "try-"))));
    } catch (error) {
      console.error((error as Error).stack);
      [verdict, process.exitCode] = ["FAIL", 1];
    }
    verdicts.push(`${verdict} ${name} (${Math.round((performance.now() - start) / 1000)} s)`);
  };
}

buildMachine();
serveLinks();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
const system = (await withWine(() => node(["-p", "process.platform + ' ' + process.version"]))).trim();
equal(system, `win32 v${NODE_VERSION}`);
// Each part's folder must be one that Windows can see.
process.env.TMPDIR = join(DRIVE, "Temp", "李 雷");
mkdirSync(process.env.TMPDIR, { recursive: true });
await runParts(Object.fromEntries(Object.entries(PARTS).map(([name, part]) => [name, judged(name, part)])));
console.log(
  `\nWindows Node ${NODE_VERSION} under Wine${only ? `, only ${only.join(" ")}` : ""}\n${verdicts.join("\n")}`,
);
