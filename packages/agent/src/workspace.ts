// Where the agent works, and what becomes of its changes: the task's diff, and undo.
// A task starts at a checkpoint, and the tools' journal knows which changes its session has made since.
import {
  type ChangeResult,
  type Checkpoints,
  createExecutor,
  type Executor,
  type ExecutorOptions,
  ToolError,
} from "@coding-agent/tools";
import { AgentError } from "./errors.ts";
import { readPolicy } from "./policy.ts";
import type { Session } from "./session.ts";
import type { Terminal } from "./terminal.ts";

export interface Workspace {
  /** For the executor. */
  options: ExecutorOptions;
  /** Everything that the task has changed so far. */
  diff(): Promise<string>;
  undo(): Promise<void>;
  /** Shows the diff, and says what the user can do about it. */
  finish(): Promise<void>;
}

/** Told to the model, which would otherwise go on believing in its edits. */
export const UNDONE = "(I have undone the changes that you made to the files.)";

const FILES_NAMED = 20;

/** The user's own folder, changed in place. */
export async function inPlace(session: Session, stateDir: string, terminal: Terminal): Promise<Workspace> {
  const { root, policy } = session.state;
  // A session that was killed may have left half a change, which the model must not see.
  const { warnings } = await forUser(session, stateDir, async (executor) => {
    session.state.checkpoint ??= await executor.checkpoint();
    return executor.execute({ tool: "undo_change", input: { changeId: "interrupted" } });
  });
  for (const warning of warnings.slice(-1)) terminal.line(warning, "yellow");
  const diff = async () =>
    (await forUser(session, stateDir, (tools) => tools.diffSince(session.state.checkpoint as string))).diff;
  return {
    options: { root, policy, stateDir },
    diff,
    undo: () => undoTask(session, stateDir, terminal),
    async finish() {
      const text = await diff().catch(
        ({ message }: Error) => `${terminal.t("No diff:", "无法给出 diff：")} ${message}`,
      );
      if (!text) return terminal.say("No file was changed.", "没有改动任何文件。", "dim");
      terminal.diff(text);
      sayHowToUndo(session, terminal);
    },
  };
}

/** Runs `use` with an executor that acts for the user and not for the model, in the same session. */
export async function forUser<T>(
  session: Session,
  stateDir: string,
  use: (executor: Executor & Checkpoints) => Promise<T>,
  maskSecrets = true,
): Promise<T> {
  const { root, policy } = session.state;
  const { files } = (await readPolicy({ root, policy, stateDir }).catch(() => undefined)) ?? {};
  const names = ["read_file", "write_file", "edit_file", "move_file", "delete_file", "apply_patch", "undo_change"];
  const executor = await createExecutor({
    root,
    stateDir,
    policy: { version: 1, files, maskSecrets, tools: Object.fromEntries(names.map((name) => [name, "allow"])) },
    approve: () => ({ approved: true, by: "user" }),
    context: { caller: "agent", session: session.name },
  });
  return use(executor).finally(executor.close);
}

export async function undoTask(session: Session, stateDir: string, terminal: Terminal): Promise<void> {
  const { checkpoint } = session.state;
  const nothing = new AgentError("This session has nothing to undo.", "这个会话没有可撤销的改动。");
  if (!checkpoint) throw nothing;
  const {
    files,
    undone,
    warnings = [],
    left = [],
  } = await forUser(session, stateDir, async (executor) => {
    const result = await executor.undoTo(checkpoint).catch(async (error) => {
      if (!(error instanceof ToolError) || !["STALE_CONTENT", "FILE_IN_USE"].includes(error.code)) throw error;
      showLeft(await executor.undoTo(checkpoint, { skipChanged: true, dryRun: true }), terminal);
      const question = terminal.t(
        "Leave these as they are, and undo the rest? [y/N]",
        "保留这些文件，撤销其余改动吗？[y/N]",
      );
      if ((await terminal.ask(question)).yes) return executor.undoTo(checkpoint, { skipChanged: true });
      throw new AgentError("Nothing was undone.", "没有撤销任何改动。");
    });
    session.state.checkpoint = await executor.checkpoint();
    return result;
  });
  for (const warning of warnings) terminal.line(warning, "yellow");
  if (!undone && warnings.length === 0) throw nothing;
  session.state.undone = true;
  session.save();
  const kept = left.slice(0, FILES_NAMED).map(({ path }) => path);
  session.add({
    role: "user",
    content: kept.length > 0 ? `${UNDONE} These stay as they are: ${kept.join(", ")}` : UNDONE,
  });
  const names = files.slice(0, FILES_NAMED).map(({ path, folder }) => (folder ? `${path}/ (${folder.files})` : path));
  if (files.length > FILES_NAMED) names.push(`… (+${files.length - FILES_NAMED})`);
  if (names.length > 0) terminal.say(`Undone: ${names.join(", ")}`, `已撤销：${names.join("、")}`, "green");
  showLeft({ left }, terminal);
}

function showLeft({ left = [] }: Pick<ChangeResult, "left">, terminal: Terminal): void {
  for (const { path, reason, changeId } of left.slice(0, FILES_NAMED)) {
    terminal.say(`Not undone: ${path} (${reason})`, `未撤销：${path}（${reason}）`, "yellow");
    const command = `agent-tools undo ${changeId} --file ${quoted(path)}`;
    if (changeId) terminal.say(`  To get its old version: ${command}`, `  取回旧版本：${command}`, "dim");
  }
  const more = left.length - FILES_NAMED;
  if (more > 0) terminal.say(`Not undone: ${more} more`, `另有 ${more} 个未撤销`, "yellow");
}

export function sayHowToUndo(session: Session, terminal: Terminal): void {
  const command = commandFor(session, "--undo");
  terminal.say(`To undo the task: ${command}`, `撤销本次任务：${command}`, "dim");
}

/** A command that finds this session again, wherever it is typed. */
export function commandFor({ state: { root } }: Session, flag: string): string {
  return `pnpm agent ${flag} --root ${quoted(root)}`;
}

/** cmd.exe knows only double quotes. In other shells, only single quotes keep a name such as `$(x)` from being run. */
function quoted(path: string): string {
  if (/^[\w./:-]+$/.test(path)) return path;
  return process.platform === "win32" ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}
