// The functions and tools that change files.

import * as z from "zod";
import { parsePath } from "../boundary/path-syntax.ts";
import { encodingSchema } from "../core/decode.ts";
import { toToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { validate } from "../core/validate.ts";
import { reservedPaths, stateFolder } from "../system/state-folder.ts";
import type { ToolDefinition } from "../tool.ts";
import { pathField } from "../tool-parts.ts";
import { type CommonOptions, commonFields, workspaceOf } from "../workspace-path.ts";
import type { ChangeSummary, Planning } from "./change.ts";
import { defineChangeTool } from "./change-tool.ts";
import type { ChangeResult } from "./report.ts";
import type { Edit } from "./text/edits.ts";

export interface JournalOptions extends CommonOptions {
  /** Where the undo journal lives. By default AGENT_STATE_DIR, or this system's usual place. */
  stateDir?: string;
}
export interface ChangeOptions extends JournalOptions {
  /** Checks everything and gives the diff, but changes nothing. */
  dryRun?: boolean;
}
export interface DeleteOptions extends ChangeOptions {
  /** Go ahead only if the file still has this hash, as `readFile` gave it. */
  expectedSha256?: string;
}
export interface EditOptions extends DeleteOptions {
  encoding?: string;
}
export interface WriteOptions extends EditOptions {
  overwrite?: boolean;
}
export interface PatchOptions extends ChangeOptions {
  /** Of the patched files that have no byte-order mark. */
  encoding?: string;
}
export interface MoveOptions extends ChangeOptions {
  overwrite?: boolean;
}

const text = z.string().max(LIMITS.requestBytes);
const dryRun = z.boolean().optional().describe("Only show the diff");
const overwrite = z.boolean().optional().describe("Replace the file if it exists");
const expectedSha256 = z
  .string()
  .regex(/^[0-9a-fA-F]{64}$/, { error: "expected the 64 hexadecimal digits of a SHA-256" })
  .optional()
  .describe("Go ahead only if the file still has this hash");
const encoding = encodingSchema;
const oldText = text
  .min(1, { error: "expected the text to replace, not an empty string" })
  .refine((value) => value.isWellFormed(), { error: "expected whole characters" });
const edits = z
  .array(z.strictObject({ oldText, newText: text, replaceAll: z.boolean().optional() }))
  .min(1)
  .max(LIMITS.edits);

const writeInput = z.strictObject({ path: pathField, content: text, overwrite, expectedSha256, encoding, dryRun });
const editInput = z.strictObject({ path: pathField, edits, expectedSha256, encoding, dryRun });
const patchInput = z.strictObject({ patch: text.describe("A unified or git diff"), encoding, dryRun });
const moveInput = z.strictObject({ from: pathField, to: pathField, overwrite, dryRun });
const deleteInput = z.strictObject({ path: pathField, expectedSha256, dryRun });
const undoInput = z.strictObject({ changeId: z.string(), dryRun });

const write = {
  name: "write_file",
  description: `Create a text file of up to ${LIMITS.changedFileBytes} bytes, with any missing folders. To change part of a file, use edit_file.`,
  input: writeInput,
  canOverwrite: true,
  planning:
    (input: z.output<typeof writeInput>): Planning =>
    (plan, draft) =>
      plan.planWrite(draft, input),
};
const edit = {
  name: "edit_file",
  description:
    `Replace text in a file of up to ${LIMITS.changedFileBytes} bytes. Each oldText must occur exactly once in the file ` +
    "as it is now (LF matches CRLF), unless replaceAll is set. All edits apply, or none.",
  input: editInput,
  planning:
    (input: z.output<typeof editInput>): Planning =>
    (plan, draft) =>
      plan.planEdit(draft, input),
};
const patch = {
  name: "apply_patch",
  description: `Apply a unified or git diff that creates, changes, renames or deletes up to ${LIMITS.changedFiles} text files: all of it, or nothing.`,
  input: patchInput,
  planning:
    (input: z.output<typeof patchInput>): Planning =>
    (plan, draft) =>
      plan.planPatch(draft, input),
};
const move = {
  name: "move_file",
  description: `Move or rename one file of up to ${LIMITS.changedFileBytes} bytes, or one link; not a folder. Makes missing folders.`,
  input: moveInput,
  canOverwrite: true,
  planning:
    (input: z.output<typeof moveInput>): Planning =>
    (plan, draft) =>
      plan.planMove(draft, input),
};
const remove = {
  name: "delete_file",
  description: `Delete one file of up to ${LIMITS.changedFileBytes} bytes, or one link; not a folder.`,
  input: deleteInput,
  planning:
    (input: z.output<typeof deleteInput>): Planning =>
    (plan, draft) =>
      plan.planDelete(draft, input),
};
const undo = {
  name: "undo_change",
  description: `Revert one of the last ${LIMITS.journalChanges} changes by its changeId, unless its files have changed since.`,
  input: undoInput,
  planning:
    (input: z.output<typeof undoInput>): Planning =>
    (plan, draft, journal) =>
      plan.planUndo(draft, input, journal),
};

export const changeTools: readonly ToolDefinition[] = [
  defineChangeTool(write),
  defineChangeTool(edit),
  defineChangeTool(patch),
  defineChangeTool(move),
  defineChangeTool(remove),
  defineChangeTool(undo),
];

/** The executor's request that reverts a change, so that no host has to name the tool. */
export function undoRequest(changeId: string, dryRun?: boolean): { tool: string; input: unknown } {
  return { tool: undo.name, input: { changeId, dryRun } };
}

const journalFields = { stateDir: z.string().min(1).optional(), ...commonFields };
const journalOptions = z.strictObject(journalFields);
const changeOptions = z.looseObject(journalFields);

/** Loads the machinery only when it is first needed, and keeps a state folder inside the root out of reach. */
async function open(root: string, options: JournalOptions) {
  const workspace = workspaceOf(root, options);
  const stateDir = stateFolder(options.stateDir);
  const reserved = [...(options.rules?.reserved ?? []), ...reservedPaths(workspace.root, [stateDir])];
  const guarded = workspaceOf(root, { ...options, rules: { ...options.rules, reserved } });
  return { workspace: guarded, stateDir, changes: await import("./change.ts") };
}

async function perform<Input extends { dryRun?: boolean }>(
  operation: { input: z.ZodType<Input>; planning(input: Input): Planning },
  root: string,
  args: Record<string, unknown>,
  options: ChangeOptions,
): Promise<ChangeResult> {
  try {
    const { stateDir: chosen, rules, signal, ...rest } = validate(changeOptions, options, "options");
    const input = validate(operation.input, { ...rest, ...args }, "arguments");
    // Opening the journal looks at the root, and the lexical rules come before any disk access.
    for (const path of [args.path, args.from, args.to]) if (path !== undefined) parsePath(path, String(root));
    const { workspace, stateDir, changes } = await open(root, { stateDir: chosen, rules, signal });
    const change = await changes.Change.open(workspace, stateDir, operation.planning(input));
    return input.dryRun ? change.report(await change.plan()) : await change.commit();
  } catch (error) {
    throw toToolError(error, "The change");
  }
}

/** Creates a text file, with any missing folders. It replaces one only with `overwrite` or a matching hash. */
export function writeFile(
  root: string,
  path: string,
  content: string,
  options: WriteOptions = {},
): Promise<ChangeResult> {
  return perform(write, root, { path, content }, options);
}

/** Replaces pieces of text, all or none. Every byte outside them stays. */
export function editFile(
  root: string,
  path: string,
  edits: readonly Edit[],
  options: EditOptions = {},
): Promise<ChangeResult> {
  return perform(edit, root, { path, edits }, options);
}

/** Applies a unified or git diff, all of it or nothing. */
export function applyPatch(root: string, unifiedDiff: string, options: PatchOptions = {}): Promise<ChangeResult> {
  return perform(patch, root, { patch: unifiedDiff }, options);
}

/** Moves a file, or a link itself. */
export function moveFile(root: string, from: string, to: string, options: MoveOptions = {}): Promise<ChangeResult> {
  return perform(move, root, { from, to }, options);
}

/** Deletes a file, or a link itself. */
export function deleteFile(root: string, path: string, options: DeleteOptions = {}): Promise<ChangeResult> {
  return perform(remove, root, { path }, options);
}

/** Restores bytes and modes, unless a file has changed since. Null, which a dry run gives, is INVALID_INPUT. */
export function undoChange(root: string, changeId: string | null, options: ChangeOptions = {}): Promise<ChangeResult> {
  return perform(undo, root, { changeId }, options);
}

/** The changes that the journal holds for this workspace, the newest first. */
export async function listChanges(root: string, options: JournalOptions = {}): Promise<ChangeSummary[]> {
  try {
    const { workspace, stateDir, changes } = await open(root, validate(journalOptions, options, "options"));
    return await changes.summariseJournal(workspace, stateDir);
  } catch (error) {
    throw toToolError(error, "The undo journal");
  }
}
