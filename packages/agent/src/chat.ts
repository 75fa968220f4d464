// One run of the agent in the terminal: a task to its end, or a conversation. Both close with the tokens and the diff.
import { type Agent, createAgent } from "./agent.ts";
import type { Stop } from "./loop.ts";
import type { ModelSettings } from "./model/settings.ts";
import type { Parts } from "./parts.ts";
import type { Session } from "./session.ts";
import type { Terminal } from "./terminal.ts";
import { terminalView } from "./view.ts";
import { commandFor, UNDONE, type Workspace } from "./workspace.ts";

export interface Chat {
  terminal: Terminal;
  parts: Parts;
  model: ModelSettings;
  session: Session;
  workspace: Workspace;
}

const EXIT_CODES = { answered: 0, failed: 1, "step-limit": 1, aborted: 130 };

/** Gives the exit code. */
export async function chat(setup: Chat, task: string | undefined): Promise<number> {
  const { terminal, parts, model, session, workspace } = setup;
  const context = { caller: "agent", session: session.name, model: model.model };
  const onUnexpectedError = (error: unknown) => terminal.error(error);
  const tools = await parts.openTools({ ...workspace.options, context, onUnexpectedError });
  try {
    const agent = await createAgent({ parts, model, session, tools, view: terminalView(terminal) });
    terminal.line(`${model.model} · ${session.state.root}`, "dim");
    const last = session.messages.at(-1);
    const count = session.messages.length;
    if (last) terminal.say(`Resumed. Messages so far: ${count}`, `已恢复会话，共 ${count} 条消息。`, "dim");
    const isUnfinished = last !== undefined && last.role !== "assistant" && !last.content.startsWith(UNDONE);

    let stop = task !== undefined || isUnfinished ? await takeTurn(agent, task, setup) : "answered";
    // Ctrl-C stops the turn, not the program: the user is likely to have something to say.
    if (task === undefined || (stop === "aborted" && terminal.interactive))
      stop = (await converse(agent, setup)) ?? stop;

    const { requests, input, output, estimated } = session.state.usage;
    terminal.line();
    terminal.say(
      `Tokens${estimated ? " (estimated)" : ""}: ${input} in, ${output} out. Requests: ${requests}.`,
      `token 用量${estimated ? "（估算）" : ""}：输入 ${input}，输出 ${output}，共 ${requests} 次请求。`,
      "dim",
    );
    await workspace.finish();
    return EXIT_CODES[stop];
  } finally {
    await tools.close();
  }
}

/** Gives how the last turn ended, if there was one. */
async function converse(agent: Agent, setup: Chat): Promise<Stop | "failed" | undefined> {
  const { terminal, workspace } = setup;
  const help = () =>
    terminal.say(
      "Type a request, or /diff, /undo or /exit. Ctrl-C stops a turn.",
      "输入你的要求，或 /diff、/undo、/exit。按 Ctrl-C 可中止当前一轮。",
      "dim",
    );
  const showDiff = async () => terminal.diff((await workspace.diff()) || terminal.t("No changes.", "没有改动。"));
  let stop: Stop | "failed" | undefined;
  if (terminal.interactive) help();
  for (;;) {
    const line = (await terminal.read())?.trim();
    if (line === undefined || line === "/exit") return stop;
    if (line === "/diff") await showDiff().catch((error) => terminal.error(error));
    else if (line === "/undo") await workspace.undo().catch((error) => terminal.error(error));
    else if (/^\/\w*$/.test(line)) help();
    else if (line) stop = await takeTurn(agent, line, setup);
  }
}

async function takeTurn(agent: Agent, text: string | undefined, setup: Chat): Promise<Stop | "failed"> {
  const { terminal, session } = setup;
  const stop = await terminal
    .interruptible((signal) => agent.turn(text, signal))
    .catch((error) => {
      terminal.error(error);
      return "failed" as const;
    });
  if (stop === "aborted") terminal.say("Stopped.", "已中止。", "yellow");
  if (stop === "step-limit") terminal.say("Stopped at the step limit.", "已达到步数上限。", "yellow");
  if (stop !== "answered" && session.messages.length > 0) {
    const command = commandFor(session, "--resume");
    terminal.say(`The session is saved. To go on later: ${command}`, `会话已保存。以后要继续：${command}`, "dim");
  }
  return stop;
}
