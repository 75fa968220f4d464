// The student's labs: which of them pass, their code, and the table that shows whose each part is.
import { pathToFileURL } from "node:url";
import { AgentError, textOf } from "@coding-agent/agent/errors";
import type { Terminal } from "@coding-agent/agent/terminal";

/** These import only types, so that the compiler checks each adapter against its lab. `load` imports the code. */
export interface LabCode {
  lab01: typeof import("../../labs/01-first-agent/starter/src/index.ts");
  lab02: typeof import("../../labs/02-system-prompt/starter/src/index.ts");
  lab03: typeof import("../../labs/03-streaming/starter/src/index.ts");
  lab04: typeof import("../../labs/04-retry-and-cancel/starter/src/index.ts");
  lab05: typeof import("../../labs/05-session-log/starter/src/index.ts");
  lab06: typeof import("../../labs/06-tool-contract/starter/src/index.ts");
  lab07: typeof import("../../labs/07-tool-registry/starter/src/index.ts");
  lab08: typeof import("../../labs/08-safe-file-tools/starter/src/index.ts");
  lab09: typeof import("../../labs/09-code-search/starter/src/index.ts");
  lab10: typeof import("../../labs/10-context-budget/starter/src/index.ts");
  lab11: typeof import("../../labs/11-safe-writes/starter/src/index.ts");
  lab12: typeof import("../../labs/12-command-runner/starter/src/index.ts");
  lab13: typeof import("../../labs/13-http-egress/starter/src/index.ts");
  lab14: typeof import("../../labs/14-approval-audit/starter/src/index.ts");
  lab15: typeof import("../../labs/15-agent-loop/starter/src/index.ts");
  lab16: typeof import("../../labs/16-compaction/starter/src/index.ts");
  lab17: typeof import("../../labs/17-evaluation/starter/src/index.ts");
  lab18: typeof import("../../labs/18-exact-edits/starter/src/index.ts");
  lab19: typeof import("../../labs/19-mcp-client/starter/src/index.ts");
  lab20: typeof import("../../labs/20-subagents/starter/src/index.ts");
  lab21: typeof import("../../labs/21-skills/starter/src/index.ts");
  lab22: typeof import("../../labs/22-prompt-injection/starter/src/index.ts");
}

/** The code of the labs that pass. */
export type Labs = Partial<LabCode>;

export interface LabStanding {
  /** Such as "08". */
  number: string;
  passes: boolean;
  /** The starter's index.ts. */
  entry: string;
}

export const PART_NAMES: Record<string, [en: string, zh: string]> = {
  "01": ["list_folder, and the loop until 15 passes", "list_folder；15 通过之前还有主循环"],
  "02": ["the system prompt", "系统提示词"],
  "03": ["reading the stream", "读取响应流"],
  "04": ["retry and cancel", "重试与取消"],
  "05": ["the session log", "会话日志"],
  "06": ["read_note, made with defineTool", "用 defineTool 写的 read_note"],
  "07": ["the tool registry", "工具注册表"],
  "08": ["read_file and list_files", "read_file 和 list_files"],
  "09": ["search_files", "search_files"],
  "10": ["find_evidence, within a budget", "按预算取证的 find_evidence"],
  "11": ["write_file", "write_file"],
  "12": ["run_command", "run_command"],
  "13": ["http_get", "http_get"],
  "14": ["approval and audit", "确认与审计"],
  "15": ["the loop", "主循环"],
  "16": ["compaction", "对话压缩"],
  "17": ["the harness of eval", "eval 的评测程序"],
  "18": ["edit_file", "edit_file"],
  "19": ["the MCP client", "MCP 客户端"],
  "20": ["delegate, which starts a subagent", "启动子 Agent 的 delegate"],
  "21": ["skills", "技能"],
  "22": ["the rule against prompt injection", "防提示词注入的规则"],
};

/** The supplied functions that the agent calls, each with the student's function that it calls once, if there is one. */
const CREDIT: Record<string, Record<string, string>> = {
  "08": { readFile: "resolveWorkspacePath", listFiles: "resolveWorkspacePath" },
  "09": { searchCode: "runRipgrep" },
  "10": { gatherEvidence: "" },
  "12": { runCommand: "runBounded" },
};

export interface LoadedLabs {
  labs: Labs;
  /** Says how often each of the student's functions has been called. */
  showUse(): void;
}

/** Loads the labs that pass. */
export async function loadLabs(standings: LabStanding[], terminal: Terminal): Promise<LoadedLabs> {
  const labs: Record<string, object> = {};
  const calls = new Map<string, Map<string, number>>();
  for (const lab of standings.filter(({ number, passes }) => passes && number in PART_NAMES)) {
    const counts = new Map<string, number>();
    calls.set(lab.number, counts);
    labs[`lab${lab.number}`] = counted(await load(lab), counts, CREDIT[lab.number]);
  }

  function showUse(): void {
    const used = [...calls].filter(([, counts]) => counts.size > 0);
    if (used.length > 0) terminal.say("Your code that ran:", "运行过的你的代码：", "bold");
    for (const [number, counts] of used) {
      terminal.line(`  ${number} ${[...counts].map(([name, count]) => `${name} ×${count}`).join(", ")}`, "green");
    }
  }
  return { labs, showUse };
}

/** Prints whose each part is: the student's or the product's. */
export function showParts(labs: Labs, terminal: Terminal): void {
  const rows = Object.entries(PART_NAMES)
    .sort()
    .map(([number, [en, zh]]) => {
      const from = `lab${number}` in labs ? terminal.t("✓ yours", "✓ 你的") : terminal.t("product", "产品");
      return [number, terminal.t(en, zh), from];
    });
  terminal.table([[terminal.t("Lab", "实验"), terminal.t("Part", "部件"), terminal.t("From", "来源")], ...rows]);
  terminal.line();
}

async function load({ number, entry }: LabStanding): Promise<object> {
  try {
    return await import(pathToFileURL(entry).href);
  } catch (error) {
    const { en } = textOf(error);
    throw new AgentError(`Lab ${number} cannot be loaded: ${en}`, `无法加载实验 ${number}：${en}`);
  }
}

/** The module's exports, with each function and class counting its uses. */
function counted(module: object, counts: Map<string, number>, credit: Record<string, string> = {}): object {
  const entries = Object.entries(module).map(([name, value]) => {
    if (typeof value !== "function" || credit[name] === "" || name.endsWith("Error")) return [name, value];
    const shown = credit[name] ?? name;
    const count = () => counts.set(shown, (counts.get(shown) ?? 0) + 1);
    const traps: ProxyHandler<typeof value> = {
      apply: (...call) => count() && Reflect.apply(...call),
      construct: (target, args) => count() && Reflect.construct(target, args),
    };
    return [name, new Proxy(value, traps)];
  });
  return Object.fromEntries(entries);
}
