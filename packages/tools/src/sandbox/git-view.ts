// Shows a repository inside the sandbox for builds that need it: its history and index, but none of its settings,
// hooks or logs, since those can hold credentials.

import * as fs from "node:fs";
import { join } from "node:path";
import { gitFoldersOf } from "../git/repository.ts";
import { smallText } from "../system/files.ts";

export const GIT_VIEW = "/run/repository";

/** Fills the new `folder`, and gives what to mount read-only, as pairs of a host path and a path inside. */
export function gitView(root: string, folder: string): [source: string, inside: string][] {
  const { own, common } = gitFoldersOf(root);
  if (!fs.existsSync(join(own, "HEAD"))) return [];
  fs.mkdirSync(folder);
  const format = smallText(join(common, "config")).match(/^[ \t]*(?:objectformat|refstorage) *= *\w+/gim) ?? [];
  const config = ["[core]", "repositoryformatversion = 1", "[extensions]", ...format];
  fs.writeFileSync(join(folder, "config"), `${config.join("\n")}\n`);

  const named = (from: string, names: RegExp) =>
    fs.readdirSync(from).flatMap((name) => (names.test(name) ? [{ from, name }] : []));
  const parts = [
    ...named(own, /^(?:HEAD|index|sharedindex\.\w+)$/),
    ...named(common, /^(?:objects|refs|reftable|packed-refs|shallow)$/),
  ];
  for (const { from, name } of parts) {
    // A mount needs something of its own kind to stand on.
    if (fs.statSync(join(from, name)).isDirectory()) fs.mkdirSync(join(folder, name));
    else fs.writeFileSync(join(folder, name), "");
  }
  return [
    [folder, GIT_VIEW],
    ...parts.map(({ from, name }): [string, string] => [join(from, name), join(GIT_VIEW, name)]),
  ];
}
