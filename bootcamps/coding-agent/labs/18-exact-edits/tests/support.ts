import { applyEdits } from "#lab";

export type Pair = [oldText: string, newText: string];

export const editsOf = (...pairs: Pair[]) => pairs.map(([oldText, newText]) => ({ oldText, newText }));

/** The edited text, or the refusal's message, so that a failure shows what came in place of what was expected. */
export function outcome(text: string, ...pairs: Pair[]): string {
  try {
    return applyEdits(text, editsOf(...pairs));
  } catch (error) {
    // A bug, or a gap that is still open, keeps its own stack trace.
    if (!/^Edits? \d/.test((error as Error).message)) throw error;
    return `refused: ${(error as Error).message}`;
  }
}
