// Caches are the one exception to the rules of a change. Test runners rewrite them on every run and can always make
// them again, so they never ask, never block a change, and are not in the journal.

import * as fs from "node:fs";
import { unlessFailing } from "../../core/errors.ts";
import { joinPath } from "../../core/paths.ts";
import type { Write } from "../../sandbox/writes.ts";
import { listAt, withReached } from "../plan/targets.ts";
import { openForWriting } from "./open-files.ts";

// This goes by name alone. If it went by .gitignore, a command could declare anything a cache.
const CACHE =
  /(?:^|\/)(?:__pycache__|\.(?:pytest|mypy|ruff)_cache|node_modules\/\.(?:cache|tmp|temp|astro|unrun|vite[^/]*))(?:\/|$)/;

export function isInCache(path: string): boolean {
  return CACHE.test(path);
}

/** The paths that keep a folder from being removed. A cache inside it goes with it. */
export function occupantsOf(root: string, folder: string): string[] {
  const paths = listAt(root, folder).map((name) => joinPath(folder, name));
  return isInCache(folder) ? paths : paths.filter((path) => !isInCache(path));
}

export function holdsOnlyCaches(root: string, folder: string): boolean {
  return listAt(root, folder).length > 0 && occupantsOf(root, folder).length === 0;
}

/** Copies a command's writes to caches into the workspace, and passes over any that fails. */
export function landCaches(root: string, writes: readonly Write[]): void {
  const isOpen = openForWriting();
  const land = ({ path, after, source }: Write) =>
    withReached(root, path, ({ address, handle }) => {
      if (after === "folder") return fs.mkdirSync(address);
      // It may have landed already, inside a new folder that was moved whole.
      if ((after && !fs.existsSync(source)) || isOpen(path, handle?.stats.ino)) return;
      fs.rmSync(address, { recursive: after === null, force: true });
      if (after) fs.copyFileSync(source, address, fs.constants.COPYFILE_EXCL);
    });
  for (const write of writes) unlessFailing(() => land(write));
}
