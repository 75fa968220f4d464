// Finds the git repository that holds a workspace.

import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathInside } from "../core/inside.ts";

/** The nearest folder at or above `root` that has a .git (else `root` itself), and the way from there to `root`. */
export function findRepository(root: string): { top: string; folder: string } {
  const realRoot = realpathSync.native(root);
  for (let top = realRoot; ; top = dirname(top)) {
    if (existsSync(join(top, ".git"))) return { top, folder: pathInside(top, realRoot) ?? "" };
    if (dirname(top) === top) return { top: realRoot, folder: "" };
  }
}
