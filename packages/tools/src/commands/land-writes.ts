// Makes a sandboxed command's writes into one change: checked, put to a person where needed, journalled and committed.

import type { LandEntry } from "../changes/plan/land.ts";
import { ToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { levelsOf } from "../core/paths.ts";
import type { SandboxRun, Write } from "../sandbox/sandbox.ts";
import { isUnchanged, linkTextOf } from "../sandbox/writes.ts";
import type { Grant } from "../tool.ts";
import { accessOf, type BuiltInContext, mustAskAbout } from "../tool-parts.ts";
import { buildOutputAmong, isRunnersCache } from "./build-output.ts";
import type { CommandResult } from "./results.ts";
import { droppedNotes, namesOf, sortWrites, type Terms, toolsOf } from "./sort-writes.ts";

type Landed = Pick<CommandResult, "changeId" | "files"> & { notes: string[] };

/** Nobody reads a diff of more files than this in one folder, such as a new virtualenv. */
const FILES_IN_A_DIFF = 200;

export async function landWrites(run: SandboxRun, terms: Terms, context: BuiltInContext): Promise<Landed> {
  if (run.writes.length === 0) return { notes: [] };
  const { kept, dropped, rules } = await sortWrites(run.writes, terms, context);
  // A certificate named *.pem is harmless, but the change mechanism can tell that only of a file in the workspace.
  // So a new one can arrive only inside a whole new folder, such as a virtualenv.
  const { protection } = accessOf(context).rules;
  const isProtectedByName = ({ path }: Write) => protection.covers(path);
  const ignored = await buildOutputAmong(kept, terms.root, context.signal);
  const isRunByOthers = (write: Write) => rules.isRunByOthers(write.path) && !isRunnersCache(write);
  const output = new Set(kept.filter((write) => ignored.has(write) && !isRunByOthers(write)));
  // Output lands even if only its time changed, since build tools go by times.
  const own = kept.filter((write) => !output.has(write) && !isUnchanged(write, terms.root));
  const unshown = tooMuchToShow(own, isProtectedByName);
  for (const write of dropped.keys()) if (write.after !== null) write.discard();

  const all = entriesOf([...output, ...own], (write) => output.has(write) || unshown.has(write));
  for (const [write] of all) if (isProtectedByName(write)) dropped.set(write, "protected or hidden");
  const entries = all.flatMap(([write, entry]) => (dropped.has(write) ? [] : [entry]));
  const notes = droppedNotes(dropped);
  if (entries.length === 0) return { notes };

  const programs = own.filter((write) => !dropped.has(write) && isRunByOthers(write)).map(({ path }) => path);
  try {
    const { prepareLanding } = await import("../changes/plan/land.ts");
    const landing = await prepareLanding(terms.isShell ? context : asAction(context), entries, {
      unchangedSince: run.startedMs,
    });
    const wasAsked = await context.authorize({
      get preview() {
        const { summary, detail } = landing.preview;
        const unseen = unshown.size > 0 ? `; ${unshown.size} files and folders are too much to show` : "";
        return { summary: `Keep what the command wrote: ${summary}${unseen}`, detail };
      },
      needs: terms.isShell ? [...new Set(own.flatMap(toolsOf))] : [],
      mode: "allow",
      mustAsk: landing.mustAsk ?? mustAskAbout(rules, programs),
    });
    const { changeId, files } = await landing.run({ wasAsked });
    return changeId ? { changeId, files, notes } : { notes };
  } catch (error) {
    if (!(error instanceof ToolError) || error.code === "ABORTED") throw error;
    // The command has run, and the model still needs its output.
    const paths = namesOf(entries.map(({ path }) => path));
    return {
      notes: [
        `Did not land, so the workspace is as it was: ${paths}. ${error.code}: ${error.reason}. ${error.hint ?? ""}`.trimEnd(),
        ...notes,
      ],
    };
  }
}

/** The user allowed the action itself, so its writes need no file tool's permission. The file rules still hold. */
function asAction(context: BuiltInContext): BuiltInContext {
  const rules = { ...context.rules, paths: undefined, extensions: undefined };
  const free: Grant = { mode: "allow", rules, settings: {}, maxBytes: context.maxBytes };
  return { ...context, rules, grantOf: (tool) => (tool === "read_file" ? context.grantOf(tool) : free) };
}

/** These land without a diff, but need every permission that they would with one. */
function tooMuchToShow(writes: readonly Write[], needsWholeFolder: (write: Write) => boolean): Set<Write> {
  const topOf = ({ path }: Write) => levelsOf(path)[0] as string;
  const counts = new Map<string, number>();
  for (const write of writes) counts.set(topOf(write), (counts.get(topOf(write)) ?? 0) + 1);
  const whole = new Set(writes.filter(needsWholeFolder).map(topOf));
  const isOverLimit = writes.length > LIMITS.changedFiles;
  let left = { files: LIMITS.changedFiles, bytes: LIMITS.changeBytes / 2 };
  const isTooMuch = (write: Write) => {
    const count = counts.get(topOf(write)) ?? 0;
    if (write.before === null && whole.has(topOf(write))) return true;
    if (count > FILES_IN_A_DIFF && (isOverLimit || write.before === null)) return true;
    if (write.size > LIMITS.changedFileBytes) return true;
    left = { files: left.files - 1, bytes: left.bytes - write.size };
    return left.files < 0 || left.bytes < 0;
  };
  return new Set(writes.filter(isTooMuch));
}

/** A folder that is removed, or that is new and holds nothing to show, is one entry for all its contents. */
function entriesOf(writes: readonly Write[], isBulk: (write: Write) => boolean): [Write, LandEntry][] {
  const foldersOf = ({ path }: Write) => levelsOf(path).slice(0, -1);
  const shownIn = new Set(writes.filter((write) => !isBulk(write)).flatMap(foldersOf));
  const isAllBulk = (write: Write) => isBulk(write) && !shownIn.has(write.path);
  const isTree = (write: Write) => write.before === null && write.after === "folder" && isAllBulk(write);
  const whole = new Set(writes.filter((write) => isTree(write) || write.before === "folder").map(({ path }) => path));
  const stateOf = (write: Write): LandEntry["state"] => {
    const { after, source: hostPath, mode } = write;
    if (after === "link") return { type: "link", target: linkTextOf(write) };
    if (after === "folder") return isTree(write) ? { type: "tree", hostPath, mode } : { type: "folder", mode };
    return after === null ? null : { type: "file", hostPath, mode };
  };
  return writes
    .filter((write) => !foldersOf(write).some((folder) => whole.has(folder)))
    .map((write) => [write, { path: write.path, state: stateOf(write), bulk: isAllBulk(write) }]);
}
