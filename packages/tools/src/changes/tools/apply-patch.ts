// `applyPatch` and the tool `apply_patch`: change several files by one patch.

import * as z from "zod";
import { decodeText, encodingSchema as encoding } from "../../core/decode.ts";
import { quote, ToolError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import type { ToolDefinition } from "../../tool.ts";
import { type ChangeOptions, defineChangeTool, dryRun, makeChange, text } from "../define.ts";
import { badPatch, type FilePatch, withRelativeHeaders } from "../patch/file-patch.ts";
import type { Draft } from "../plan/draft.ts";
import { alreadyExists, type ChangeKind, type Entry, type FileState, tooMuchAtOnce, withBytes } from "../plan/entry.ts";
import type { ChangeResult } from "../results.ts";

export interface PatchOptions extends ChangeOptions {
  /** Of the patched files that have no byte-order mark. */
  encoding?: string;
}

const input = z.strictObject({ patch: text, encoding, dryRun });

async function plan(draft: Draft, { patch, encoding }: z.output<typeof input>): Promise<void> {
  const { applyHunks, encodeFile, parsePatch, restsOnLabel } = await import("../patch/patch.ts");
  const parsed = parsePatch(patch);
  if (parsed.length > LIMITS.changedFiles) throw tooMuchAtOnce();
  const entries = parsed.map((entry) => openEntry(draft, entry));
  // As in git, renames and copies start from the files as they were, whatever their order. So two names can be swapped.
  const carried = entries.map(({ entry, source, target }) =>
    isCarried(entry) ? pickUp(draft, source, target) : undefined,
  );
  for (const { source, target } of entries.filter(({ entry }) => entry.action === "rename")) {
    // Either case would make a copy, although the request may only have permission to move.
    if (source === target || !source.after) throw badPatch(`renames ${quote(source.path)} twice, or to itself`);
    remove(draft, source);
  }

  // A copy, or a second entry for a file, costs as much as another file.
  let bytes = 0;
  for (const [index, { entry, source, target }] of entries.entries()) {
    const subject = quote(target.path);
    if (!entry.isUnlisted) draft.refuseLink(target);
    if (entry.action === "create" || isCarried(entry)) {
      if (target.after) throw alreadyExists(target, "Patch the file as it is, with context lines, or delete it first.");
      // A file that is deleted and created again has been rewritten.
      if (target.before && !isCarried(entry)) draft.guard?.checkOverwrite("write", target);
      const { content } = entry;
      draft.guard?.checkTyped(content ?? "", target);
      const start =
        content === undefined ? Buffer.alloc(0) : encodeFile(content, target.before?.bytes, subject, { encoding });
      target.after = carried[index] ?? withBytes(target.before, start);
      target.isRewritten = !isCarried(entry);
      if (entry.action === "rename") target.from = source.realPath;
    }
    bytes += target.after?.size ?? 0;
    if (bytes > LIMITS.changeBytes) throw tooMuchAtOnce();
    target.encoding = encoding;
    if (entry.hunks.length > 0) draft.changeText(target, (old) => applyHunks(old, entry.hunks, subject));
    const state = draft.existing(target);
    if (entries.length > 1 && restsOnLabel(source.before?.bytes, state.bytes as Buffer, encoding)) {
      const hint = "Split the patch, so that the files of each part share one encoding.";
      throw new ToolError("BAD_ENCODING", `Nothing shows that ${subject} is to be in ${encoding} too`, { hint });
    }
    if (entry.action === "delete") deleteEntry(draft, target, entry);
    else if (entry.executable !== undefined) target.after = withExecutable(state, entry.executable);
    await draft.pace();
  }
}

function openEntry(draft: Draft, given: FilePatch): { entry: FilePatch; source: Entry; target: Entry } {
  // Only a file that is there and empty takes "@@ -0,0" as a change. One with text would get a second beginning.
  const creates = given.mayCreate && draft.open(given.path).after?.size !== 0;
  const entry: FilePatch = creates ? { ...given, action: "create" } : given;
  const kinds = kindsOf(entry);
  const source = draft.open(entry.from, ...(entry.action === "copy" ? [] : kinds));
  const target =
    entry.action === "rename" ? draft.openMoveTarget(source, entry.path, ...kinds) : draft.open(entry.path, ...kinds);
  return { entry, source, target };
}

function isCarried({ action }: FilePatch): boolean {
  return action === "rename" || action === "copy";
}

/** The tools whose work an entry does. */
function kindsOf({ action, hunks, executable }: FilePatch): ChangeKind[] {
  if (action === "rename") return hunks.length > 0 || executable !== undefined ? ["move", "edit"] : ["move"];
  if (action === "delete") return ["delete"];
  return action === "modify" ? ["edit"] : ["write"];
}

function pickUp(draft: Draft, source: Entry, target: Entry): FileState {
  const state = draft.existing(source);
  draft.refuseLink(source);
  draft.refuseExposure(source, target);
  return state;
}

function deleteEntry(draft: Draft, file: Entry, { isUnlisted }: FilePatch): void {
  draft.refuseReadOnly(file);
  // A deletion that lists the whole file proves that its author knew what would be lost.
  if (isUnlisted) draft.checkSeen(file);
  else if (decodeText(file.after?.bytes as Buffer, quote(file.path), file.encoding).text !== "") {
    throw new ToolError("NO_MATCH", `${quote(file.path)} holds more than the patch that deletes it lists`);
  }
  remove(draft, file);
}

/** As in git, folders that a patch empties go too. */
function remove(draft: Draft, file: Entry): void {
  draft.removeEmptiedFolders(file);
  file.after = null;
  // If it had been renamed, what is lost is the file under its old name, and the preview must say so.
  file.from = undefined;
}

/** git knows only whether a file is executable. Whoever may read it may then run it; the other bits stay. */
function withExecutable(state: FileState, executable: boolean): FileState {
  if (state.mode === undefined) return { ...state, executable };
  return { ...state, mode: executable ? state.mode | ((state.mode & 0o444) >> 2) : state.mode & ~0o111 };
}

/**
 * Applies a unified or git diff, or a "*** Begin Patch" one: all of it or nothing.
 *
 * @example
 * await applyPatch(root, "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-old\n+new\n");
 */
export function applyPatch(root: string, unifiedDiff: string, options: PatchOptions = {}): Promise<ChangeResult> {
  return makeChange(input, plan, root, { patch: unifiedDiff }, options);
}

export const applyPatchTool: ToolDefinition = defineChangeTool({
  name: "apply_patch",
  description: 'Apply a unified diff or a "*** Begin Patch" to text files: all of it, or nothing.',
  input,
  plan,
  repair: (sent, _, toRelative) => ({ ...sent, patch: withRelativeHeaders(String(sent.patch), toRelative) }),
});
