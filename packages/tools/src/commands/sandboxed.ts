// Runs a command in the sandbox, then hands what it wrote to the change mechanism.

import { constants } from "node:os";
import { resolve } from "node:path";
import type { Rules } from "../boundary/file-rules.ts";
import { ToolError, toToolError } from "../core/errors.ts";
import { nameOf, pathInside } from "../core/paths.ts";
import { type EntryKind, type Hides, Sandbox } from "../sandbox/sandbox.ts";
import type { ProcessRequest } from "../system/run-process.ts";
import { accessOf, type BuiltInContext, requireGrant } from "../tool-parts.ts";
import { withPath } from "../workspace-path.ts";
import type { Action, SandboxPolicy } from "./actions.ts";
import { landWrites } from "./land-writes.ts";
import { resultOf } from "./output.ts";
import type { CommandResult } from "./results.ts";
import { namesOf } from "./sort-writes.ts";

export interface SandboxedCommand {
  action: Action;
  process: Pick<ProcessRequest, "argv" | "cwd" | "env" | "keepsEnds">;
  /** The user chose an action's program, but a shell does what the model says. So the file tools' permissions bind it. */
  isShell: boolean;
}

class KeptSandbox {
  opening: Promise<Sandbox> | undefined;
}

/** Refuses now, before anyone is asked, if this machine cannot give the action its sandbox. */
export async function openSandbox(action: Action, context: BuiltInContext): Promise<Sandbox> {
  const kept = context.session.get(KeptSandbox);
  kept.opening ??= Sandbox.open(context.root, context.stateDir);
  const sandbox = await kept.opening.catch((error) => {
    // The user may apply the remedy, so the next request tries again.
    kept.opening = undefined;
    throw error;
  });
  const { writable = true, git } = policyOf(action);
  if (writable || git) sandbox.requireOverlay();
  return sandbox;
}

export async function runSandboxed(
  sandbox: Sandbox,
  command: SandboxedCommand,
  context: BuiltInContext,
): Promise<CommandResult> {
  const { action, isShell } = command;
  const { writable = true, readOnly = [], git = false, ...limits } = policyOf(action);
  const { timeoutMs, maxOutputBytes } = action;
  const named = readOnly.map((path) => (/^~(?:\/|$)/.test(path) ? path : resolve(context.root, path)));
  const inRoot = (path: string) =>
    path.startsWith("~") ? [] : (pathInside(context.root, path) ?? pathInside(sandbox.root, path) ?? []);
  const job = {
    process: { ...command.process, timeoutMs, maxOutputBytes, signal: context.signal },
    hides: hidesFor(context, isShell),
    readable: named.filter((path) => [inRoot(path)].flat().length === 0),
    showsGit: git,
    writable,
    limits,
  };
  try {
    return await sandbox.run(job, async (run) => {
      const result = resultOf(run.process, action);
      checkStarted(result);
      const terms = { root: sandbox.root, isShell, readOnly: named.flatMap(inRoot) };
      const { notes: landingNotes, ...change } = await landWrites(run, terms, context);
      const notes = [...limitNotes(result, limits), ...hiddenNotes(result, run.hidden, command), ...landingNotes];
      return { ...result, ...change, ...(notes.length > 0 && { notes }) };
    });
  } catch (error) {
    throw toToolError(error, "The sandbox");
  }
}

function policyOf({ sandbox }: Action): SandboxPolicy {
  return typeof sandbox === "object" ? sandbox : {};
}

/** An action is kept from protected files. A shell is also kept from all else that `read_file` may not read. */
function hidesFor(context: BuiltInContext, isShell: boolean): Hides {
  const given = isShell
    ? [context.rules, requireGrant(context, "read_file").rules]
    : [{ ...context.rules, paths: undefined, extensions: undefined }];
  const distinct = [...new Map(given.map((rules) => [JSON.stringify(rules), rules]))];
  const accesses = distinct.map(([, rules]) => accessOf(context, rules));
  const refuses = (rules: Rules, path: string, kind: EntryKind) =>
    !rules.allowsEntry(path, kind === "folder" || kind === "link" ? "folder" : "file");
  const byName = accesses.map(({ rules }) => rules.withHarmless(() => false));
  const hasSecondName = (path: string) => {
    try {
      return accesses.some((access) => withPath(access, path, "file", () => false));
    } catch {
      return true;
    }
  };
  const checksLinks = (kind: EntryKind) => kind === "file" && context.rules.hardLinks === "refuse";
  return {
    version: [distinct.map(([key]) => key).join(), context.workspace.layout],
    maybe: (path, kind) => checksLinks(kind) || byName.some((rules) => refuses(rules, path, kind)),
    surely: (path, kind) =>
      accesses.some(({ rules }) => refuses(rules, path, kind)) || (checksLinks(kind) && hasSecondName(path)),
  };
}

/** bubblewrap reports its own failure as exit code 1. */
function checkStarted({ exitCode, stdout, stderr }: CommandResult): void {
  if (exitCode !== 1 || stdout !== "" || !/^bwrap: .*\n$/.test(stderr)) return;
  throw new ToolError("SANDBOX_UNAVAILABLE", "bubblewrap did not start the command", { details: { stderr } });
}

/** In the sandbox a signal shows as exit code 128 + its number. */
function limitNotes({ exitCode }: CommandResult, { cpuSeconds, fileBytes }: SandboxPolicy): string[] {
  const endedBy = (signal: "SIGXCPU" | "SIGXFSZ") => exitCode === 128 + constants.signals[signal];
  if (cpuSeconds && endedBy("SIGXCPU")) return [`It used up its ${cpuSeconds} s of CPU time`];
  if (fileBytes && endedBy("SIGXFSZ")) return [`It tried to write past ${fileBytes} bytes`];
  if (exitCode === 127)
    return ['If a program is installed but was not found, the user can list its folder under "sandbox.readOnly"'];
  return [];
}

/** An empty file can pass for the truth. So say what was hidden when the command failed, or named such a file. */
function hiddenNotes({ exitCode }: CommandResult, hidden: string[], { process }: SandboxedCommand): string[] {
  const words = process.argv.slice(1).join(" ");
  const others = hidden.filter((path) => nameOf(path) !== ".git" && (exitCode !== 0 || words.includes(nameOf(path))));
  // The project's own files matter more than those deep in a dependency.
  const nearestFirst = others.toSorted((a, b) => a.split("/").length - b.split("/").length);
  return others.length > 0
    ? [`The rules hid these from the command, which saw empty files: ${namesOf(nearestFirst)}`]
    : [];
}
