// Runs a command in the sandbox, then hands what it wrote to the change mechanism.

import { resolve } from "node:path";
import type { Rules } from "../boundary/file-rules.ts";
import { listSome } from "../core/cut.ts";
import { ToolError, toToolError, unlessFailing } from "../core/errors.ts";
import { pathInside } from "../core/paths.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import type { ProcessRequest } from "../system/run-process.ts";
import { accessOf, type BuiltInContext, freeGrant, requireGrant } from "../tool-parts.ts";
import type { Hides } from "../workspace/baseline.ts";
import type { EntryKind } from "../workspace/folders.ts";
import { lookUp } from "../workspace-path.ts";
import { type Action, policyOf } from "./actions.ts";
import { landWrites } from "./land-writes.ts";
import { notesOn } from "./notes.ts";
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
