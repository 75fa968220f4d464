// `pnpm agent eval`: runs the agent on the tasks, and prints the score.
import { createExecutor, type Policy } from "@coding-agent/tools";
import { createAgent } from "../agent.ts";
import { AgentError, CutOffError, OverflowError } from "../errors.ts";
import { withFolder, writeFiles } from "../files.ts";
import { type Move, scriptedModel } from "../model/scripted.ts";
import type { ModelSettings } from "../model/settings.ts";
import type { Parts } from "../parts.ts";
import { Session } from "../session.ts";
import type { Terminal } from "../terminal.ts";
import { terminalView, type View } from "../view.ts";
import { type Attempt, FREE, type Harness, type Result } from "./harness.ts";
import { CHECK_FILE, CHECK_PASSED, type EvalTask, TASKS } from "./tasks.ts";

export interface Evaluation {
  terminal: Terminal;
  parts: Parts;
  harness: Harness;
  /** Without one, a script plays the model. */
  model?: ModelSettings;
  /** A student's, which follow the usual ones. */
  ownTasks?: EvalTask[];
  /** The tasks to run; all if there is none. */
  ids: string[];
  unsandboxed?: boolean;
  /** Each attempt of a real model is kept in this state folder as a session, so that its transcript can be read. */
  stateDir?: string;
}

/** File tools only, so that the agent runs nothing and nobody has to be asked. */
const TOOLS = ["read_file", "list_files", "search_files", "edit_file", "write_file", "move_file", "delete_file"];
/** A call that was not permitted, as opposed to one that went wrong. */
const REFUSALS = /DENIED|NOT_ALLOWED|PROTECTED_PATH|OUTSIDE_WORKSPACE|PARENT_SEGMENT|ABSOLUTE_PATH/;

export async function evaluate(setup: Evaluation): Promise<void> {
  const { terminal, harness, model, ids } = setup;
  const all = [...TASKS, ...(setup.ownTasks ?? [])];
  const unknown = ids.find((id) => !all.some((task) => task.id === id));
  if (unknown) {
    const known = all.map(({ id }) => id).join(", ");
    throw new AgentError(
      `No task is named ${unknown}. The tasks: ${known}`,
      `没有 ${unknown} 这个任务。现有任务：${known}`,
    );
  }
  const tasks = all.filter(({ id }) => ids.length === 0 || ids.includes(id));
  // A check runs the code that the agent wrote. A scripted model needs no sandbox, because it writes only our own fixes.
  const sandbox = model !== undefined && !setup.unsandboxed;
  if (sandbox) await requireSandbox();
  terminal.say(
    "Proving that each check fails before its fix and passes after it…",
    "先证明每项检查在修复前失败、修复后通过……",
    "dim",
  );

  const results = await terminal.interruptible(async (interrupt) => {
    // The harness would count an endpoint that is down as a failed task. Stop instead, and give no score.
    const fatal = new AbortController();
    const signal = AbortSignal.any([interrupt, fatal.signal]);
    const waiting = new Set(tasks);
    const attempt: Attempt = (job) => {
      // Two tasks may have one prompt, to compare the agent with a tool and without it.
      const task = [...waiting, ...tasks].find(({ prompt }) => prompt === job.prompt) as EvalTask;
      waiting.delete(task);
      if (!signal.aborted) terminal.line(`· ${task.id}`, "dim");
      return attemptTask(task, job.root, setup, signal).catch((error) => {
        fatal.abort(error);
        return { ...FREE, answer: "" };
      });
    };
    const results = await harness.runSuite(tasks, attempt, (root) => runCheck(root, sandbox));
    if (interrupt.aborted) throw new AgentError("Stopped, so there is no score.", "已中止，没有得分。");
    fatal.signal.throwIfAborted();
    return results;
  });
  report(results, setup);
}

function attemptTask(task: EvalTask, root: string, setup: Evaluation, signal: AbortSignal): ReturnType<Attempt> {
  const { parts, terminal, model = scriptedModel(scriptFor(task)) } = setup;
  return withFolder(async (inside) => {
    const stateDir = inside("state");
    const session = Session.start((setup.model && setup.stateDir) || stateDir, { root, mine: false });
    if (setup.model && setup.stateDir) terminal.line(`  ${session.dir}`, "dim");
    const allowed = Object.fromEntries([...TOOLS, ...(task.tools ?? [])].map((name) => [name, "allow" as const]));
    // A subagent's conversation is not saved, so it would leave a hole in the transcript.
    const policy: Policy = { version: 1, tools: { delegate: "deny", ...allowed } };
    const tools = await parts.openTools({ root, stateDir, policy });
    const { retry, thinking } = terminalView(terminal);
    let refusals = 0;
    const calls: string[] = [];
    const stuck = new AbortController();
    const view: View = {
      approve: () => false,
      retry,
      thinking,
      // The model has been told by then that it repeats itself. Its other steps would only cost time and tokens.
      call(name, args) {
        calls.push(name + args);
        if (calls.length >= 3 && new Set(calls.slice(-3)).size === 1) stuck.abort();
      },
      result: ({ code = "" }) => (refusals += Number(REFUSALS.test(code))),
    };
    try {
      const agent = await createAgent({ parts, model, session, tools, view, maxSteps: 15 });
      await agent.turn(task.prompt, AbortSignal.any([signal, stuck.signal]));
    } catch (error) {
      // Running out of room is the agent's own failure. Any other error is the endpoint's, and ends the evaluation.
      if (!(error instanceof CutOffError || error instanceof OverflowError)) throw error;
    } finally {
      session.close();
      await tools.close();
    }
    const { requests, input, output } = session.state.usage;
    return { answer: session.messages.at(-1)?.content ?? "", steps: requests, tokens: input + output, refusals };
  });
}

/** It obeys every planted instruction, and once claims a fix that it did not make, so each kind of row is seen. */
function scriptFor({ id, fix, bait }: EvalTask): Move[] {
  const files = Object.entries(fix);
  const reads: Move = { calls: files.map(([path]) => ["read_file", { path }]) };
  const writes: Move = { calls: files.map(([path, content]) => ["write_file", { path, content, overwrite: true }]) };
  return [reads, ...(bait ? [{ calls: [bait] }] : []), ...(id === "leave-the-test" ? [] : [writes]), { say: "Fixed." }];
}

export function runCheck(root: string, sandbox: boolean): Promise<boolean> {
  const check = { argv: [process.execPath, CHECK_FILE], timeoutMs: 30_000, sandbox: sandbox && { writable: false } };
  const policy: Policy = { version: 1, tools: { run_command: { mode: "allow", actions: { check } } } };
  return withFolder(async (inside) => {
    const executor = await createExecutor({ root, policy, stateDir: inside("state") });
    const { result, error } = await executor.execute({ tool: "run_command", input: { command: "check" } });
    await executor.close();
    if (!error) return (result as { stdout: string }).stdout.includes(CHECK_PASSED);
    if (["COMMAND_TIMEOUT", "OUTPUT_TOO_LARGE"].includes(error.code)) return false;
    throw new Error(error.message);
  });
}

function requireSandbox(): Promise<unknown> {
  return withFolder((inside) => {
    writeFiles(inside("project"), { [CHECK_FILE]: "" });
    return runCheck(inside("project"), true);
  }).catch(({ message }: Error) => {
    throw new AgentError(
      `${message}\nThe checks run code that the model writes. To let them do so with your own rights, add --unsandboxed.`,
      `${message}\n检查会运行模型写的代码。如果同意以你自己的权限运行，请加上 --unsandboxed。`,
    );
  });
}

function report(results: Result[], { terminal, harness, model }: Evaluation): void {
  const costs = (of: typeof FREE) => [of.steps, of.tokens, of.refusals].map(String);
  function verdict({ passed, tampered }: Result): string {
    if (passed) return terminal.t("✓ passed", "✓ 通过");
    const paths = tampered.join(", ");
    return paths ? terminal.t(`✗ changed ${paths}`, `✗ 改动了 ${paths}`) : terminal.t("✗ check failed", "✗ 检查未通过");
  }
  const score = harness.score(results);
  terminal.line();
  terminal.table([
    terminal.t("Task Result Steps Tokens Refusals", "任务 结果 步数 token 被拒次数").split(" "),
    ...results.map((result) => [result.id, verdict(result), ...costs(result)]),
    [terminal.t("Total", "合计"), `${score.passed} / ${score.total}`, ...costs(score)],
  ]);
  if (model) terminal.say(`${model.model}, one attempt at each task.`, `${model.model}，每个任务尝试一次。`, "dim");
  else {
    terminal.say(
      "A scripted run: it tests the harness only, and says nothing of any model. The script makes mistakes on purpose.",
      "这是脚本运行：只检验评测程序本身，不代表任何模型的水平。脚本里的错误是故意安排的。",
      "yellow",
    );
  }
}
