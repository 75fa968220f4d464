import * as fs from "node:fs";
import { join } from "node:path";
import { listChanges, undoChange } from "../../src/index.ts";
import { copyFolder } from "./copy-folder.ts";
import { journalFolder } from "./crash-runs.ts";
import { needs } from "./needs.ts";
import { plant } from "./trees.ts";

/** Puts in place a journal that 0.1.0 wrote, with the workspace as that left it. Gives its changes. */
export async function plantVersion2(name: string, { root, stateDir }) {
  needs("modes");
  const fixture = (file: string) => new URL(`../changes/fixtures/version-2/${name}/${file}`, import.meta.url);
  const files = JSON.parse(fs.readFileSync(fixture("workspace.json"), "utf8"));
  for (const [path, { text, mtimeMs }] of Object.entries(files)) {
    plant(root, { [path]: text });
    fs.chmodSync(join(root, path), 0o644);
    fs.utimesSync(join(root, path), mtimeMs / 1000, mtimeMs / 1000);
  }
  // Recovery has nothing to do, but makes the journal's folder.
  await undoChange(root, "interrupted", { stateDir });
  copyFolder(fixture("journal"), journalFolder(stateDir));
  return listChanges(root, { stateDir });
}
