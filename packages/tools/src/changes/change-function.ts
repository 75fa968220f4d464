// What all change functions share: check the arguments, then plan and commit under the lock.

import * as z from "zod";
import { ToolError, toToolError } from "../core/errors.ts";
import { parsePath } from "../core/paths.ts";
import { validate } from "../core/validate.ts";
import { stateFolder } from "../system/state-folder.ts";
import { accessTo } from "../workspace/workspace.ts";
import { type CommonOptions, commonFields } from "../workspace-path.ts";
import type { Changes } from "./changes.ts";
import type { Draft } from "./draft.ts";
import type { ChangeResult } from "./results.ts";

export interface JournalOptions extends CommonOptions {
  /** Where the undo journal lives. By default AGENT_STATE_DIR, or this system's usual place. */
  stateDir?: string;
}

export interface ChangeOptions extends JournalOptions {
  /** Checks everything and gives the diff, but changes nothing. */
  dryRun?: boolean;
}

/** Says what a request does, by setting the new state of files in the draft. It writes nothing. */
export type Planner<Input> = (draft: Draft, input: Input) => void | Promise<void>;

export const journalOptions: z.ZodType<JournalOptions> = z.strictObject({
  stateDir: z.string().min(1).optional(),
  ...commonFields,
});

/** Loads the machinery only when it is first needed. */
export async function openChanges(root: string, options: JournalOptions): Promise<Changes> {
  const stateDir = stateFolder(options.stateDir);
  const access = accessTo(root, { ...options, stateDir });
  return (await import("./changes.ts")).Changes.open(access, stateDir);
}

export async function makeChange<Input extends { dryRun?: boolean }>(
  schema: z.ZodType<Input>,
  plan: Planner<Input>,
  root: string,
  args: Record<string, unknown>,
  options: ChangeOptions,
): Promise<ChangeResult> {
  let changes: Changes | undefined;
  try {
    const { stateDir, rules, signal, ...rest } = validate(z.looseObject({}), options, "options");
    const common = validate(journalOptions, { stateDir, rules, signal }, "options");
    const input = validate(schema, { ...rest, ...args }, "arguments");
    // Opening the journal looks at the root, and the lexical rules come before any disk access.
    for (const path of [args.path, args.from, args.to]) if (path !== undefined) parsePath(path, String(root));
    const opened = await openChanges(root, common);
    changes = opened;
    const planner = (draft: Draft) => plan(draft, input);
    const result = await (input.dryRun ? opened.dryRun(planner) : opened.commit(() => opened.plan(planner)));
    return opened.warnings.length > 0 ? { ...result, warnings: opened.warnings } : result;
  } catch (error) {
    const failure = toToolError(error, "The change");
    if (!changes?.warnings.length) throw failure;
    const { code, reason, hint, details, cause } = failure;
    throw new ToolError(code, reason, { hint, cause, details: { ...details, warnings: changes.warnings.join("\n") } });
  }
}
