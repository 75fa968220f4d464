// Decides which of a sandboxed command's writes may land, and says why each of the others may not.

import type { Rules } from "../boundary/file-rules.ts";
import { quote } from "../core/escape.ts";
import { pacer } from "../core/pace.ts";
import { canBeAskedFor, isInside, levelsOf } from "../core/paths.ts";
import type { Write } from "../sandbox/sandbox.ts";
import { isCopyOf } from "../sandbox/writes.ts";
import { accessOf, type BuiltInContext } from "../tool-parts.ts";
import { rulesForWritten } from "../workspace/workspace.ts";

export interface Terms {
  /** A real path. */
  root: string;
  /** Whether each write needs the permission of the file tool that would make it. */
  isShell: boolean;
  /** Workspace paths that the action names as read-only. */
  readOnly: readonly string[];
}

export interface SortedWrites {
  kept: Write[];
  /** Why each did not land. */
  dropped: Map<Write, string>;
  /** The rules, as they judge what was written. */
  rules: Rules;
}

const SET_ID_BITS = 0o6000;
const NAMES_SHOWN = 8;

/** The file tool whose work a write is. */
export function toolOf({ before, after }: Write): "write_file" | "edit_file" | "delete_file" {
  if (after === null || (before !== null && before !== after)) return "delete_file";
  return before === null ? "write_file" : "edit_file";
}

/** Putting one kind of thing in the place of another is a deletion and a creation. */
export function toolsOf(write: Write): string[] {
  return toolOf(write) === "delete_file" && write.after !== null ? ["delete_file", "write_file"] : [toolOf(write)];
}

export async function sortWrites(
  writes: readonly Write[],
  terms: Terms,
  context: BuiltInContext,
): Promise<SortedWrites> {
  const [{ path, source }] = writes as [Write];
  const written = source.slice(0, -path.length - 1);
  const rulesOf = ({ rules }: Pick<BuiltInContext, "rules">) => rulesForWritten(accessOf(context, rules), written);
  const rules = rulesOf(context);
  const toolRules = new Map(
    ["write_file", "edit_file", "delete_file"].map((tool) => {
      const grant = terms.isShell ? context.grantOf(tool) : undefined;
      return [tool, grant && rulesOf(grant)];
    }),
  );

  function whyNot(write: Write): string | undefined {
    const { path, before, after, mode } = write;
    if (before === "hidden" || rules.protection.covers(path)) return "protected or hidden";
    if (before !== "folder" && before !== null && rules.protection.leadsToReserved(path)) return "protected or hidden";
    if (after !== "folder" && after !== null && rules.protection.leadsToReserved(path)) return "protected or hidden";
    if (after === "special" || !canBeAskedFor(path)) return "not an ordinary file";
    if (after === "file" && mode & SET_ID_BITS) return "setuid or setgid";
    if (rules.isReadOnly(path) || terms.readOnly.some((folder) => isInside(folder, path))) return "read-only";
    const kind = (after ?? before) === "folder" ? "folder" : "file";
    const refuser = terms.isShell && toolsOf(write).find((tool) => !toolRules.get(tool)?.allowsEntry(path, kind));
    return refuser ? `the policy does not let ${refuser} do that` : undefined;
  }

  const dropped = new Map<Write, string>();
  const newFolders = new Set<string>();
  const pace = pacer(context.signal);
  for (const write of writes) {
    // Nothing can have changed inside a folder that still does not exist.
    const isInNewFolder = newFolders.has(write.path.slice(0, write.path.lastIndexOf("/") + 1));
    const reason =
      whyNot(write) ?? (!isInNewFolder && write.isStale() ? "changed by someone else meanwhile" : undefined);
    if (reason) dropped.set(write, reason);
    if (write.after === "folder") newFolders.add(`${write.path}/`);
    await pace();
  }
  if (dropped.size > 0) holdRemovals(writes, dropped, terms.root);
  const droppedPaths = new Set([...dropped.keys()].filter(({ after }) => after === "folder").map(({ path }) => path));
  const isInDropped = ({ path }: Write) =>
    droppedPaths.size > 0 &&
    levelsOf(path)
      .slice(0, -1)
      .some((level) => droppedPaths.has(level));
  const kept = writes.filter((write) => !dropped.has(write) && !isInDropped(write));
  for (const write of dropped.keys()) if (isInDropped(write)) dropped.delete(write);
  return { kept, dropped, rules };
}

/** Half of a move would lose the file, and a folder cannot go while something in it stays. */
function holdRemovals(writes: readonly Write[], dropped: Map<Write, string>, root: string): void {
  const droppedPaths = new Set([...dropped.keys()].map(({ path }) => path));
  const lost = writes.filter(
    ({ path, after }) => after === "file" && levelsOf(path).some((level) => droppedPaths.has(level)),
  );
  const removals = writes.filter((write) => toolOf(write) === "delete_file" && !dropped.has(write));
  for (const write of removals) {
    if (write.before === "file" && isCopyOf(lost, write, root)) dropped.set(write, "its new name did not land");
  }
  const occupied = new Set([...dropped.keys()].flatMap(({ path }) => levelsOf(path).slice(0, -1)));
  for (const write of removals) if (occupied.has(write.path)) dropped.set(write, "something in it stays");
}

/** One note for each reason. */
export function droppedNotes(dropped: SortedWrites["dropped"]): string[] {
  const pathsWith = (reason: string) => [...dropped].flatMap(([{ path }, why]) => (why === reason ? [path] : []));
  return [...new Set(dropped.values())].map((reason) => `Did not land (${reason}): ${namesOf(pathsWith(reason))}`);
}

export function namesOf(paths: readonly string[]): string {
  const more = paths.length > NAMES_SHOWN ? ` and ${paths.length - NAMES_SHOWN} more` : "";
  return paths.slice(0, NAMES_SHOWN).map(quote).join(", ") + more;
}
