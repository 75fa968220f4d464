// `agent-tools init`: writes a policy for a project, outside that project, and says how to connect a client.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import {
  type ActionPolicy,
  BUILT_IN_ACTIONS,
  describeNetwork,
  policyOf,
  type SandboxPolicy,
} from "../../../commands/actions.ts";
import { listSome } from "../../../core/cut.ts";
import { escapeLine, failingAs, quote, ToolError, toToolError } from "../../../core/errors.ts";
import { sha256 } from "../../../core/hash.ts";
import { isInside } from "../../../core/paths.ts";
import { findRepository } from "../../../git/repository.ts";
import { secretInHistory } from "../../../sandbox/git-view.ts";
import { Sandbox } from "../../../sandbox/sandbox.ts";
import { realPathSoFar } from "../../../system/files.ts";
import { stateFolder } from "../../../system/state-folder.ts";
import { Workspace } from "../../../workspace/workspace.ts";
import { checkedRoot, print, type SharedFlags } from "../shared.ts";
import { detectProjects, type Project } from "./detect.ts";
import { installAction } from "./install.ts";

export async function init(flags: SharedFlags & { print?: boolean }): Promise<void> {
  const root = realPathSoFar(await checkedRoot(flags));
  const projects = await detectProjects(root);
  const plan = await planSandbox(projects, root);
  const text = policyText(projects, plan);
  if (flags.print) return print([text, ...plan.remarks.map((line) => `// ${escapeLine(line)}`)].join("\n"));

  const name = `${basename(root).replace(/[^\p{L}\p{N}._-]/gu, "-")}-${sha256(root).slice(0, 8)}.jsonc`;
  const file = resolve(flags.policy ?? join(stateFolder(undefined), "policies", name));
  await failingAs("The policy file", () => save(file, `${text}\n`, root));
  const self = [process.execPath, resolve(process.argv[1] as string)];
  const options = ["--root", root, "--policy", file];
  const server = [...self, "mcp", ...options];
  const lines = [
    `Wrote ${file}`,
    projects.length > 0
      ? `Found: ${projects.map(({ kind }) => kind).join(", ")}.`
      : "Found no project that it knows, so add your own actions.",
    ...plan.remarks,
    "",
    "Connect a client:",
    `  claude mcp add agent-tools ${DASHES} ${commandLine(server)}`,
    `  codex mcp add agent-tools ${DASHES} ${commandLine(server)}`,
    `  ${JSON.stringify({ mcpServers: { "agent-tools": { command: server[0], args: server.slice(1) } } })}`,
    "",
    "See what the policy can do here:",
    `  ${commandLine(["node", ...self.slice(1), "doctor", ...options])}`,
  ];
  print(lines.map(escapeLine).join("\n"));
}

interface SandboxPlan {
  /** What the actions and the shell are given. Undefined where no sandbox works. */
  sandbox?: SandboxPolicy;
  /** An action for some of the projects. */
  installs?: ReadonlyMap<Project, ActionPolicy>;
  /** What was decided, for the user. */
  remarks: string[];
}

async function planSandbox(projects: readonly Project[], root: string): Promise<SandboxPlan> {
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
  const sandbox = { ...(readOnly.length > 0 && { readOnly }), ...(!noGit && { git: "auto" as const }) };
  return { sandbox, installs, remarks };
}

async function whyNoGit(root: string): Promise<string | undefined> {
  if (findRepository(root).top !== root) return "it also holds files outside the root";
  if (!existsSync(join(root, ".git"))) return "there is none yet";
  try {
    const { rules } = Workspace.at(root).access();
    const path = await secretInHistory(root, rules.withHarmless(() => false).protection.covers);
    if (!path) return undefined;
    return `its history holds ${quote(path)}, which commands may not see. If that is no secret, set "git": true`;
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
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, text, { flag: "wx", mode: 0o600 });
}

// PowerShell drops a bare "--" when it calls a script, as these clients' commands are.
const DASHES = process.platform === "win32" ? "'--'" : "--";

/** For a person to paste: into PowerShell on Windows, and into a POSIX shell elsewhere. */
function commandLine(words: string[]): string {
  const quoted = (word: string) =>
    `'${process.platform === "win32" ? word.replace(/['\u2018-\u201b]/g, "$&$&") : word.replaceAll("'", "'\\''")}'`;
  return words.map((word) => (/^[\p{L}\p{N}_+=:./-]+$/u.test(word) ? word : quoted(word))).join(" ");
}

const FREE_TOOLS = ["read_file", "list_files", "search_files", "list_changes"];
const CHANGE_TOOLS = ["write_file", "edit_file", "apply_patch", "move_file", "delete_file", "undo_change"];
const LIMITS_OF_A_BUILD = { timeoutMs: 600_000, maxOutputBytes: 16 * 1024 * 1024 };
// Outside the sandbox, programs need these variables to find their own files.
const HOST_VARIABLES =
  process.platform === "win32" ? ["USERPROFILE", "APPDATA", "LOCALAPPDATA", "ComSpec", "PATHEXT"] : ["HOME", "TMPDIR"];

/** The policy, with comments for the user. */
function policyText(projects: readonly Project[], plan: SandboxPlan): string {
  const sandbox = plan.sandbox && (Object.keys(plan.sandbox).length > 0 ? plan.sandbox : true);
  const conditions: ActionPolicy = sandbox ? { mode: "allow", sandbox } : { mode: "ask", passEnv: HOST_VARIABLES };
  const taken = new Set<string>();
  const entry = (kind: string, name: string, action: ActionPolicy) => {
    const key = taken.has(name) ? `${kind}:${name}` : name;
    taken.add(name);
    return block(key, members({ ...action, ...LIMITS_OF_A_BUILD }));
  };
  const actions = projects.flatMap(({ kind, actions }) =>
    Object.entries(actions).flatMap(([name, action]) => entry(kind, name, { ...action, ...conditions })),
  );
  const installs = [...(plan.installs ?? [])].flatMap(([{ kind, readOnly = [] }, install]) => {
    const shown = [...readOnly, ...(policyOf(install).readOnly ?? [])];
    const own = { ...plan.sandbox, ...policyOf(install), ...(shown.length > 0 && { readOnly: shown }) };
    return [
      '// This always asks. It reaches only "hosts", and undo takes it back.',
      ...entry(kind, "install", { ...install, sandbox: own }),
    ];
  });
  const path = projects.flatMap(({ programFolders = [] }) => programFolders);
  const allowed = (names: string[]) => members(Object.fromEntries(names.map((name) => [name, "allow"])));

  const tools = [
    "// These only read. Secrets such as .env stay protected.",
    ...allowed(FREE_TOOLS),
    '// Each change can be undone. Set "ask" to see its diff first; the shell\'s writes obey these too.',
    "// A change to a file that other programs run, such as a git hook, asks in any case.",
    ...allowed(CHANGE_TOOLS),
    ...block("run_command", [
      '"mode": "allow",',
      ...block("actions", [
        "// git-add and git-commit always ask. They run as you, with your hooks, and undo does not cover them.",
        ...members(Object.fromEntries([...BUILT_IN_ACTIONS.keys()].map((name) => [name, true]))),
        sandbox
          ? "// These run in the sandbox, with no network."
          : "// These run the project's code with all your rights, since no sandbox works here. So they ask.",
        ...actions,
        ...installs,
      ]),
    ]),
    ...(sandbox
      ? [
          '// bash, only ever in the sandbox. "git" lets it read the history, with any secret that was ever committed.',
          ...block("run_shell", members({ mode: "allow", ...(path.length > 0 && { path }), sandbox })),
        ]
      : ['// "run_shell" is left out: it needs the sandbox. "agent-tools doctor" says what is missing.']),
    '// To let the model fetch pages: "http_get": { "mode": "ask", "hosts": ["nodejs.org"] }',
  ];
  const lines = ['"version": 1,', ...block("tools", tools)];
  const head = "// What a model may do in this project. A tool that is not named here is denied.";
  return [head, "{", ...indented(lines), "}"].join("\n");
}

function members(values: object): string[] {
  return Object.entries(values).map(([key, value]) => escapeLine(`${JSON.stringify(key)}: ${JSON.stringify(value)},`));
}

function block(key: string, lines: string[]): string[] {
  return [`${JSON.stringify(key)}: {`, ...indented(lines), "},"];
}

/** The last member has no comma, so that an editor finds nothing to complain of. */
function indented(lines: string[]): string[] {
  const last = lines.findLastIndex((line) => !line.trimStart().startsWith("//"));
  return lines.map((line, index) => `  ${index === last ? line.replace(/,$/, "") : line}`);
}
