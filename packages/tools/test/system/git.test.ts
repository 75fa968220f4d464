import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withGit } from "../../src/git/git.ts";
import { plant, workspace } from "../support/fixtures.ts";
import { git } from "../support/git.ts";

const linesOf = (root: string, ...args: string[]) =>
  withGit(root, { timeoutMs: 50_000 }, async (own) => (await own.list([...args, "-z", ...own.within([])])).records);

function committed(...initFlags: string[]) {
  const place = workspace({ "a.txt": "1\n", "sub/b.txt": "1\n" });
  git(place.root, ["init", "-b", "main", ...initFlags]);
  git(place.root, ["add", "-A"]);
  git(place.root, ["commit", "-m", "first"]);
  return place;
}

test("there is no git to lend outside a repository", async () => {
  expect(await linesOf(workspace().root, "ls-files")).toBeUndefined();
  expect(await linesOf(workspace({ ".git/": "" }).root, "ls-files")).toBeUndefined();
});

test("it sees the index and every ignore list, from the top or from a folder", async () => {
  const { root, base } = committed();
  plant(base, { "my #ignores": "*.log\n" });
  git(root, ["config", "core.excludesFile", join(base, "my #ignores")]);
  plant(root, { ".git/info/exclude": "*.tmp\n", "x.log": "", "x.tmp": "", "new.txt": "" });
  expect(await linesOf(root, "ls-files", "-co", "--exclude-standard")).toEqual(["new.txt", "a.txt", "sub/b.txt"]);
  expect(await linesOf(join(root, "sub"), "ls-files")).toEqual(["sub/b.txt"]);
});

test("it reads SHA-256 objects, packed refs, a split index, an upstream and a linked worktree", async () => {
  const { root, base } = committed("--object-format=sha256");
  git(root, ["worktree", "add", "--track", "-b", "v1.2", join(base, "other"), "main"]);
  git(root, ["update-index", "--split-index"]);
  git(root, ["gc"]);
  fs.writeFileSync(join(base, "other", "a.txt"), "2\n");
  expect(await linesOf(root, "status", "-sb")).toEqual(["## main"]);
  expect(await linesOf(join(base, "other"), "status", "-sb")).toEqual(["## v1.2...main", " M a.txt"]);
});
