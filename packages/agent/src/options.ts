// The command line.
import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { AgentError, type Language, type Text } from "./errors.ts";

export const HELP: Text = {
  en: `pnpm agent [options] ["task"]   do the task; with none, talk
pnpm agent eval [task id…]      score the agent on small tasks with hidden checks

  --root DIR      the project (default: this folder)
  --policy FILE   what the tools may do (default: read freely, ask before a change)
  --mcp FILE      start the MCP servers that FILE names; their tools ask first
  --may-send TOOL let TOOL send data out unasked, even after untrusted text
  --resume        go on with the project's last session
  --undo          revert the last session that changed files
  --demo          a scripted run, with no model
  --mine          build the agent from your own labs, and work on a copy
  --show NN       with --mine: a scripted scene with lab NN at work
  --unsandboxed   with eval: let the checks run a model's code with no sandbox
  --lang en|zh    the language (default: the system's)

The model is set by AGENT_MODEL_URL, AGENT_MODEL and AGENT_MODEL_KEY. See docs/agent.md.`,
  zh: `pnpm agent [选项] ["任务"]      完成任务；不给任务则进入对话
pnpm agent eval [任务 id…]      用带隐藏检查的小任务给 Agent 打分

  --root DIR      项目目录（默认是当前目录）
  --policy FILE   工具的权限策略（默认可随意读取，改动前先询问）
  --mcp FILE      启动 FILE 里列出的 MCP 服务器；调用它们的工具前会先询问
  --may-send TOOL 即使读过不可信文本，也允许 TOOL 不经询问向外发送数据
  --resume        继续这个项目的上一次会话
  --undo          撤销最近一次改过文件的会话
  --demo          按脚本演示一遍，不需要模型
  --mine          用你自己的实验代码组装 Agent，在副本上工作
  --show NN       配合 --mine：按脚本演示第 NN 课的部件
  --unsandboxed   配合 eval：允许在没有沙箱时运行模型写的代码
  --lang en|zh    界面语言（默认跟随系统）

模型由 AGENT_MODEL_URL、AGENT_MODEL 和 AGENT_MODEL_KEY 指定，见 docs/agent.zh-CN.md。`,
};

const text = { type: "string" } as const;
const flag = { type: "boolean" } as const;
const OPTIONS = {
  root: text,
  policy: text,
  mcp: text,
  "may-send": { ...text, multiple: true },
  show: text,
  lang: text,
  resume: flag,
  undo: flag,
  demo: flag,
  mine: flag,
  unsandboxed: flag,
  help: { ...flag, short: "h" },
} as const;

export type Options = Partial<Record<"resume" | "undo" | "demo" | "mine" | "unsandboxed" | "help", boolean>> & {
  /** Real and absolute. */
  root: string;
  policy?: string;
  mcp?: string;
  "may-send"?: string[];
  show?: string;
  words: string[];
};

/** The language is read before the other options, so that a mistake in them is reported in that language. */
export function languageOf(args: string[], env: NodeJS.ProcessEnv): Language {
  const { lang } = parseArgs({ args, options: OPTIONS, strict: false }).values;
  const locale = lang || env.LC_ALL || env.LC_MESSAGES || env.LANG || Intl.DateTimeFormat().resolvedOptions().locale;
  return /^zh/i.test(String(locale)) ? "zh" : "en";
}

export function readOptions(args: string[], env: NodeJS.ProcessEnv): Options {
  const { values, positionals } = parse(args);
  // pnpm runs a script in the repository's folder, and keeps the user's in INIT_CWD.
  const typed = (path: string) => resolve(env.INIT_CWD ?? ".", path);
  const root = typed(values.root ?? ".");
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    throw new AgentError(`${root} is not a folder.`, `${root} 不是一个目录。`);
  }
  const [policy, mcp] = [values.policy, values.mcp].map((path) => (path === undefined ? undefined : typed(path)));
  const words = positionals.filter((word) => word.trim());
  return { ...values, root: realpathSync.native(root), policy, mcp, words };
}

function parse(args: string[]) {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    const [cause] = (error as Error).message.split(/\.\s/);
    throw new AgentError(`${cause}. See pnpm agent --help`, `命令行有误：${cause}。用法见 pnpm agent --help`);
  }
}
