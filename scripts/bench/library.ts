import { equal } from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, promises, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { listFiles, readFile, searchFiles } from "@coding-agent/tools";
import { rgPath } from "@vscode/ripgrep";
import { GITIGNORE, NEEDLE, NEEDLES, sourceText } from "./inputs.ts";
import { compare } from "./measure.ts";

export const SMALL_FILE = "a/b/c/d/small.ts";

export function addSmallFile(root: string): void {
  mkdirSync(dirname(join(root, SMALL_FILE)), { recursive: true });
  writeFileSync(join(root, SMALL_FILE), sourceText(5_000));
}

export async function benchLibrary(root: string): Promise<void> {
  await compare({
    work: "`readFile`, 5 KB, four levels deep",
    beside: "unguarded `fs.promises.readFile`",
    target: 0.4,
    rounds: 20_000,
    ours: () => readFile(root, SMALL_FILE),
    peer: () => promises.readFile(join(root, SMALL_FILE), "utf8"),
  });

  const total = readdirSync(root, { recursive: true }).length;
  const listing = (extra: number) => ({
    beside: "`readdirSync`, recursive, with types",
    rounds: 25,
    ours: async () => equal((await listFiles(root, ".", { maxEntries: 1e6 })).entries.length, total + extra),
    peer: () => readdirSync(root, { recursive: true, withFileTypes: true }),
  });
  await compare({ work: "`listFiles`, the whole tree", target: 2.5, ...listing(0) });
  writeFileSync(join(root, ".gitignore"), GITIGNORE);
  await compare({ work: "The same with a 30-rule .gitignore", target: 5, ...listing(1) });
  // The git folder lies beside the tree, so that the peer does not have to list it.
  const git = (...args: string[]) => execFileSync("git", args, { cwd: root, stdio: "ignore" });
  git("init", "--separate-git-dir", `${root}.git`);
  git("add", ".");
  await compare({ work: "The same in a git repository", target: 4, ...listing(1) });
  for (const name of [".gitignore", ".git"]) rmSync(join(root, name));

  await compare({
    work: "`searchFiles`, few matches",
    beside: "the same ripgrep alone",
    target: 1.25,
    rounds: 25,
    ours: async () => equal((await searchFiles(root, NEEDLE)).matches.length, NEEDLES),
    peer: () => promisify(execFile)(rgPath, ["--json", NEEDLE, "."], { cwd: root }),
  });
}
