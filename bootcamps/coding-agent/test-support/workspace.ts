import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export type Files = Record<string, string | Uint8Array>;

export interface Workspace {
  root: string;
  /** `<root>-secret`: outside the root, though its path starts with the root's. Holds `secret.txt`. */
  sibling: string;
  /** Outside the root, under an unrelated name. Holds `secret.txt`. */
  outside: string;
}

/** A real workspace that holds `files`, and two folders beside it. All are removed when the test ends. */
export function makeWorkspace(files: Files = {}): Workspace {
  const base = mkdtempSync(join(tmpdir(), "workspace-"));
  // Windows holds a folder for a moment after a process that ran in it has gone.
  onTestFinished(() => rm(base, { recursive: true, force: true, maxRetries: 10 }));
  const workspace = { root: join(base, "repo"), sibling: join(base, "repo-secret"), outside: join(base, "outside") };
  writeFiles(workspace.root, files);
  writeFiles(workspace.sibling, { "secret.txt": "top secret\n" });
  writeFiles(workspace.outside, { "secret.txt": "top secret\n" });
  return workspace;
}

export function writeFiles(dir: string, files: Files): void {
  mkdirSync(dir, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
}

/** Makes `link` lead to the folder `target`. On Windows it is a junction, which needs no privilege. */
export function linkFolder(link: string, target: string): void {
  symlinkSync(target, link, "junction");
}
