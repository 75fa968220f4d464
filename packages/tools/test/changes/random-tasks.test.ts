import { expect, test } from "vitest";
import { probeSandbox } from "../../src/internal.ts";
import { workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";
import { randomTasks } from "../support/random-tasks.ts";

test("random tasks lose nothing of the user's, and each report is the true difference", async () => {
  needs("modes");
  const hasShell = (await probeSandbox()).available;
  const { landings, ...seen } = await randomTasks(workspace().base, { seed: 23, count: 12, hasShell });
  expect([landings > 0, Object.values(seen).includes(0)]).toEqual([hasShell, false]);
}, 300_000);
