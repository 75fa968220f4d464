import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { staleContent } from "./commit.ts";
import type { Draft, PlannedFile } from "./draft.ts";
import { withBytes } from "./file-state.ts";
import { type Edit, locateEdits } from "./text/edits.ts";
import { encodeFile, TextFile } from "./text/text-file.ts";

interface Expecting {
  path: string;
  expectedSha256?: string;
}

export function planWrite(
  draft: Draft,
  request: Expecting & { content: string; overwrite?: boolean; encoding?: string },
): void {
  const file = draft.open(request.path, "write");
  draft.refuseLink(file);
  checkExpected(file, request);
  makeRoom(draft, file, "write", Boolean(request.overwrite || request.expectedSha256));
  file.after = withBytes(
    file.after,
    encodeFile(request.content, file.after?.bytes, quote(file.path), request.encoding),
  );
  file.encoding = request.encoding;
}

export function planEdit(draft: Draft, request: Expecting & { edits: readonly Edit[]; encoding?: string }): void {
  const file = draft.open(request.path, "edit");
  draft.existing(file);
  draft.refuseLink(file);
  checkExpected(file, request);
  file.encoding = request.encoding;
  changeText(draft, file, (text) => text.replace(locateEdits(text.text, request.edits, quote(file.path))));
}

export function planMove(draft: Draft, request: { from: string; to: string; overwrite?: boolean }): void {
  const [source, target] = [draft.open(request.from, "move"), draft.open(request.to, "move")];
  const state = draft.existing(source);
  if (source === target) throw new ToolError("INVALID_INPUT", `"from" and "to" both name ${quote(source.path)}`);
  draft.refuseExposure(source, target);
  makeRoom(draft, target, "move", Boolean(request.overwrite));
  Object.assign(target, { after: state, from: source.realPath });
  source.after = null;
}

export function planDelete(draft: Draft, request: Expecting): void {
  const file = draft.open(request.path, "delete");
  draft.existing(file);
  checkExpected(file, request);
  draft.refuseReadOnly(file);
  file.after = null;
}

/** Gives a file the bytes that `change` makes of its text. */
export function changeText(draft: Draft, file: PlannedFile, change: (text: TextFile) => Buffer): void {
  const state = draft.existing(file);
  draft.refuseReadOnly(file);
  // A match or a miss would let the model guess the file's content.
  if (state.bytes.length > 0 && draft.guard.isHidden(file)) {
    throw new ToolError("PATH_NOT_ALLOWED", `${quote(file.path)} may not be read, so its text may not be matched`);
  }
  try {
    file.after = withBytes(state, change(new TextFile(state.bytes, quote(file.path), file.encoding)));
  } catch (error) {
    if (!(error instanceof ToolError) || draft.guard.mayShow(file)) throw error;
    // The details of a mismatch quote the file.
    throw new ToolError(error.code, error.reason, { hint: error.hint });
  }
}

export function alreadyExists({ path }: PlannedFile, hint: string): ToolError {
  return new ToolError("ALREADY_EXISTS", `${quote(path)} already exists`, { hint });
}

/** Throws unless the name is free, or may be taken from the file that has it. */
function makeRoom(draft: Draft, file: PlannedFile, kind: "write" | "move", overwrite: boolean): void {
  if (!file.after) return;
  draft.refuseLink(file);
  draft.guard.checkOverwrite(kind, file);
  if (!overwrite) throw alreadyExists(file, 'Set "overwrite" to true to replace it.');
  draft.refuseReadOnly(file);
}

function checkExpected({ path, after }: PlannedFile, { expectedSha256 }: Expecting): void {
  if (expectedSha256 && expectedSha256.toLowerCase() !== after?.sha256)
    throw staleContent(path, "since it had that hash");
}
