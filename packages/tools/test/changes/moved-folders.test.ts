// Someone renames a folder while a change is being made in it.
import fs from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import * as tools from "../../src/index.ts";
import { beforeCall, crash, openIn, withoutIds } from "../support/changes.ts";
import { plant, refusal, snapshot, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";
import { whileSwapping } from "../support/swapper.ts";

const OLD = { "top/d/a": "a\n", "top/d/b": "b\n", "top/d/c": "c\n", "top/e/m": "m\n", z: "z\n" };
const NEW = { "top/d/a": "new\n", "top/d/b": "b\n", "top/d/n": "n\n", "top/e/moved": "m\n", z: "new\n" };
const PATCH = `*** Begin Patch
*** Update File: top/d/a\n-a\n+new
*** Delete File: top/d/c
*** Add File: top/d/n\n+n
*** Update File: top/e/m\n*** Move to: top/e/moved
*** Update File: z\n-z\n+new
*** End Patch\n`;

function renamed(tree: object, from: string, to: string) {
  const { root } = workspace(tree);
  fs.renameSync(join(root, from), join(root, to));
  return snapshot(root);
}

/** Runs `act` once, before the rename to a name that matches. */
function beforeRenameTo(name: RegExp, act: () => void) {
  const mend = beforeCall("renameSync", (_, to) => {
    if (!name.test(basename(to))) return;
    mend();
    act();
  });
}

const MOVES = [
  ["top/d", "top/renamed"],
  ["top", "renamed"],
  ["top/d", "top/e/deeper"],
];
const MOMENTS = [
  ["staging", /^renaming$/, OLD],
  ["some renames", /^z$/, OLD],
  ["all renames", /^cleaning$/, NEW],
] as const;

for (const [moment, name, expected] of MOMENTS) {
  test.each(MOVES)(`%s becomes %s after ${moment}: all or nothing, and no temporary file`, async (from, to) => {
    const { base, root, stateDir } = workspace(OLD);
    beforeRenameTo(name, () => fs.renameSync(join(root, from), join(root, to)));
    const isMade = await tools.applyPatch(root, PATCH, { stateDir }).then(Boolean, () => false);
    expect([isMade, snapshot(root), openIn(base)]).toEqual([expected === NEW, renamed(expected, from, to), 0]);
  });
}

test.each(MOVES)("%s becomes %s after a crash: recovery follows it, and can be undone", async (from, to) => {
  const { root, stateDir } = workspace(OLD);
  const { reason } = await crash(/^cleaning$/, () => tools.applyPatch(root, PATCH, { stateDir }));
  expect(reason).toContain("Rolling back failed");
  fs.renameSync(join(root, from), join(root, to));
  const { warnings } = await tools.undoChange(root, "interrupted", { stateDir });
  expect(snapshot(root)).toEqual(renamed(OLD, from, to));
  await tools.undoChange(root, /undo (\w+)\./.exec(warnings[0])[1], { stateDir });
  expect(snapshot(root)).toEqual(renamed(NEW, from, to));
});

test("a folder that leaves the workspace is not followed, and the error names what stays changed", async () => {
  const { root, outside, stateDir } = workspace(OLD);
  let asItLeft: object;
  beforeRenameTo(/^z$/, () => {
    fs.renameSync(join(root, "top/d"), join(outside, "d"));
    plant(root, { "top/way": { link: outside } });
    asItLeft = snapshot(outside);
  });
  const { reason, hint } = await refusal(tools.applyPatch(root, PATCH, { stateDir }));
  expect([withoutIds(reason), hint]).toEqual([
    expect.stringContaining('Not taken back: "top/d/a", "top/d/n". The journal keeps their old content as ID'),
    undefined,
  ]);
  expect([snapshot(outside), snapshot(root).z]).toEqual([asItLeft, "z\n"]);
  fs.renameSync(join(outside, "d"), join(root, "top/d"));
  await tools.undoChange(root, /content as (\w+)/.exec(reason)[1], { stateDir });
  expect(snapshot(root)).toMatchObject(OLD);
});

test("a folder that never stops moving collects no temporary files", async () => {
  needs("/proc");
  const { root, outside, stateDir } = workspace({ "dir/a": "a\n" });
  await whileSwapping(join(root, "dir"), outside, async () => {
    for (let round = 0; round < 200; round++)
      await tools.writeFile(root, "dir/a", `${round}\n`, { overwrite: true, stateDir }).catch(() => {});
  });
  await tools.undoChange(root, "interrupted", { stateDir });
  expect(Object.keys(snapshot(root)).filter((path) => path.endsWith(".tmp"))).toEqual([]);
});
