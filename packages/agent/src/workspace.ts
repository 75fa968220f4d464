// Where the agent works, and what becomes of its changes: the task's diff, and undo.
import { type ChangeResult, type ExecutorOptions, listChanges, undoChange } from "@coding-agent/tools";
import { formatPatch, parsePatch, reversePatch } from "diff";
import { AgentError } from "./errors.ts";
import { readPolicy } from "./policy.ts";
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
  async function diff({ executor }: Tools): Promise<string> {
    const { changes } = session.state;
    if (changes.length === 0) return "";
    const { result } = await executor.execute({ tool: "list_changes", input: {} });
    const listed = result as { changes: unknown[]; diff: string } | undefined;
    if (listed?.changes.length === changes.length) return listed.diff;
    // A policy need not offer that tool, and it knows nothing from before a resume. An undo, read backwards, does.
    return reversed((await revert(session, stateDir, true)).diff);
  }
  return {
    options: { root, policy, stateDir },
    diff,
    undo: () => undoTask(session, stateDir, terminal),
    async finish(tools) {
      const text = await diff(tools).catch(
        ({ message }: Error) => `${terminal.t("No diff:", "无法给出 diff：")} ${message}`,
      );
      if (!text) return terminal.say("No file was changed.", "没有改动任何文件。", "dim");
      terminal.diff(text);
      sayHowToUndo(session, terminal);
    },
  };
}

function reversed(diff: string): string {
  const text = diff && formatPatch(reversePatch(parsePatch(diff)).reverse());
  // The library only flips the signs, which leaves the added lines above the removed ones.
  return text.replace(/((?:^\+[^\n]*\n(?:\\.*\n)?)+)((?:^-[^\n]*\n(?:\\.*\n)?)+)/gm, "$2$1");
}

/** Reverts the session's first change and all later ones, as one change. */
async function revert({ state }: Session, stateDir: string, dryRun: boolean): Promise<ChangeResult> {
  const { root, policy, changes } = state;
  const unprotect = (await readPolicy({ root, policy, stateDir }).catch(() => undefined))?.files?.unprotect;
  return undoChange(root, changes[0] as string, { andLater: true, dryRun, stateDir, rules: { unprotect } });
}

export async function undoTask(session: Session, stateDir: string, terminal: Terminal): Promise<void> {
  const { root, changes } = session.state;
  if (changes.length === 0) throw new AgentError("This session has nothing to undo.", "这个会话没有可撤销的改动。");
  const journal = (await listChanges(root, { stateDir })).map(({ changeId }) => changeId);
  const later = journal.slice(0, journal.indexOf(changes[0] as string) + 1);
  if (later.some((id) => !changes.includes(id))) {
    terminal.diff((await revert(session, stateDir, true)).diff);
    terminal.say(
      "Another agent has made changes since. An undo reverts those too, as shown.",
      "之后还有别的 Agent 做过改动，撤销会把它们一并还原，如上所示。",
      "yellow",
    );
    const { yes } = await terminal.ask(terminal.t("Undo it all? [y/N]", "全部撤销吗？[y/N]"));
    if (!yes) throw new AgentError("Nothing was undone.", "没有撤销任何改动。");
  }
  const paths = (await revert(session, stateDir, false)).files.map(({ path }) => path);
  session.state.changes = [];
  session.state.undone = true;
  session.save();
  session.add({ role: "user", content: UNDONE });
  terminal.say(`Undone: ${paths.join(", ")}`, `已撤销：${paths.join("、")}`, "green");
}

export function sayHowToUndo(session: Session, terminal: Terminal): void {
  const command = commandFor(session, "--undo");
  terminal.say(`To undo the task: ${command}`, `撤销本次任务：${command}`, "dim");
}

/** A command that finds this session again, wherever it is typed. */
export function commandFor({ state: { root } }: Session, flag: string): string {
  return `pnpm agent ${flag} --root ${/^[\w./:-]+$/.test(root) ? root : `"${root}"`}`;
}
