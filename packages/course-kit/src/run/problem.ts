// A message for a student, with the lines of code that it is about.
import type { Localized } from "../lab/manifest.ts";

export interface SourceLocation {
  /** Relative to the lab: `starter/src/index.ts` or `tests/lab.test.ts`. */
  file: string;
  line: number;
  /** The text of that line. */
  code: string;
}

/** Something that a student has to mend. */
export interface Problem {
  message: Localized;
  /** Expected against received. */
  diff?: string;
  /** In the student's code first, then in the test. */
  places: SourceLocation[];
}

export const STARTER_SOURCE = "starter/src";

export function problem(en: string, zh: string, places: SourceLocation[] = []): Problem {
  return { message: { en, zh }, places };
}

export function locationAt(file: string, text: string, line: number): SourceLocation {
  return { file, line, code: clip(text.split("\n")[line - 1]?.trim() ?? "", 160) };
}

/** The start of `text`, as a new string: a slice would keep the whole of a huge message in memory. */
export function clip(text: string, characters: number): string {
  if (text.length <= characters) return text;
  return `${Buffer.from(text.slice(0, characters))}…`;
}
