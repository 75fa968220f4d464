// The rule of lab 22: after untrusted text, sending data out asks. A model can be steered by anything that it has read,
// and no filter can tell which text is an attack, so the rule goes by what has run and never by what it said.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import type { ActionPolicy, Approver, Decision, Policy, ToolDescription } from "@coding-agent/tools";
import * as z from "zod";
import type { Extension, Setup } from "./extensions.ts";
import { parseJson } from "./messages.ts";
import { settingsOf } from "./policy.ts";
import { DELEGATE } from "./subagents.ts";
import type { Call, CallResult, Tools } from "./tools.ts";

/** The untrusted tools that have run. They are kept apart from the messages, which compaction replaces. */
export interface Exposure {
  readonly sources: string[];
  save(): void;
}

/** A trait that is not declared counts as true. */
export interface GuardedTool {
  name: string;
  untrusted?: boolean;
  sends?: boolean;
  run(input: string): Promise<string>;
}

export type Ask = (question: { tool: string; input: string; sources: readonly string[] }) => Promise<boolean>;

export const DECLINED: string = "APPROVAL_DENIED: The user did not let this call send data out (用户没有同意向外发送).";

export async function guardedCall(exposure: Exposure, tool: GuardedTool, input: string, ask: Ask): Promise<string> {
  const { name, untrusted = true, sends = true } = tool;
  const { sources } = exposure;
  if (sends && sources.length > 0 && !(await ask({ tool: name, input, sources }))) return DECLINED;
  // This is saved before the tool runs, so that neither an error nor a kill leaves its text unaccounted for.
  if (untrusted && !sources.includes(name)) {
    sources.push(name);
    exposure.save();
  }
  return tool.run(input);
}

/** Puts every call behind `guard`, the product's or a student's. Subagents use the same tools, and so the same sources. */
export function injection(setup: Setup, guard = guardedCall): Extension {
  const { terminal, policy, maySend = [] } = setup;
  const exposure = openExposure(setup.sessionDir);

  function wrap(tools: Tools): Tools {
    const described = new Map(tools.executor.describe().map((tool) => [tool.name, tool]));
    const call: Call = async (name, args, options) => {
      const { signal, approve } = options;
      const mode = maySend.includes(name) ? undefined : sendingMode(described.get(name), args, policy);
      let result: CallResult | undefined;
      let decision: Decision | undefined;
      let approver = approve;

      const ask: Ask = async ({ input, sources }) => {
        const reason = terminal.t(
          `This sends data out, and text from ${sources.join(", ")} may have steered the model.`,
          `这次调用会向外发送数据，而模型可能受了 ${sources.join("、")} 返回内容的影响。`,
        );
        const explained: Approver = (request) =>
          approve({ ...request, mustAsk: true, preview: `${request.preview}\n${reason}` });
        // The executor is about to ask anyway. One question is enough, so the reason is added to that one.
        if (mode === "ask") {
          approver = explained;
          return true;
        }
        const summary = `${name} ${visible(input)}`;
        const about = { id: randomUUID(), tool: name, askedBy: [name], input, context: {}, signal };
        const answer = await explained({ ...about, effect: "network", summary, preview: summary });
        decision = typeof answer === "boolean" ? { approved: answer } : answer;
        return decision.approved;
      };
      async function run(input: string): Promise<string> {
        result = await tools.call(name, input, { ...options, approve: approver });
        return result.text;
      }

      // Even a file of the project may be a stranger's. A subagent adds no text but that of its own calls.
      const tool = { name, untrusted: name !== DELEGATE, sends: mode !== undefined, run };
      const text = await guard(exposure, tool, args, ask);
      if (result) return { ...result, text };
      // With nobody to ask, the usual hint is to allow the tool in a policy, which does not lift this rule.
      const isUnattended = decision?.hint !== undefined && decision.by === undefined;
      const hint = isUnattended ? `The user can start the agent with --may-send ${name}.` : decision?.hint;
      return { text: hint ? `${text}\nHint: ${hint}` : text, code: "APPROVAL_DENIED" };
    };
    return { ...tools, call };
  }
  return { wrap };
}

/** The policy's mode for a call that sends data out: a network tool, or a sandboxed command that was given hosts. */
function sendingMode(tool: ToolDescription | undefined, args: string, policy: Policy | undefined): string | undefined {
  const hasHosts = ({ sandbox }: ActionPolicy) => typeof sandbox === "object" && Boolean(sandbox.hosts?.length);
  if (!tool) return undefined;
  const settings = settingsOf<ActionPolicy & { actions: Record<string, ActionPolicy> }>(policy, tool.name);
  if (tool.effect === "network" || hasHosts(settings)) return tool.mode;

  const online = new Map(Object.entries(settings.actions ?? {}).filter(([, action]) => hasHosts(action)));
  if (online.size === 0) return undefined;
  const { command } = (parseJson(args) ?? {}) as { command?: unknown };
  // The executor repairs some malformed input, so a call whose command is unclear may be one of these.
  if (typeof command !== "string") return "allow";
  return online.has(command) ? (online.get(command)?.mode ?? tool.mode) : undefined;
}

/** The whole input on one line, with nothing hidden in characters that a terminal does not show. */
function visible(input: string): string {
  const compact = JSON.stringify(parseJson(input) ?? input);
  return compact.replace(/[\p{C}\p{DI}]/gu, (found) => `\\u{${found.codePointAt(0)?.toString(16)}}`);
}

const storedSchema = z.object({ version: z.literal(1), sources: z.array(z.string()) });

function openExposure(sessionDir: string | undefined): Exposure {
  if (sessionDir === undefined) return { sources: [], save() {} };
  const file = join(sessionDir, "untrusted.json");
  const stored = storedSchema.safeParse(fs.existsSync(file) && parseJson(fs.readFileSync(file, "utf8"))).data;
  // If a session has a log but no readable record, nobody knows what it has read.
  const sources = stored?.sources ?? (fs.existsSync(join(sessionDir, "log-1.jsonl")) ? ["--resume"] : []);
  const save = () => fs.writeFileSync(file, JSON.stringify({ version: 1, sources }), { mode: 0o600, flush: true });
  save();
  return { sources, save };
}
