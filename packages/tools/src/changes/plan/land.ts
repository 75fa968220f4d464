// Plans the landing of a sandboxed command's writes. They land whole or not at all, so any refusal here stops them all.

import { readlinkSync } from "node:fs";
import { quote, ToolError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { canBeAskedFor, folderOf, isInside } from "../../core/paths.ts";
import type { Write } from "../../sandbox/writes.ts";
import { refuseOpenFiles } from "../commit/open-files.ts";
import type { Draft } from "./draft.ts";
import { type Entry, type FileState, isChange, isFolder, linkTo } from "./entry.ts";
import { addHash, matches } from "./targets.ts";

export interface Landing {
  /** Each folder comes before its contents. */
  writes: readonly Write[];
  /** The paths that git ignores. */
  ignored: ReadonlySet<string>;
  /** Workspace paths that the action names as read-only. */
  readOnly: readonly string[];
}

/** Nobody reads a diff of more files than this in one new folder, such as a virtualenv. They are counted instead. */
const FILES_IN_A_DIFF = 200;

export async function planLanding(draft: Draft, { writes, ignored, readOnly }: Landing): Promise<void> {
  const sizes = new Map<string, number>();
  for (const { path } of writes.toReversed()) {
    sizes.set(folderOf(path), (sizes.get(folderOf(path)) ?? 0) + (sizes.get(path) ?? 0) + 1);
  }
  // The folders that a report shows as one line, and everything in them.
  const counted = new Set<string>();
  for (const write of writes) {
    const { path } = write;
    const isCounted = counted.has(folderOf(path));
    if (write.before === "hidden") throw withheld(path);
    const after = stateOf(write);
    const file = draft.openReal(path);
    const isIgnored = ignored.has(path);
    if (isAsItWas(draft, file.before, after, isIgnored)) {
      file.isUnlisted = true;
      continue;
    }
    if (write.isStale()) {
      const hint = "The command may have seen a mix of old and new files. Run it again.";
      throw new ToolError("STALE_CONTENT", `Someone else changed ${quote(path)} while the command ran`, { hint });
    }
    if (readOnly.some((folder) => isInside(folder, path))) {
      throw new ToolError("PATH_NOT_ALLOWED", `${quote(path)} is read-only`, { hint: LEAVE_IT });
    }
    file.after = after;
    if (draft.rules.protection.covers(path)) markProtected(draft, file);
    // A person who is asked about a file must see its text, even if git ignores it.
    file.isIgnored = isIgnored && (isCounted || !(file.isProtected || draft.rules.isRunByOthers(path)));
    const size = sizes.get(path) ?? 0;
    const isOneLine = isFolder(file.before) || (isFolder(after) && (file.isIgnored || size > FILES_IN_A_DIFF));
    if (isCounted || isOneLine) counted.add(path);
    file.isUnlisted = isCounted || (isFolder(after) && !file.before && !isOneLine && size > 0);
    if (after?.type === "file" && !file.isUnlisted && !file.isIgnored) completeListed(draft, file.before, after);
    await draft.pace();
  }
  draft.checkPermissions();
  // The commit checks this too. Checking now spares a person a pointless question.
  refuseOpenFiles(draft.files.filter(isChange));
}

function stateOf({ path, after, source, stats, isInNewFolder }: Write): FileState | null {
  const refuse = (what: string) => new ToolError("INVALID_INPUT", `${quote(path)} ${what}`, { hint: LEAVE_IT });
  if (after === "special" || !canBeAskedFor(path)) throw refuse("is not an ordinary file with an ordinary name");
  if (!after || !stats) return null;
  if (after === "link") return { ...linkTo(readlinkSync(source, "buffer")), ino: stats.ino, mtimeMs: stats.mtimeMs };
  if (after === "file" && stats.mode & 0o6000) throw refuse("has the setuid or setgid bit");
  const { size, mtimeMs, ino } = stats;
  // The sandbox makes each file readable to its owner. One that moves with its folder stays so.
  const common = {
    mode: (stats.mode & 0o777) | (isInNewFolder && after === "file" ? 0o400 : 0),
    ino,
    source: { hostPath: source, isScratch: true },
  };
  return after === "file" ? { type: "file", size, mtimeMs, ...common } : { type: "folder", size: 0, ...common };
}

/** Opening a file for writing is enough for the overlay to copy it, so many writes change nothing. */
function isAsItWas(draft: Draft, before: FileState | null, after: FileState | null, isIgnored: boolean): boolean {
  if (before?.type !== "file" || after?.type !== "file") {
    return (isFolder(before) && isFolder(after)) || matches(draft.root, before, after);
  }
  // Build tools go by times, so their output lands even if only its time is new.
  if (before.size !== after.size || (isIgnored && before.mtimeMs !== after.mtimeMs)) return false;
  addHash(draft.root, after);
  return matches(draft.root, before, after);
}

/** A new file with a protected name holds no secret of the user's, so a person may let it land. */
function markProtected(draft: Draft, file: Entry): void {
  if (file.before || draft.rules.protection.isReserved(file.path)) throw withheld(file.path);
  file.isProtected = true;
  if (!draft.known(folderOf(file.path))?.isProtected) draft.guard?.askAboutProtected(file);
}

function completeListed(draft: Draft, before: FileState | null, after: FileState): void {
  // Undo compares by the hash if there is one, so a file that its owner cannot read gets none.
  if (after.size <= LIMITS.changedFileBytes && (after.mode ?? 0) & 0o400) addHash(draft.root, after);
  // In the sandbox a program such as `sed -i` cannot give its new file the old one's owner and ACL.
  if (before?.type === "file") Object.assign(after, { owner: before.owner, attributesFrom: before.attributesFrom });
}

const LEAVE_IT = "Run the command again without writing to it.";

function withheld(path: string): ToolError {
  return new ToolError("PROTECTED_PATH", `${quote(path)} is withheld from commands, and this one would change it`, {
    hint: "Run the command again so that it leaves that path and its folder in place, or ask the user to do this.",
  });
}
