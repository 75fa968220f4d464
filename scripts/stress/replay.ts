import { equal } from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { applyPatch } from "@coding-agent/tools";
import { git } from "../../packages/tools/test/support/git.ts";

const checkout = fileURLToPath(new URL("../..", import.meta.url));

/** Applies this repository's history commit by commit, and compares each tree with git's by its id. */
export async function replayHistory(root: string, stateDir: string): Promise<string> {
  const inReplay = (...args: string[]) =>
    git(root, [`--git-dir=${join(root, "..", "git")}`, "--work-tree=.", ...args]).trim();
  inReplay("init");
  const trees = git(checkout, ["log", "--first-parent", "--reverse", "--format=%T"]).trim().split("\n");
  let previous = inReplay("write-tree");
  for (const tree of trees) {
    // A patch cannot hold a binary file, so git itself puts those in place.
    const counts = git(checkout, ["diff", "--numstat", "--no-renames", "-z", previous, tree]).split("\0");
    const binaries = counts.filter((line) => line.startsWith("-\t-\t")).map((line) => line.slice("-\t-\t".length));
    const others = binaries.map((path) => `:(exclude,literal)${path}`);
    const patch = git(checkout, ["diff", "--find-renames", previous, tree, "--", ...others]);
    if (patch) await applyPatch(root, patch, { stateDir });
    if (binaries.length > 0) {
      const file = join(root, "..", "binaries.patch");
      git(checkout, ["diff", "--binary", "--no-renames", `--output=${file}`, previous, tree, "--", ...binaries]);
      inReplay("apply", file);
    }
    inReplay("add", "--all", "--force");
    equal(inReplay("write-tree"), tree);
    previous = tree;
  }
  return `replay: ${trees.length} commits applied, each giving git's own tree`;
}
