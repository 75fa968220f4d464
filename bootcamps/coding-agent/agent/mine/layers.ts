// Labs 07 and 14. They are not tools: every call passes through them on its way to one.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseJson } from "@coding-agent/agent/messages";
import type { Call, CallResult, Tools } from "@coding-agent/agent/tools";
import { type ApprovalRequest, type Approver, type Decision, ToolError } from "@coding-agent/tools";
import type { LabCode } from "./labs.ts";

export const LAB_14_LOG = "lab-14-audit.jsonl";

function refusal(lab: string, { code, message }: { code: string; message: string }, hint?: string): CallResult {
  return { text: `${code}: ${message}${hint ? `\nHint: ${hint}` : ""}`, code, labs: [lab] };
}

export function throughRegistry(lab: LabCode["lab07"], tools: Tools): Tools {
  const registry = new lab.Registry(Object.fromEntries(tools.specs.map(({ name }) => [name, "allow"])));
  // The registry passes on only the input. The agent makes one call at a time, so its options can wait here.
  let current: Parameters<Call>[2];
  for (const spec of tools.specs) {
    const call = (input: unknown) =>
      tools.call(spec.name, typeof input === "string" ? input : JSON.stringify(input), current);
    registry.register({ ...spec, call: async (input) => ({ ok: true, result: await call(input) }) });
  }
  return {
    ...tools,
    specs: registry.describe(),
    async call(tool, args, options) {
      current = options;
      const outcome = await registry.dispatch({ tool, input: parseJson(args) ?? args });
      return outcome.ok ? (outcome.result as CallResult) : refusal("07", outcome.error, outcome.error.hint);
    },
  };
}

/**
 * The lab calls `prepare`, asks the user, and then calls `run`. The executor does all three in one call. So `prepare`
 * starts the executor's call and pauses it at its question, and `run` resumes it with the user's answer.
 */
export function throughAudit(lab: LabCode["lab14"], tools: Tools, stateDir: string): Tools {
  mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  const logFile = join(stateDir, LAB_14_LOG);
  const call: Call = async (name, args, { signal, approve }) => {
    const mode = tools.executor.describe().find((tool) => tool.name === name)?.mode ?? "allow";
    const [asked, released] = [deferred<ApprovalRequest>(), deferred<Decision>()];
    let question: ApprovalRequest | undefined;
    let decision: Decision = { approved: false };
    let running: Promise<CallResult> | undefined;
    const hold: Approver = (request) => {
      if (question) return approve(request);
      asked.resolve((question = request));
      return released.promise;
    };

    const tool = {
      async prepare() {
        if (mode === "ask")
          await Promise.race([asked.promise, (running = tools.call(name, args, { signal, approve: hold }))]);
        return { preview: question?.preview ?? name, run };
      },
    };
    async function run(): Promise<string> {
      released.resolve(decision);
      const { text, code } = await (running ??= tools.call(name, args, { signal, approve }));
      if (code) throw new ToolError(code, text);
      return text;
    }
    async function askPerson(preview: string): Promise<boolean> {
      // The policy may ask about only some requests of this tool.
      if (!question) return true;
      const answer = await approve({ ...question, preview });
      decision = typeof answer === "boolean" ? { approved: answer } : answer;
      return decision.approved;
    }

    const request = JSON.stringify({ tool: name, input: parseJson(args) ?? args });
    const setup = { tools: new Map([[name, tool]]), policy: { [name]: mode }, approve: askPerson, logFile };
    const outcome = await lab.execute(request, setup);
    released.resolve({ ...decision, approved: false });
    const result = await running;
    if (outcome.ok || (result && outcome.error.code !== "APPROVAL_DENIED")) return result as CallResult;
    return refusal("14", outcome.error, decision.hint);
  };
  return { ...tools, call };
}

function deferred<T>(): { promise: Promise<T>; resolve(value: T): void } {
  let resolve = (_: T) => {};
  const promise = new Promise<T>((settle) => (resolve = settle));
  return { promise, resolve };
}
