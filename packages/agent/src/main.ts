// `pnpm agent`: reads the command line, and starts what it asks for. Read loop.ts first, then agent.ts.
import { listChanges } from "@coding-agent/tools";
import { chat } from "./chat.ts";
import type { Course, Mine } from "./course.ts";
import { AgentError } from "./errors.ts";
import { evaluate } from "./eval/command.ts";
import { HARNESS } from "./eval/harness.ts";
import { EXTENSIONS, extend } from "./extensions.ts";
import { type Api, readSettings } from "./model/settings.ts";
import { HELP, languageOf, type Options, readOptions } from "./options.ts";
import { type Parts, PRODUCT } from "./parts.ts";
import { pruneSessions } from "./prune-sessions.ts";
import { DEMO } from "./scenes/demo.ts";
import { playScene } from "./scenes/scene.ts";
import { Session, stateFolder } from "./session.ts";
import { type Streams, Terminal } from "./terminal.ts";
import { inPlace, undoTask } from "./workspace.ts";

/** What the agent takes from the program around it. */
export interface Host extends Streams {
  args: string[];
  env: NodeJS.ProcessEnv;
  /** Loads the course behind --mine and --show. */
  course?(): Promise<Course>;
}

interface Run {
  options: Options;
  host: Host;
  terminal: Terminal;
}

/** Gives the exit code. */
export async function agentMain(host: Host): Promise<number> {
  // pnpm hands a script the literal "--".
  const args = host.args[0] === "--" ? host.args.slice(1) : host.args;
  const terminal = new Terminal(host, languageOf(args, host.env));
  try {
    return await dispatch({ options: readOptions(args, host.env), host, terminal });
  } catch (error) {
    terminal.error(error);
    return 1;
  } finally {
    terminal.close();
  }
}

async function dispatch(run: Run): Promise<number> {
  const { options, terminal } = run;
  if (options.help) terminal.line(HELP[terminal.language]);
  else if (options.show !== undefined) await (await courseOf(run)).show(options.show.padStart(2, "0"), terminal);
  else if (options.words[0] === "eval") await score(run);
  else if (options.demo) await demo(run);
  else if (options.undo) await undoLastTask(run);
  else return work(run);
  return 0;
}

async function work(run: Run): Promise<number> {
  const { options, host, terminal } = run;
  const model = readSettings(host.env);
  if (!model) return offerDemo(run);
  const { root, policy, words, mine: isMine = false } = options;
  const stateDir = stateFolder(host.env);
  const session = options.resume ? Session.resume(stateDir, root) : Session.start(stateDir, { root, mine: isMine });
  if (!session) throw new AgentError(`There is no session in ${root} yet.`, `${root} 里还没有会话。`);
  try {
    pruneSessions(stateDir);
    session.state.policy = policy ?? session.state.policy;
    session.state.mine ||= isMine;
    const mine = session.state.mine ? await loadMine(run, model.api) : undefined;
    const workspace = await (mine?.openWorkspace ?? inPlace)(session, stateDir, terminal);
    const code = await chat(
      { terminal, parts: partsOf(mine, run, session), model, session, workspace },
      words.join(" ") || undefined,
    );
    mine?.showUse();
    return code;
  } finally {
    session.close();
  }
}

function courseOf({ host }: Run): Promise<Course> {
  if (host.course) return host.course();
  throw new AgentError("No course here supplies parts for --mine.", "这里没有能为 --mine 提供部件的课程。");
}

const loadMine = async (run: Run, api?: Api) => (await courseOf(run)).loadMine(run.terminal, api);

function partsOf(mine: Mine | undefined, { terminal, options }: Run, session?: Session): Parts {
  const run = {
    terminal,
    project: options.root,
    serverFile: options.mcp,
    maySend: options["may-send"],
    sessionDir: session?.dir,
  };
  return extend(mine?.parts ?? PRODUCT, mine?.extensions ?? EXTENSIONS, run);
}

async function score(run: Run): Promise<void> {
  const { options, host, terminal } = run;
  const model = options.demo ? undefined : readSettings(host.env);
  const mine = options.mine ? await loadMine(run, model?.api) : undefined;
  const harness = mine?.harness ?? HARNESS;
  const { words, unsandboxed } = options;
  const stateDir = stateFolder(host.env);
  const [parts, ownTasks] = [partsOf(mine, run), await mine?.loadTasks()];
  await evaluate({ terminal, parts, harness, model, ownTasks, ids: words.slice(1), unsandboxed, stateDir });
  mine?.showUse();
}

async function demo(run: Run): Promise<void> {
  const mine = run.options.mine ? await loadMine(run) : undefined;
  await playScene(DEMO, mine ?? { parts: PRODUCT, extensions: EXTENSIONS }, run.terminal);
  mine?.showUse();
}

async function undoLastTask({ options, host, terminal }: Run): Promise<void> {
  const stateDir = stateFolder(host.env);
  const { root } = options;
  // Past a session that only talked, but not past one that was undone: a second --undo must not reach older work.
  const changes = await listChanges(root, { stateDir });
  const session = Session.resume(stateDir, root, ({ checkpoint, undone = false }, name) => {
    return undone || changes.some(({ session, changeId }) => session === name || (!session && changeId === checkpoint));
  });
  if (!session) throw new AgentError(`No session has changed ${root}.`, `还没有会话改动过 ${root}。`);
  try {
    session.load(PRODUCT.openLog, undefined);
    await undoTask(session, stateDir, terminal);
  } finally {
    session.close();
  }
}

async function offerDemo(run: Run): Promise<number> {
  const { options, terminal } = run;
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
  const command = `pnpm agent${options.mine ? " --mine" : ""} --demo`;
  terminal.say(
    `docs/agent.md has other providers, and a model on your own machine that needs no key. For a scripted run: ${command}`,
    `其他服务商，以及不用密钥的本机模型，见 docs/agent.zh-CN.md。脚本演示：${command}`,
  );
  const { yes } = await terminal.ask(terminal.t("Watch it now? [y/N]", "现在就看吗？[y/N]"));
  if (yes) await demo(run);
  return yes ? 0 : 1;
}
