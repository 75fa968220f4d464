// `agent-tools doctor`: says what a policy can and cannot do on this machine. It runs none of the policy's actions.

import {
  type Action,
  type ActionsPolicy,
  actionsOf,
  describeNetwork,
  policyOf,
  type ShellSettings,
} from "../../commands/actions.ts";
import { environmentOf, locate } from "../../commands/launch.ts";
import { escapeLine, ToolError, toToolError } from "../../core/errors.ts";
import { BUILT_IN_TOOLS } from "../../executor/calls.ts";
import { grantsOf, loadPolicy } from "../../executor/policy.ts";
import { createRegistry } from "../../executor/registry.ts";
import { Sandbox } from "../../sandbox/sandbox.ts";
import type { Grant } from "../../tool.ts";
import { requireGrant } from "../../tool-parts.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { checkedRoot, type SharedFlags } from "./shared.ts";

const MODES = { allow: "allowed", ask: "asks first", deny: "denied" };
const NEEDS_READING = ["search_files", "run_shell"];

/** Exits with 1 if something that the policy permits cannot work. */
export async function doctor(flags: SharedFlags): Promise<void> {
  const root = await checkedRoot(flags);
  const registry = createRegistry(BUILT_IN_TOOLS);
  const grants = grantsOf(await loadPolicy(flags.policy, registry), registry, []);
  let opening: Promise<Sandbox> | undefined;
  const sandbox = () => (opening ??= Sandbox.open(Workspace.at(root)));

  async function checkCommand(action: Pick<Action, "argv" | "env" | "passEnv" | "sandbox">): Promise<string> {
    locate(action.argv?.[0] ?? "git", environmentOf(action, root), root);
    if (!action.sandbox) return action.argv ? ", not sandboxed" : "";
    const { writable = true, git } = policyOf(action);
    const opened = await sandbox();
    if (writable || git) opened.requireOverlay();
    return `, sandboxed, ${describeNetwork(action)}`;
  }

  async function checkTool(name: string, { settings }: Grant): Promise<string> {
    if (NEEDS_READING.includes(name)) requireGrant({ grantOf: (tool) => grants.get(tool) }, "read_file");
    if (name === "run_shell") return checkCommand({ sandbox: true, ...(settings as ShellSettings), argv: ["bash"] });
    if (name !== "http_get") return "";
    return `, hosts: ${(settings.hosts as string[]).join(", ") || "none, so it can fetch nothing"}`;
  }

  print(`Node ${process.version} on ${process.platform}; policy: ${flags.policy ?? "the default"}`);
  for (const name of registry.keys()) {
    const grant = grants.get(name);
    if (!grant) print(`- ${name}: denied`);
    else await report(name, MODES[grant.mode], checkTool(name, grant));
    for (const action of actionsOf(grant?.settings.actions as ActionsPolicy | undefined).values()) {
      await report(`${name} ${action.name}`, MODES[action.mode ?? grant?.mode ?? "deny"], checkCommand(action));
    }
  }
  const lack = await sandbox()
    .then((opened) => opened.requireOverlay())
    .catch((error) => toToolError(error, "The sandbox"));
  print(lack instanceof ToolError ? `- sandbox: ${explain(lack)}` : "✓ sandbox: works, with copy-on-write");
}

async function report(subject: string, mode: string, check: Promise<string>): Promise<void> {
  try {
    print(`✓ ${subject}: ${mode}${await check}`);
  } catch (error) {
    print(`✗ ${subject}: ${explain(toToolError(error, subject))}`);
    process.exitCode = 1;
  }
}

function explain({ reason, hint = "" }: ToolError): string {
  return `${reason}. ${hint.replace("Nothing was run. For the user: ", "")}`.trimEnd();
}

function print(line: string): void {
  process.stdout.write(`${escapeLine(line)}\n`);
}
