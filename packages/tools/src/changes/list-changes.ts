// `listChanges`: what the journal holds.

import { toToolError } from "../core/errors.ts";
import { validate } from "../core/validate.ts";
import { type JournalOptions, journalOptions, openChanges } from "./change-function.ts";
import type { ChangeSummary } from "./results.ts";

/**
 * The changes that the journal holds for this workspace, the newest first.
 *
 * @example
 * const [newest] = await listChanges(root);
 */
export async function listChanges(root: string, options: JournalOptions = {}): Promise<ChangeSummary[]> {
  try {
    return await (await openChanges(root, validate(journalOptions, options, "options"))).list();
  } catch (error) {
    throw toToolError(error, "The undo journal");
  }
}
