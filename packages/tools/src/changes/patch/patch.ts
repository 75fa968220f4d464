// Tells the two patch formats apart. `apply_patch` loads all that it needs through this file, on first use.

import { isBeginPatch, parseBeginPatch } from "./begin-patch.ts";
import type { FilePatch } from "./file-patch.ts";
import { parseUnified } from "./unified.ts";

export { encodeFile, restsOnLabel } from "../text/text-file.ts";
export { applyHunks } from "./apply-hunks.ts";

export function parsePatch(patch: string): FilePatch[] {
  return isBeginPatch(patch) ? parseBeginPatch(patch) : parseUnified(patch);
}
