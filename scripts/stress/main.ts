// pnpm stress [part...]: long runs on temporary folders. Any broken promise ends it with an error.

import { equal, ok } from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import bundlePrograms from "../../packages/tools/test/support/bundle.ts";
import { concurrentEdits, editAfterKillRuns, killRuns } from "../../packages/tools/test/support/crash-runs.ts";
import { randomTasks } from "../../packages/tools/test/support/random-tasks.ts";
import { type Part, runParts } from "../parts.ts";
import { commandKills } from "./command-kills.ts";
import { fuzz } from "./fuzz.ts";
import { replayHistory } from "./replay.ts";
import { soak } from "./soak.ts";
import { swapRace } from "./swap-race.ts";

function inWorkspace(run: (root: string, stateDir: string) => Promise<string>): Part {
  return async (scratch) => {
    const root = join(scratch, "repo");
    mkdirSync(root);
    const started = performance.now();
    console.log(`${await run(root, join(scratch, "state"))} (${Math.round((performance.now() - started) / 1000)} s)`);
  };
}

// Hundreds of processes are started, and a bundle starts much sooner than the source.
process.on("exit", await bundlePrograms());
await runParts({
  edits: inWorkspace(async (root, stateDir) => {
    equal(await concurrentEdits(root, [stateDir, stateDir, `${stateDir}-2`, `${stateDir}-2`], 1_000), 1_000);
    return "edits: 1000 of 1000 concurrent edits from four processes were kept";
  }),
  kills: inWorkspace(async (root, stateDir) => {
    const { halfApplied } = await killRuns(root, stateDir, 100);
    ok(halfApplied > 0, "no kill fell inside a patch, so recovery was not tried");
    return `kills: 100 of 100 recovered to all old or all new; ${halfApplied} had left a patch half applied`;
  }),
  recovery: inWorkspace(async (root, stateDir) => {
    const { halfApplied } = await editAfterKillRuns(root, stateDir, 200);
    return `recovery: 200 of 200 rounds kept all that a user saved after a kill; ${halfApplied} had a patch half applied`;
  }),
  tasks: inWorkspace(async (root) => {
    const [seed, count] = [Number(process.env.SEED ?? 1), Number(process.env.TASKS ?? 2_000)];
    const seen = await randomTasks(root, { seed, count, hasShell: true });
    return `tasks: ${count} random tasks lost nothing and reported truly: ${JSON.stringify(seen)}`;
  }),
  "command-kills": inWorkspace(commandKills),
  replay: inWorkspace(replayHistory),
  fuzz: inWorkspace(fuzz),
  soak: inWorkspace(soak),
  race: inWorkspace(swapRace),
});
