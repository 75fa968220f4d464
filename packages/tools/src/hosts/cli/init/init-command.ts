// `agent-tools init`: writes a policy for a project, outside that project, and says how to connect a client.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type ActionPolicy, describeNetwork, policyOf } from "../../../commands/actions.ts";
import { listSome } from "../../../core/cut.ts";
import { ToolError, toToolError } from "../../../core/errors.ts";
import { escapeLine, quote } from "../../../core/escape.ts";
import { sha256 } from "../../../core/hash.ts";
import { isInside } from "../../../core/paths.ts";
import { findRepository } from "../../../git/repository.ts";
import { secretInHistory } from "../../../sandbox/git-view.ts";
import { Sandbox } from "../../../sandbox/sandbox.ts";
import { realPathSoFar } from "../../../system/files.ts";
import { stateFolder } from "../../../system/state-folder.ts";
import { openAccess, Workspace } from "../../../workspace/workspace.ts";
import { checkPath } from "../../../workspace-path.ts";
import type { SharedFlags } from "../shared.ts";
import { detectProjects, type Project } from "./detect.ts";
import { installAction } from "./install.ts";
import { policyText, type Sandboxing } from "./policy-text.ts";

export async function init(flags: SharedFlags & { print?: boolean }): Promise<void> {
  const access = await openAccess(flags.root ?? process.cwd(), {});
  await checkPath(access, ".", "folder");
  const root = realPathSoFar(access.root);
  const projects = await detectProjects(root);
  const { sandboxing, remarks } = await planSandbox(projects, root);
  const text = policyText(projects, sandboxing);
  if (flags.print)
    return void process.stdout.write(`${text}${remarks.map((line) => `// ${escapeLine(line)}\n`).join("")}`);

  const name = `${basename(root).replace(/[^\p{L}\p{N}._-]/gu, "-")}-${sha256(root).slice(0, 8)}.jsonc`;
  const file = resolve(flags.policy ?? join(stateFolder(undefined), "policies", name));
  save(file, text, root);
  const self = [process.execPath, resolve(process.argv[1] as string)];
  const options = ["--root", root, "--policy", file];
  const server = [...self, "mcp", ...options];
  const lines = [
    `Wrote ${file}`,
    projects.length > 0
      ? `Found: ${projects.map(({ kind }) => kind).join(", ")}.`
      : "Found no project that it knows, so add your own actions.",
    ...remarks,
    "",
    "Connect a client:",
    `  claude mcp add agent-tools ${DASHES} ${commandLine(server)}`,
    `  codex mcp add agent-tools ${DASHES} ${commandLine(server)}`,
    `  ${JSON.stringify({ mcpServers: { "agent-tools": { command: server[0], args: server.slice(1) } } })}`,
    "",
    "See what the policy can do here:",
    `  ${commandLine(["node", ...self.slice(1), "doctor", ...options])}`,
  ];
  process.stdout.write(`${lines.map(escapeLine).join("\n")}\n`);
}

/** Decides what the sandbox is given, and tells the user in `remarks`. */
async function planSandbox(
  projects: readonly Project[],
  root: string,
): Promise<{ sandboxing?: Sandboxing; remarks: string[] }> {
  try {
    (await Sandbox.open(Workspace.at(root))).requireOverlay();
  } catch (error) {
    return { remarks: [`Its actions ask first, and there is no shell. ${toToolError(error, "The sandbox").reason}.`] };
  }
  const noGit = await whyNoGit(root);
  const remarks = [
    "Its actions and the shell run in the sandbox, without asking.",
    noGit ? `git cannot read the repository there, since ${noGit}.` : "git can read the repository there.",
  ];
  const installs = new Map<Project, ActionPolicy>();
  for (const project of projects) {
    const install = project.installer && (await installAction(project.installer, root));
    if (typeof install === "string") remarks.push(`There is no install action: ${install}.`);
    else if (install) {
      installs.set(project, install);
      const { allowPrivateAddresses } = policyOf(install);
      const where = `${describeNetwork(install)}${allowPrivateAddresses ? ", also at a private address" : ""}`;
      remarks.push(`Installing with ${project.installer?.name} always asks, and gets ${where}.`);
    }
  }
  const needed = projects.flatMap(({ readOnly = [] }) => readOnly);
  const readOnly = needed.filter((path) => !needed.some((other) => other !== path && isInside(other, path)));
  if (readOnly.length > 0) remarks.push(`Commands can also read: ${listSome(readOnly, 8)}`);
  const settings = { ...(readOnly.length > 0 && { readOnly }), ...(!noGit && { git: "auto" as const }) };
  return { sandboxing: { settings, installs }, remarks };
}

async function whyNoGit(root: string): Promise<string | undefined> {
  if (findRepository(root).top !== root) return "it also holds files outside the root";
  if (!existsSync(join(root, ".git"))) return "there is none yet";
  try {
    const { protection } = Workspace.at(root)
      .access()
      .rules.withHarmless(() => false);
    const path = await secretInHistory(root, protection.covers);
    return (
      path && `its history holds ${quote(path)}, which commands may not see. If that is no secret, set "git": true`
    );
  } catch (error) {
    return `its history could not be checked: ${toToolError(error, "git").reason}`;
  }
}

function save(file: string, text: string, root: string): void {
  if (isInside(root, realPathSoFar(file))) {
    const hint = "Give --policy a file somewhere else, or use --print.";
    throw new ToolError("INVALID_INPUT", "The policy would lie in the workspace that it guards", { hint });
  }
  if (existsSync(file)) {
    const hint = "Edit or delete it, or compare it with the output of --print.";
    throw new ToolError("ALREADY_EXISTS", `${escapeLine(file)} already exists, and was left as it is`, { hint });
  }
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, text, { flag: "wx", mode: 0o600 });
  } catch (error) {
    throw toToolError(error, "The policy file");
  }
}

// PowerShell drops a bare "--" when it calls a script, as these clients' commands are.
const DASHES = process.platform === "win32" ? "'--'" : "--";

/** For a person to paste: into PowerShell on Windows, and into a POSIX shell elsewhere. */
function commandLine(words: string[]): string {
  const quoted = (word: string) =>
    `'${process.platform === "win32" ? word.replace(/['\u2018-\u201b]/g, "$&$&") : word.replaceAll("'", "'\\''")}'`;
  return words.map((word) => (/^[\p{L}\p{N}_+=:./-]+$/u.test(word) ? word : quoted(word))).join(" ");
}
