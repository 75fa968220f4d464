// What the agent has beyond the built-in tools. An extension adds tools, adds to the prompt, or watches every call.
import type { Policy, ToolDefinition } from "@coding-agent/tools";
import { injection } from "./injection.ts";
import { mcpServers } from "./mcp/extension.ts";
import type { Parts } from "./parts.ts";
import { readPolicy } from "./policy.ts";
import { skills } from "./skill-tool.ts";
import { subagents } from "./subagents.ts";
import type { Terminal } from "./terminal.ts";
import type { Tools } from "./tools.ts";

/** What the run gives its extensions. */
export interface Run {
  terminal: Terminal;
  /** A folder for what must outlast --resume. An evaluation has none. */
  sessionDir?: string;
  /** The user's own folder, also while the agent works on a copy. A scene or an evaluation has none. */
  project?: string;
  /** The file that the user named with --mcp. */
  serverFile?: string;
  /** The tools that the user exempted from the rule in injection.ts, with --may-send. */
  maySend?: string[];
}

export interface Setup extends Run {
  /** The project, or its copy under --mine. */
  root: string;
  stateDir?: string;
  /** Undefined if the user gave none. */
  policy?: Policy;
}

export interface Extension {
  /** They run in the executor, with approval and audit. One that the policy does not name gets its `defaultPolicy`. */
  tools?: ToolDefinition[];
  /** Goes at the end of the system prompt. */
  prompt?: string;
  /** Gives the tools that the agent and its subagents really use. */
  wrap?(tools: Tools): Tools;
  close?(): Promise<void>;
}

/** By name, so that a student's lab can take the place of one. */
export type Extensions = Record<string, (setup: Setup) => Extension | Promise<Extension>>;

/** `injection` is last, so that its wrapper is the outermost and sees every call. */
export const EXTENSIONS: Extensions = { mcp: mcpServers, skills, subagents: () => subagents(), injection };

/** The same parts, whose `openTools` also opens the extensions. */
export function extend(parts: Parts, extensions: Extensions, run: Run): Parts {
  const openTools: Parts["openTools"] = async (options) => {
    const setup = { ...run, root: options.root, stateDir: options.stateDir, policy: await readPolicy(options) };
    const opened: Extension[] = [];
    const closeAll = async () => void (await Promise.all(opened.map((extension) => extension.close?.())));
    try {
      for (const open of Object.values(extensions)) opened.push(await open(setup));
      const base = await parts.openTools({ ...options, tools: opened.flatMap(({ tools = [] }) => tools) });
      const prompt = opened.flatMap(({ prompt }) => prompt || []).join("\n\n");
      const tools: Tools = { ...base, prompt, close: () => base.close().finally(closeAll) };
      return opened.reduce((inner, { wrap }) => wrap?.(inner) ?? inner, tools);
    } catch (error) {
      await closeAll();
      throw error;
    }
  };
  return { ...parts, openTools };
}
