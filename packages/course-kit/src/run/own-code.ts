// Finds the line of a student's own that a failure is about, as opposed to a line that came with the starter.
import type { SourceFiles } from "../lab/files.ts";
import { GAP_MARKER } from "../lab/manifest.ts";
import { locationAt, type SourceLocation, STARTER_SOURCE } from "./problem.ts";

/** The student's files, and the starter's as it shipped. */
export interface Work {
  files: SourceFiles;
  shipped: SourceFiles;
}

/** The first line of a top-level function, or of a method of a top-level class. */
const DECLARATION = /^(?:(?:export )?(?:async )?function\*? | {2}(?:async )?(?=.*\{$))(\w+)[(<]/;

/** Whether the student wrote this line, or has yet to replace it. */
export function isOwnLine({ files, shipped }: Work, path: string, line: number): boolean {
  const code = files.get(path)?.split("\n")[line - 1]?.trim() ?? "";
  const supplied = shipped.get(path)?.split("\n") ?? [];
  return code.includes(GAP_MARKER) || !supplied.some((each) => each.trim() === code);
}

/**
 * A wrong return value leaves no trace in the stack. This gives the function to look at instead: the first of `names`
 * that has a gap in the starter, or else the starter's only such function.
 */
export function placeOfExercise({ files, shipped }: Work, names: string[]): SourceLocation | undefined {
  const exercises = exercisesOf(shipped);
  const named = names.flatMap((word) => exercises.filter(({ name }) => name === word));
  const [exercise] = exercises.length === 1 ? exercises : named;
  if (!exercise) return undefined;
  const text = files.get(exercise.path) ?? "";
  const index = text.split("\n").findIndex((line) => DECLARATION.exec(line)?.[1] === exercise.name);
  return index < 0 ? undefined : locationAt(`${STARTER_SOURCE}/${exercise.path}`, text, index + 1);
}

/** The functions of a starter that have a gap. */
export function exercisesOf(starter: SourceFiles): { path: string; name: string }[] {
  return [...starter].flatMap(([path, text]) => functionsWithGaps(text).map((name) => ({ path, name })));
}

function functionsWithGaps(text: string): string[] {
  const names = new Set<string>();
  let current: string | undefined;
  for (const line of text.split("\n")) {
    current = DECLARATION.exec(line)?.[1] ?? current;
    if (current && line.includes(GAP_MARKER)) names.add(current);
  }
  return [...names];
}
