// Runs a command in the sandbox, then hands what it wrote to the change mechanism.

import { constants } from "node:os";
import { resolve } from "node:path";
import type { Rules } from "../boundary/file-rules.ts";
import { listPaths, listSome } from "../core/cut.ts";
import { ToolError, toToolError, unlessFailing } from "../core/errors.ts";
import { nameOf, pathInside } from "../core/paths.ts";
import { findRepository } from "../git/repository.ts";
import { Sandbox, type SandboxRun } from "../sandbox/sandbox.ts";
import type { ProcessRequest } from "../system/run-process.ts";
import { accessOf, type BuiltInContext, freeGrant, requireGrant } from "../tool-parts.ts";
import type { Hides } from "../workspace/baseline.ts";
import type { EntryKind } from "../workspace/folders.ts";
import { lookUp } from "../workspace-path.ts";
import { type Action, type ActionsPolicy, actionsOf, gitWriteAdvice, policyOf } from "./actions.ts";
import { landWrites } from "./land-writes.ts";
import { type CommandResult, resultOf, withNotes } from "./output.ts";

const PROBLEMS_SHOWN = 5;

class KeptSandbox {
  opening: Promise<Sandbox> | undefined;
}

/** Refuses now, before anyone is asked, if this machine cannot give the action its sandbox. */
export async function openSandbox(action: Action, context: BuiltInContext): Promise<Sandbox> {
  const kept = context.session.get(KeptSandbox);
  kept.opening ??= Sandbox.open(context.workspace);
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
  action: Action,
  command: Pick<ProcessRequest, "argv" | "cwd" | "env" | "keepsEnds">,
  context: BuiltInContext,
): Promise<CommandResult> {
  const { writable = true, readOnly = [], git = false, hosts, allowPrivateAddresses, ...limits } = policyOf(action);
  const { timeoutMs, maxOutputBytes } = action;
  const allowsPrivate = allowPrivateAddresses ?? context.grantOf("http_get")?.settings.allowPrivateAddresses === true;
  const proxy = hosts?.length ? new (await import("../http/proxy.ts")).HostProxy(hosts, allowsPrivate) : undefined;
  const named = readOnly.map((path) => (/^~(?:\/|$)/.test(path) ? path : resolve(context.root, path)));
  const inRoot = (path: string) =>
    path.startsWith("~") ? undefined : (pathInside(context.root, path) ?? pathInside(sandbox.root, path));
  const workspace = { root: sandbox.root, readOnly: named.flatMap((path) => inRoot(path) ?? []) };
  const job = {
    process: { ...command, timeoutMs, maxOutputBytes, signal: context.signal },
    ...hidingFor(action, context),
    rules: context.rules,
    readable: named.filter((path) => inRoot(path) === undefined),
    git,
    proxy,
    writable,
    limits,
  };
  try {
    return await sandbox.run(job, async (run) => {
      const ran = resultOf(run.process, action);
      const { notes: landingNotes, ...change } = await landWrites(run.writes, action, workspace, context);
      const result = { ...ran, ...change };
      const problems = [...(proxy?.problems ?? [])].slice(0, PROBLEMS_SHOWN);
      const script = command.argv.slice(1).join(" ");
      return withNotes(result, [...problems, ...notesOn(result, run, action, script, context), ...landingNotes]);
    });
  } catch (error) {
    const failure = toToolError(error, "The sandbox");
    // A command that could read a secret could also have spelled it in the name of a host.
    if (!proxy?.problems.size || failure.code === "PROTECTED_PATH") throw failure;
    // A package manager may retry a refused host until its time is up.
    const hint = [`${listSome([...proxy.problems], PROBLEMS_SHOWN, "; ")}.`, failure.hint].join(" ");
    throw new ToolError(failure.code, failure.reason, { hint, details: failure.details });
  } finally {
    const asked = [...(proxy?.asked ?? [])].map(([host, allowed]) => ({ host, allowed }));
    if (proxy) context.audit({ hosts: (await context.masker?.maskAll(asked)) ?? asked });
  }
}

/** An action is kept from protected files. A shell is also kept from all else that `read_file` may not read. */
function hidingFor({ isShell }: Action, context: BuiltInContext) {
  const given = isShell ? [context.rules, requireGrant(context, "read_file").rules] : [freeGrant(context.rules).rules];
  const distinct = [...new Map(given.map((rules) => [JSON.stringify(rules), rules]))];
  const accesses = distinct.map(([, rules]) => accessOf(context, rules));
  const refuses = (rules: Rules, path: string, kind: EntryKind) =>
    !rules.allowsEntry(path, kind === "folder" || kind === "link" ? "folder" : "file");
  const byName = accesses.map(({ rules }) => rules.withHarmless(() => false));
  const hasSecondName = (path: string, rules: Rules) =>
    !unlessFailing(() => lookUp({ root: context.root, rules }, path, "file"));
  const checksLinks = (kind: EntryKind) => kind === "file" && context.rules.hardLinks === "refuse";
  const hides: Hides = {
    version: [distinct.map(([key]) => key).join(), context.workspace.layout],
    maybe: (path, kind) => checksLinks(kind) || byName.some((rules) => refuses(rules, path, kind)),
    surely: (path, kind) =>
      accesses.some(({ rules }) => refuses(rules, path, kind) || (checksLinks(kind) && hasSecondName(path, rules))),
  };
  const withoutDefaults = accesses.map(({ rules }) => rules.withHarmless(() => true));
  const isHiddenByDefault = (path: string) =>
    withoutDefaults.every((rules) => rules.allows(path, "file")) &&
    !(checksLinks("file") && withoutDefaults.some((rules) => hasSecondName(path, rules)));
  const isProtected = (path: string) => byName.some(({ protection }) => protection.covers(path));
  return { hides, isProtected, isHiddenByDefault };
}

const OUTPUT_SEARCHED = 32_000;
const NAMES_SHOWN = 5;
const IN_DEPENDENCY = /(?:^|\/)(?:node_modules|site-packages)\//;
const NO_NETWORK =
  /EAI_AGAIN|ENETUNREACH|resolve host|in name resolution|[Nn]etwork is unreachable|dial (?:tcp|udp).*lookup/;
const LOGIN_REFUSED = /\b(?:E40[13]|FETCH_40[13]|ENEEDAUTH)\b/;

function notesOn(result: CommandResult, run: SandboxRun, action: Action, script: string, context: BuiltInContext) {
  const { cpuSeconds, fileBytes, hosts = [] } = policyOf(action);
  const hasFailed = result.exitCode !== 0;
  // In the sandbox a signal shows as exit code 128 + its number.
  const endedBy = (signal: "SIGXCPU" | "SIGXFSZ") => result.exitCode === 128 + constants.signals[signal];
  const errors = result.stderr.slice(-OUTPUT_SEARCHED) + (hasFailed ? result.stdout.slice(-OUTPUT_SEARCHED) : "");
  const isNamed = namedIn(`${script}\n${errors}`);
  const lacksGit = errors.includes("not a git repository");
  const actions = actionsOf(context.grantOf("run_command")?.settings.actions as ActionsPolicy | undefined);
  const online = [...actions].flatMap(([name, other]) => (policyOf(other).hosts?.length ? name : []));

  // A missing .env can fail a test, or change a build, without a word about it.
  const { protection } = accessOf(context).rules;
  const mayMatter = (path: string) => !IN_DEPENDENCY.test(path) && !protection.isReserved(path);
  const others = hasFailed || result.changeId ? run.withheld.filter(mayMatter) : [];
  const withheld = new Set([...run.withheld.filter(isNamed), ...others.toSorted(byDepth)]);
  const stripped = run.stripped.filter((path) => isNamed(path) || LOGIN_REFUSED.test(errors));

  const notes = [
    cpuSeconds && endedBy("SIGXCPU") && `It used up its ${cpuSeconds} s of CPU time`,
    fileBytes && endedBy("SIGXFSZ") && `It tried to write past ${fileBytes} bytes`,
    run.leftProcesses &&
      "Processes that it left running were ended. To use a server, start it and probe it in one script",
    result.exitCode === 127 &&
      /not found/.test(errors) &&
      'If that program is installed outside the PATH, the user can list its folder under "sandbox.readOnly"',
    hosts.length === 0 &&
      NO_NETWORK.test(errors) &&
      `The sandbox has no network${online.length > 0 ? `. These actions of run_command do: ${online.join(", ")}` : ""}`,
    (lacksGit || errors.includes("Read-only file system")) && gitWriteAdvice(script, actions),
    lacksGit &&
      run.storedInGit.length > 0 &&
      `git is off in the sandbox while the repository stores ${namesOf(run.storedInGit)}`,
    lacksGit &&
      findRepository(context.root).folder !== "" &&
      "The sandbox shows no repository above the root. The git actions of run_command can read it",
    run.changedMeanwhile.length > 0 &&
      `These changed outside the sandbox while it ran, so it may have seen either version: ${namesOf(run.changedMeanwhile)}`,
    withheld.size > 0 && `Withheld, so the command ran without: ${namesOf([...withheld])}`,
    stripped.length > 0 && `Shown without credentials: ${namesOf(stripped)}`,
  ];
  return notes.filter((note) => typeof note === "string");
}

/** Whole words only: "process.env" does not name ".env". A dependency's file counts only by its whole path. */
function namedIn(text: string): (path: string) => boolean {
  const wordsOf = (some: string) => some.split(/[^\p{L}\p{N}_.-]+/u);
  const words = new Set(wordsOf(text));
  return (path) =>
    text.includes(IN_DEPENDENCY.test(path) ? path : nameOf(path)) &&
    wordsOf(nameOf(path)).every((word) => words.has(word));
}

function byDepth(first: string, second: string): number {
  return first.split("/").length - second.split("/").length;
}

function namesOf(paths: readonly string[]): string {
  return listPaths(paths, NAMES_SHOWN);
}
