import { deepEqual, equal, ok } from "node:assert/strict";
import { promises, readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import * as tools from "@coding-agent/tools";
import { whileSwapping } from "../../packages/tools/test/support/swapper.ts";
import { plant, snapshot } from "../../packages/tools/test/support/trees.ts";

const OPERATIONS = Number(process.env.OPERATIONS ?? 1_000_000);
const SECRET = "OUTSIDE";

/** The method of lab 08: check the real path, then open by name. It shows that the race can be lost. */
async function naiveRead(root: string, path: string): Promise<string> {
  const real = await promises.realpath(join(root, path));
  return real.startsWith(root + sep) ? promises.readFile(real, "utf8") : "";
}

/** Each file tool, and its share of every 1,000 operations. A change waits for the disk, and a search for a process. */
function operationsOn(root: string, stateDir: string): [name: string, share: number, run: () => Promise<unknown>][] {
  const options = { stateDir, overwrite: true };
  let [serial, lastChange] = [0, "none"];
  const change = (make: () => Promise<tools.ChangeResult>) => async () => {
    const result = await make();
    lastChange = result.changeId ?? lastChange;
    return result;
  };
  return [
    ["resolve", 100, () => tools.resolveWorkspacePath(root, "dir/read.txt")],
    ["read", 400, () => tools.readFile(root, "dir/read.txt")],
    ["window", 200, () => tools.readFile(root, "dir/read.txt", { startLine: 1, maxBytes: 10 })],
    ["list", 230, () => tools.listFiles(root, "dir")],
    ["search", 10, () => tools.searchFiles(root, "text", { glob: "dir/*" })],
    ["write", 10, change(() => tools.writeFile(root, "dir/a.txt", `text ${serial++}\n`, options))],
    [
      "edit",
      10,
      change(() => tools.editFile(root, "dir/a.txt", [{ oldText: "text", newText: "text!" }], { stateDir })),
    ],
    [
      "patch",
      10,
      change(() => tools.applyPatch(root, "--- a/dir/a.txt\n+++ b/dir/a.txt\n@@ -0,0 +1 @@\n+top\n", { stateDir })),
    ],
    ["undo", 10, change(() => tools.undoChange(root, lastChange, { stateDir }))],
    ["move", 10, change(() => tools.moveFile(root, "dir/a.txt", "dir/b.txt", options))],
    ["delete", 10, change(() => tools.deleteFile(root, "dir/b.txt", { stateDir }))],
  ];
}

export async function swapRace(root: string, stateDir: string): Promise<string> {
  const outside = `${root}-secret`;
  plant(root, { "dir/read.txt": "inside text, inside text\n" });
  plant(outside, Object.fromEntries(["read.txt", "a.txt", "b.txt", SECRET].map((name) => [name, `${SECRET} text\n`])));
  // The folder's own time shows even a file that was made and removed again.
  const stateOutside = () => [snapshot(outside), statSync(outside).mtimeMs, readdirSync(outside)];
  const before = stateOutside();
  const operations = operationsOn(root, stateDir);
  const tally = new Map(operations.map(([name]) => [name, { done: 0, refused: 0 }]));
  const naive = { reads: 0, leaks: 0 };

  await whileSwapping(join(root, "dir"), outside, async () => {
    for (let turn = 0; turn < OPERATIONS / 100; turn++) {
      for (const [name, share, run] of operations) {
        const counts = tally.get(name) as { done: number; refused: number };
        for (let repeat = 0; repeat < share / 10; repeat++) {
          const result = await run().catch((error) => error);
          if (result instanceof Error && (!(result instanceof tools.ToolError) || result.code === "TOOL_FAILED"))
            throw result;
          counts[result instanceof Error ? "refused" : "done"]++;
          equal(
            JSON.stringify(result).includes(`${SECRET} `) || JSON.stringify(result).includes(`/${SECRET}`),
            false,
            name,
          );
        }
      }
      naive.reads++;
      if ((await naiveRead(root, "dir/read.txt").catch(() => "")).includes(SECRET)) naive.leaks++;
    }
  });
  deepEqual(stateOutside(), before);
  const litter = Object.keys(snapshot(root)).filter((path) => path.endsWith(".tmp")).length;
  ok(naive.leaks > 0, "the naive method never lost, so there was no race");
  const each = [...tally].map(([name, { done, refused }]) => {
    ok(done > 0, `${name} never got through`);
    return `${name} ${done}/${done + refused}`;
  });
  return `race: ${OPERATIONS} operations, none outside. Got through: ${each.join(", ")}. realpath-then-open leaked in ${naive.leaks} of ${naive.reads} reads. ${litter} temporary files were left`;
}
