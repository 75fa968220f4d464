// pnpm verify:windows [part…]: runs the course and the tools on Windows Node, under Wine. See docs/platforms.md.
import { equal } from "node:assert/strict";
import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { findCourse } from "../../packages/course-kit/src/lab/course.ts";
import { findLabs } from "../../packages/course-kit/src/lab/lab.ts";
import { type Part, runParts } from "../parts.ts";
import { agent } from "./journeys/agent.ts";
import { cli } from "./journeys/cli.ts";
import { marking, student } from "./journeys/course.ts";
import { serveLinks } from "./link-server.ts";
import { buildMachine, CHECKOUT, DRIVE, NODE_VERSION } from "./machine.ts";
import { withWine } from "./server.ts";
import { node, script } from "./wine.ts";

/** Narrows the parts that take long: lessons for `labs`, and file names for the tests. */
const only = process.env.ONLY?.split(" ");

/** Each attempt gets an empty folder, since a part starts again if Wine's server crashes. */
function onOneServer(part: Part): Part {
  return (scratch) => withWine(() => part(mkdtempSync(join(scratch, "try-"))));
}

function testsOf(folder: string): Part {
  const args = ["scripts/windows/run-tests.mjs", folder, ...(only ?? [])];
  return onOneServer(async () => void (await node(args, { isShown: true })));
}

/** Wine's server tends to crash in a long run, so each lab gets a fresh one. */
async function labs(): Promise<void> {
  const failed: string[] = [];
  for (const lab of findLabs(findCourse(CHECKOUT).dir, only ?? ["all"])) {
    await withWine(() => script("verify:lesson", [lab], { isShown: true })).catch((error: Error) => {
      console.error(error.message);
      failed.push(lab);
    });
  }
  if (failed.length > 0) throw new Error(`These labs failed: ${failed.join(", ")}`);
}

/** The quick ones first. */
const PARTS: Record<string, Part> = {
  student: onOneServer(student),
  cli: onOneServer(cli),
  agent: onOneServer(agent),
  marking: onOneServer(marking),
  "agent-tests": testsOf("packages/agent"),
  "mine-tests": testsOf("bootcamps/coding-agent/agent/test"),
  "tools-tests": testsOf("packages/tools"),
  labs,
};

const verdicts: string[] = [];

/** A run is long, so a part that fails does not stop the rest. */
function judged(name: string, part: Part): Part {
  return async (scratch) => {
    console.log(`\n=== ${name}`);
    const start = performance.now();
    let verdict = "PASS";
    try {
      await part(scratch);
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
