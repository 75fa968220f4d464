// Fits the student's labs into the agent. Each adapter only translates: the work is done by the lab's code.
import { isDeepStrictEqual } from "node:util";
import { ModelError } from "@coding-agent/agent/errors";
import type { AssistantMessage, Message } from "@coding-agent/agent/messages";
import { MAX_ATTEMPTS } from "@coding-agent/agent/model/retry";
import { brokenStream, cutReply, cutStream } from "@coding-agent/agent/model/stream";
import { type Parts, PRODUCT } from "@coding-agent/agent/parts";
import { GUIDANCE } from "@coding-agent/agent/prompt";
import type { ToolSpec } from "@coding-agent/agent/tools";
import type { Executor } from "@coding-agent/tools";
import type { LabCode, Labs } from "./labs.ts";
import { openLabTools } from "./tools.ts";

export function partsFrom(labs: Labs): Parts {
  const { lab01, lab02, lab03, lab04, lab05, lab15, lab16 } = labs;
  return {
    ...PRODUCT,
    ...(lab01 && { runLoop: firstLoop(lab01) }),
    ...(lab02 && prompting(lab02)),
    ...(lab03 && { readReply: streaming(lab03) }),
    ...(lab04 && { withRetry: retrying(lab04) }),
    ...(lab05 && { openLog: lab05.openSession }),
    openTools: (options) => openLabTools(labs, options),
    ...(lab15 && { runLoop: fullLoop(lab15) }),
    ...(lab16 && { compact: compacting(lab16) }),
  };
}

/** This loop knows no signal. It stops all the same, because after Ctrl-C `ask` throws. */
function firstLoop(lab: LabCode["lab01"]): Parts["runLoop"] {
  return async ({ messages, tools, ask, run, add, maxSteps }) => {
    const runnable = (tool: ToolSpec) => ({ ...tool, run: (args: string) => run(tool.name, args) });
    const known = tools.map(runnable);
    async function model(): Promise<AssistantMessage> {
      const reply = await ask();
      // A call to a tool that does not exist must be shown and refused like any other, so it is passed on too.
      for (const { name } of (reply.tool_calls ?? []).map((call) => call.function)) {
        if (!known.some((tool) => tool.name === name)) known.push(runnable({ name, description: "", inputSchema: {} }));
      }
      return reply;
    }
    return (await lab.runAgent({ model, tools: known, messages, maxSteps, onMessage: add })).stop;
  };
}

function prompting(lab: LabCode["lab02"]): Partial<Parts> {
  return {
    systemPrompt: (tools, instructions) =>
      lab.buildSystemPrompt({
        tools: tools.map(({ name }) => ({ name, guidance: GUIDANCE[name] })),
        instructions,
        maxInstructionBytes: 12_000,
      }),
    userMessage: (text) => lab.userMessage(text, new Date()),
    requestMessages: lab.buildMessages,
  };
}

function streaming(lab: LabCode["lab03"]): Parts["readReply"] {
  return ({ body }, onText) =>
    lab.readReply(body as AsyncIterable<Uint8Array>, onText).catch((error: Error) => {
      // The retry part must be told which failures may pass. "terminated" is fetch's word for a lost connection.
      if (error.message.includes(lab.CUT_STREAM) || error.message === "terminated") throw cutStream();
      if (error.message.includes(lab.CUT_REPLY)) throw cutReply("length or content_filter");
      throw [lab.BAD_CHUNK, lab.SERVER_ERROR].some((text) => error.message.includes(text))
        ? brokenStream(error.message)
        : error;
    });
}

function retrying(lab: LabCode["lab04"]): Parts["withRetry"] {
  const original = (error: unknown) => (error instanceof lab.RequestError ? error.cause : error);
  function translated(error: unknown): unknown {
    // The lab judges by the status. What that cannot show, such as a 429 for an empty account, stays final.
    if (!(error instanceof ModelError) || (!error.temporary && [undefined, 429].includes(error.status))) return error;
    return new lab.RequestError(error.message, { status: error.status, retryAfter: error.retryAfter, cause: error });
  }
  return (attempt, { signal, onRetry }) =>
    lab
      .withRetry((signal) => attempt(signal).catch((error) => Promise.reject(translated(error))), {
        signal,
        maxAttempts: MAX_ATTEMPTS,
        onRetry: (error, delayMs) => onRetry(original(error), delayMs),
      })
      .catch((error) => Promise.reject(original(error)));
}

/** This loop starts a conversation of its own. What it adds goes into the session, which is what the model is sent. */
function fullLoop(lab: LabCode["lab15"]): Parts["runLoop"] {
  return async ({ messages, tools, ask, run, add, maxSteps, signal }) => {
    let latest: AssistantMessage;
    const executor = {
      describe: () => tools,
      execute: async ({ tool, input }: { tool: string; input: unknown }) => ({
        ok: true,
        text: await run(tool, typeof input === "string" ? input : JSON.stringify(input)),
      }),
    };
    const { stop } = await lab.runAgent({
      async model() {
        latest = await ask();
        const calls = (latest.tool_calls ?? []).map((call) => ({ id: call.id, ...call.function }));
        return { role: "assistant", content: latest.content, calls };
      },
      executor: executor as unknown as Executor,
      task: messages.at(-1)?.content ?? "",
      maxSteps,
      signal,
      // The reply is logged as it came, with the provider's own fields.
      onMessage: (message) => add(message.role === "assistant" ? latest : (lab.toWire(message) as Message)),
    });
    return stop;
  };
}

function compacting(lab: LabCode["lab16"]): Parts["compact"] {
  return async (messages, options) => {
    const compacted = await lab.compact(messages, options);
    // The agent starts a new log whenever it gets another array.
    return isDeepStrictEqual(compacted, messages) ? messages : compacted;
  };
}
