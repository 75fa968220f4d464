// `pnpm agent`: reads the command line, and starts what it asks for. Read loop.ts first, then agent.ts.
import { chat } from "./chat.ts";
import { readSettings } from "./model/settings.ts";
import { HELP, languageOf, type Options, readOptions } from "./options.ts";
import { PRODUCT } from "./parts.ts";
import { DEMO } from "./scenes/demo.ts";
import { playScene } from "./scenes/scene.ts";
import { Session, stateFolder } from "./session.ts";
import { type Streams, Terminal } from "./terminal.ts";
import { inPlace, undoTask } from "./workspace.ts";

/** What the agent takes from the program around it. */
export interface Host extends Streams {
  args: string[];
  env: NodeJS.ProcessEnv;
}

/** Gives the exit code. */
export async function agentMain(host: Host): Promise<number> {
  // pnpm hands a script the literal "--".
  const args = host.args[0] === "--" ? host.args.slice(1) : host.args;
  const terminal = new Terminal(host, languageOf(args, host.env));
  try {
    return await dispatch(readOptions(args, host.env), host, terminal);
  } catch (error) {
    terminal.error(error);
    return 1;
  } finally {
    terminal.close();
  }
}

async function dispatch(options: Options, host: Host, terminal: Terminal): Promise<number> {
  if (options.help) terminal.line(HELP[terminal.language]);
  else if (options.demo) await playScene(DEMO, PRODUCT, terminal);
  else if (options.undo) await undoLastTask(options.root, stateFolder(host.env), terminal);
  else return work(options, host, terminal);
  return 0;
}

async function work(options: Options, host: Host, terminal: Terminal): Promise<number> {
  const model = readSettings(host.env);
  if (!model) return offerDemo(terminal);
  const { root, policy, words } = options;
  const stateDir = stateFolder(host.env);
  const session = options.resume ? Session.resume(stateDir, root) : Session.start(stateDir, { root, mine: false });
  try {
    session.state.policy = policy ?? session.state.policy;
    const workspace = inPlace(session, stateDir, terminal);
    return await chat({ terminal, parts: PRODUCT, model, session, workspace }, words.join(" ") || undefined);
  } finally {
    session.close();
  }
}

async function undoLastTask(root: string, stateDir: string, terminal: Terminal): Promise<void> {
  const session = Session.resume(stateDir, root);
  try {
    session.load(PRODUCT.openLog, undefined);
    await undoTask(session, stateDir, terminal);
  } finally {
    session.close();
  }
}

async function offerDemo(terminal: Terminal): Promise<number> {
  const variables = {
    AGENT_MODEL_URL: "https://api.deepseek.com",
    AGENT_MODEL: "deepseek-flash",
    AGENT_MODEL_KEY: "…",
  };
  terminal.say(
    "No model is set. Any OpenAI-compatible endpoint will do:",
    "还没有设置模型。任何兼容 OpenAI 的接口都可以：",
  );
  for (const [name, value] of Object.entries(variables)) {
    terminal.line(process.platform === "win32" ? `  $env:${name} = "${value}"` : `  export ${name}=${value}`);
  }
  terminal.say(
    "docs/agent.md has Qwen, Kimi, OpenAI and Ollama too. For a scripted run with no key: pnpm agent --demo",
    "Qwen、Kimi、OpenAI 和 Ollama 的设置见 docs/agent.zh-CN.md。不用密钥的脚本演示：pnpm agent --demo",
  );
  const { yes } = await terminal.ask(terminal.t("Watch it now? [y/N]", "现在就看吗？[y/N]"));
  if (yes) await playScene(DEMO, PRODUCT, terminal);
  return yes ? 0 : 1;
}
