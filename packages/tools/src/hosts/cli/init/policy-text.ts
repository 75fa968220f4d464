// Writes the commented policy that `agent-tools init` offers.

import { type ActionPolicy, BUILT_IN_ACTIONS } from "../../../commands/actions.ts";
import { escapeLine } from "../../../core/escape.ts";
import type { Project } from "./detect.ts";

const FREE_TOOLS = ["read_file", "list_files", "search_files", "list_changes"];
const CHANGE_TOOLS = ["write_file", "edit_file", "apply_patch", "move_file", "delete_file", "undo_change"];
const LIMITS_OF_A_BUILD = { timeoutMs: 600_000, maxOutputBytes: 16 * 1024 * 1024 };
// Without the sandbox, tools look for their own files through these.
const HOST_VARIABLES =
  process.platform === "win32" ? ["USERPROFILE", "APPDATA", "LOCALAPPDATA", "ComSpec", "PATHEXT"] : ["HOME", "TMPDIR"];

/** `toolchains` holds the folders that a sandbox must see. It is undefined where no sandbox works. */
export function policyText(projects: readonly Project[], toolchains: string[] | undefined): string {
  const sandbox = toolchains && (toolchains.length > 0 ? { readOnly: toolchains } : true);
  const conditions: ActionPolicy = sandbox ? { mode: "allow", sandbox } : { mode: "ask", passEnv: HOST_VARIABLES };
  const actions = projects.flatMap(({ kind, actions }, index) =>
    Object.entries(actions).map(([name, action]) => {
      const isTaken = projects.slice(0, index).some((earlier) => name in earlier.actions);
      return block(isTaken ? `${kind}:${name}` : name, members({ ...action, ...LIMITS_OF_A_BUILD, ...conditions }));
    }),
  );
  const path = projects.flatMap(({ programFolders }) => programFolders);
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
        ...members(Object.fromEntries([...BUILT_IN_ACTIONS.keys()].map((name) => [name, true]))),
        sandbox
          ? '// These run in the sandbox, with no network, so install dependencies first. "readOnly" holds the toolchain.'
          : "// These run the project's code with all your rights, since no sandbox works here. So they ask.",
        ...actions.flat(),
      ]),
    ]),
    ...(sandbox
      ? [
          '// bash, only ever in the sandbox. If a build needs the repository, set "sandbox": { "git": true }.',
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
