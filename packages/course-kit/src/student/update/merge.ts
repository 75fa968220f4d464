// Merges a new version of a starter's file with the student's, given the version that both began from.
import { diff3Merge } from "node-diff3";
import { parseSync } from "vite";

export interface Versions {
  /** As it shipped before. */
  base: string;
  yours: string;
  /** As it ships now. */
  theirs: string;
}

/** Lines that both the student and the course changed. */
export interface Conflict {
  /** In the student's file. */
  line: number;
  was: string[];
  now: string[];
}

/**
 * Where both changed the same lines and the course only reworded them, the student's stand.
 * @example mergeCode("a.ts", { base: "// Add.\n", yours: "add();\n", theirs: "// Sum.\n" }) // { text: "add();\n", conflicts: [] }
 */
export function mergeCode(path: string, versions: Versions): { text: string; conflicts: Conflict[] } {
  const [baseCode, theirCode] = [codeLines(path, versions.base), codeLines(path, versions.theirs)];
  const code = (lines: string[], start: number, count: number) =>
    lines
      .slice(start, start + count)
      .join(" ")
      .replace(/\s+/g, " ")
      .trim();
  const isOnlyReworded = code(baseCode, 0, Infinity) === code(theirCode, 0, Infinity);

  const conflicts: Conflict[] = [];
  const lines = regionsOf(versions).flatMap(({ ok, conflict }) => {
    if (!conflict) return ok ?? [];
    const { a, aIndex, o, oIndex, b, bIndex } = conflict;
    const isSameCode = isOnlyReworded || code(baseCode, oIndex, o.length) === code(theirCode, bIndex, b.length);
    if (!isSameCode) conflicts.push({ line: aIndex + 1, was: o, now: b });
    return a;
  });
  const text = lines.join("\n");
  // Lines can merge cleanly and still break the code, as when half of a comment is replaced.
  const isBroken = (source: string) => parseSync(path, source).errors.length > 0;
  if (conflicts.length > 0 || !isBroken(text) || isBroken(versions.yours)) return { text, conflicts };
  return { text: versions.yours, conflicts: isOnlyReworded ? [] : [{ line: 1, was: [], now: [] }] };
}

/** Prose never conflicts: both the course's new lines and the student's are kept. */
export function mergeProse(versions: Versions): string {
  const lines = regionsOf(versions).flatMap(({ ok, conflict }) => {
    if (!conflict) return ok ?? [];
    const { a: yours, o: base, b: theirs } = conflict;
    // An answer belongs to the question above it: after that one reworded, and before a new one.
    if (base.join("").trim() === "") return [...yours, "", ...theirs];
    return [...theirs, ...yours.filter((line) => line === "" || !base.includes(line))];
  });
  return lines.join("\n");
}

function regionsOf({ base, yours, theirs }: Versions) {
  return diff3Merge(yours.split("\n"), base.split("\n"), theirs.split("\n"));
}

/** Each line without its comments and without the text of the marker, which are wording. */
function codeLines(path: string, text: string): string[] {
  let code = text;
  for (const { start, end } of parseSync(path, text).comments) {
    code = code.slice(0, start) + code.slice(start, end).replace(/[^\n]/g, " ") + code.slice(end);
  }
  return code.replace(/"EXERCISE_NOT_IMPLEMENTED.*"/g, "").split("\n");
}
