// What all change functions share: check the arguments, then plan and commit under the lock.

import * as z from "zod";
import { parsePath } from "../boundary/path-syntax.ts";
import { toToolError } from "../core/errors.ts";
import { validate } from "../core/validate.ts";
import { reservedPaths, stateFolder } from "../system/state-folder.ts";
import { type CommonOptions, commonFields, workspaceOf } from "../workspace-path.ts";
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

/** Loads the machinery only when it is first needed, and keeps a state folder inside the root out of reach. */
export async function openChanges(root: string, options: JournalOptions): Promise<Changes> {
  const stateDir = stateFolder(options.stateDir);
  const reserved = [...(options.rules?.reserved ?? []), ...reservedPaths(workspaceOf(root, options).root, [stateDir])];
  const workspace = workspaceOf(root, { ...options, rules: { ...options.rules, reserved } });
  return (await import("./changes.ts")).Changes.open(workspace, stateDir);
}

export async function makeChange<Input extends { dryRun?: boolean }>(
  schema: z.ZodType<Input>,
  plan: Planner<Input>,
  root: string,
  args: Record<string, unknown>,
  options: ChangeOptions,
): Promise<ChangeResult> {
  try {
    const { stateDir, rules, signal, ...rest } = validate(z.looseObject({}), options, "options");
    const common = validate(journalOptions, { stateDir, rules, signal }, "options");
    const input = validate(schema, { ...rest, ...args }, "arguments");
    // Opening the journal looks at the root, and the lexical rules come before any disk access.
    for (const path of [args.path, args.from, args.to]) if (path !== undefined) parsePath(path, String(root));
    const changes = await openChanges(root, common);
    if (input.dryRun) return changes.report(await changes.preview(plan, input));
    return await changes.commit(() => changes.plan(plan, input));
  } catch (error) {
    throw toToolError(error, "The change");
  }
}
