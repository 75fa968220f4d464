// Writes the commented policy that `agent-tools init` offers.

import { type ActionPolicy, BUILT_IN_ACTIONS, policyOf, type SandboxPolicy } from "../../../commands/actions.ts";
import { escapeLine } from "../../../core/escape.ts";
import type { Project } from "./detect.ts";

const FREE_TOOLS = ["read_file", "list_files", "search_files", "list_changes"];
const CHANGE_TOOLS = ["write_file", "edit_file", "apply_patch", "move_file", "delete_file", "undo_change"];
const LIMITS_OF_A_BUILD = { timeoutMs: 600_000, maxOutputBytes: 16 * 1024 * 1024 };
// Outside the sandbox, programs need these variables to find their own files.
const HOST_VARIABLES =
  process.platform === "win32" ? ["USERPROFILE", "APPDATA", "LOCALAPPDATA", "ComSpec", "PATHEXT"] : ["HOME", "TMPDIR"];

/** What the sandbox is given. `installs` has an action for some of the projects. */
export interface Sandboxing {
  settings: SandboxPolicy;
  installs: ReadonlyMap<Project, ActionPolicy>;
}

/** `sandboxing` is undefined where no sandbox works. */
export function policyText(projects: readonly Project[], sandboxing: Sandboxing | undefined): string {
  const sandbox = sandboxing && (Object.keys(sandboxing.settings).length > 0 ? sandboxing.settings : true);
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
  const installs = [...(sandboxing?.installs ?? [])].flatMap(([{ kind, readOnly = [] }, install]) => {
    const shown = [...readOnly, ...(policyOf(install).readOnly ?? [])];
    const own = { ...sandboxing?.settings, ...policyOf(install), ...(shown.length > 0 && { readOnly: shown }) };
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
  return `${[head, "{", ...indented(lines), "}"].join("\n")}\n`;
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
