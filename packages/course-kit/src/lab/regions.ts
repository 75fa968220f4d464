// Hides the marks from which a starter is derived.
import type { SourceFiles } from "./files.ts";

const REGION_MARK = /^ *\/\/ #(end)?region\b.*\n?/gm;

/** A solution as students are shown it. */
export function withoutRegionMarks(files: SourceFiles): SourceFiles {
  return new Map([...files].map(([path, text]) => [path, text.replace(REGION_MARK, "")]));
}
