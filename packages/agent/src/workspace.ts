// Where the agent works, and what becomes of its changes: the task's diff, and undo.
import { type ExecutorOptions, undoChange } from "@coding-agent/tools";
import { AgentError } from "./errors.ts";
import type { Session } from "./session.ts";
import type { Terminal } from "./terminal.ts";
import type { Tools } from "./tools.ts";

export interface Workspace {
  /** For the executor. */
  options: ExecutorOptions;
  /** Everything that the task has changed so far. */
  diff(tools: Tools): Promise<string>;
  undo(): Promise<void>;
  /** Shows the diff, and says what the user can do about it. */
  finish(tools: Tools): Promise<void>;
}

/** Told to the model, which would otherwise go on believing in its edits. */
export const UNDONE = "(I have undone all the changes that you made to the files.)";

/** The user's own folder, changed in place. */
export function inPlace(session: Session, stateDir: string, terminal: Terminal): Workspace {
  const { root, policy } = session.state;
  return {
    options: { root, policy, stateDir },
    diff: (tools) => tools.diff(),
    undo: () => undoTask(session, stateDir, terminal),
    async finish(tools) {
      if (session.state.changes.length === 0) return terminal.say("No file was changed.", "没有改动任何文件。", "dim");
      terminal.diff(await tools.diff());
      sayHowToUndo(session, terminal);
    },
  };
}

/** Reverts all the session's changes. */
export async function undoTask(session: Session, stateDir: string, terminal: Terminal): Promise<void> {
  const { root, changes } = session.state;
  if (changes.length === 0) throw new AgentError("This session has nothing to undo.", "这个会话没有可撤销的改动。");
  const paths = new Set<string>();
  for (const id of changes.toReversed()) {
    for (const { path } of (await undoChange(root, id, { stateDir })).files) paths.add(path);
  }
  session.state.changes = [];
  session.save();
  session.add({ role: "user", content: UNDONE });
  terminal.say(`Undone: ${[...paths].join(", ")}`, `已撤销：${[...paths].join("、")}`, "green");
}

export function sayHowToUndo(session: Session, terminal: Terminal): void {
  const command = commandFor(session, "--undo");
  terminal.say(`To undo the task: ${command}`, `撤销本次任务：${command}`, "dim");
}

/** A command that finds this session again, wherever it is typed. */
export function commandFor({ state: { root } }: Session, flag: string): string {
  return `pnpm agent ${flag} --root ${/^[\w./:-]+$/.test(root) ? root : `"${root}"`}`;
}
