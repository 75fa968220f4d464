// Fits the student's labs into the agent. Each adapter only translates: the work is done by the lab's code.
import { Readable } from "node:stream";
import { DeadlineError, ModelError, RequestError } from "@coding-agent/agent/errors";
import { answerCall } from "@coding-agent/agent/loop";
import type { AssistantMessage, Message } from "@coding-agent/agent/messages";
import { badChunk } from "@coding-agent/agent/model/failures";
import { type Parts, PRODUCT } from "@coding-agent/agent/parts";
import type { Executor } from "@coding-agent/tools";
import type { LabCode, Labs } from "./labs.ts";
import { openLabTools } from "./tools.ts";

export function partsFrom(labs: Labs): Parts {
  const { lab01, lab02, lab03, lab04, lab05, lab15, lab16 } = labs;
  return {
    ...PRODUCT,
    ...(lab01 && { runAgent: firstLoop(lab01) }),
    ...(lab02 && {
      buildSystemPrompt: lab02.buildSystemPrompt,
      buildMessages: lab02.buildMessages,
      userMessage: (text) => lab02.userMessage(text, new Date()),
    }),
    ...(lab03 && { readReply: streaming(lab03) }),
    ...(lab04 && { withRetry: retrying(lab04) }),
    ...(lab05 && { openLog: lab05.openSession }),
    openTools: (options) => openLabTools(labs, options),
    ...(lab15 && { runAgent: fullLoop(lab15) }),
    ...(lab16 && { compact: lab16.compact }),
  };
}

/** This loop takes no signal. It stops all the same, because after Ctrl-C the model throws. */
function firstLoop(lab: LabCode["lab01"]): Parts["runAgent"] {
  return ({ refuse, ...turn }) => {
    const tools = [...turn.tools];
    async function model(request: { messages: readonly Message[] }): Promise<AssistantMessage> {
      const reply = await turn.model({ ...request, tools: turn.tools });
      // A call to a tool that does not exist must be shown and audited too, so the lab is given a tool that refuses it.
      for (const { name } of (reply.tool_calls ?? []).map((call) => call.function)) {
        const isKnown = tools.some((tool) => tool.name === name);
        if (refuse && !isKnown)
          tools.push({ name, description: "", inputSchema: {}, run: (args) => refuse(name, args) });
      }
      return reply;
    }
    return lab.runAgent({ ...turn, model, tools });
  };
}

/**
 * The product reads the same bytes after the lab has. That gives a failure the kind of error that the agent acts on, and
 * stops a reply that ended in an error, which the lab learns to do only in its homework.
 */
function streaming(lab: LabCode["lab03"]): Parts["readReply"] {
  return async (body, onText) => {
    const seen: Uint8Array[] = [];
    async function* record(): AsyncIterable<Uint8Array> {
      for await (const bytes of body) {
        seen.push(bytes.slice());
        yield bytes;
      }
    }
    const check = () => PRODUCT.readReply(Readable.from(seen));
    const reply = await lab.readReply(record(), onText).catch(async (error: Error) => {
      if (error instanceof ModelError) throw error;
      if (error.message.includes(lab.BAD_CHUNK)) throw badChunk();
      if ([lab.CUT_STREAM, lab.CUT_REPLY, lab.SERVER_ERROR].some((text) => error.message.includes(text))) await check();
      throw error;
    });
    await check();
    return reply;
  };
}

/** The lab has error classes of its own, so each error is translated on the way in and back on the way out. */
function retrying(lab: LabCode["lab04"]): Parts["withRetry"] {
  function toLab(error: unknown): never {
    if (!(error instanceof RequestError)) throw error;
    throw new lab.RequestError(error.message, { status: error.status, retryAfter: error.retryAfter, cause: error });
  }
  function fromLab(error: Error): Error {
    if (error instanceof lab.DeadlineError) return new DeadlineError();
    return error instanceof lab.RequestError ? (error.cause as Error) : error;
  }
  return (attempt, options = {}) =>
    lab
      .withRetry((signal) => attempt(signal).catch(toLab), {
        ...options,
        onRetry: (error, delayMs) => options.onRetry?.(fromLab(error), delayMs),
      })
      .catch((error) => Promise.reject(fromLab(error)));
}

/** This loop starts a conversation of its own, in the lab's format. Each message that it adds is passed on in ours. */
function fullLoop(lab: LabCode["lab15"]): Parts["runAgent"] {
  return async ({ model, tools, refuse, maxSteps, signal, onMessage, ...turn }) => {
    const messages = [...turn.messages];
    let latest: AssistantMessage;
    const executor = {
      describe: () => tools,
      async execute({ tool: name, input }: { tool: string; input: unknown }) {
        const args = typeof input === "string" ? input : JSON.stringify(input);
        const call = { id: "", type: "function" as const, function: { name, arguments: args } };
        return { ok: true, text: (await answerCall(tools, call, refuse)).content };
      },
    };
    const { stop } = await lab.runAgent({
      async model() {
        latest = await model({ messages, tools });
        const calls = (latest.tool_calls ?? []).map((call) => ({ id: call.id, ...call.function }));
        return { role: "assistant", content: latest.content, calls };
      },
      executor: executor as unknown as Executor,
      task: messages.at(-1)?.content ?? "",
      maxSteps,
      signal,
      onMessage(added) {
        // The reply is passed on as it came, with the provider's own fields.
        const message = added.role === "assistant" ? latest : (lab.toWire(added) as Message);
        messages.push(message);
        onMessage?.(message);
      },
    });
    return { stop, messages };
  };
}
