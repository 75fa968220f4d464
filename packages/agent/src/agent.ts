// Joins the parts into an agent. It prints nothing itself: a `View` is told what happens.
import { randomUUID } from "node:crypto";
import { estimateTokens, summaryRequest, tooLarge } from "./compaction.ts";
import { ModelError } from "./errors.ts";
import type { Stop } from "./loop.ts";
import { type AssistantMessage, closeOpenCalls, type Message } from "./messages.ts";
import { type ModelRequest, quoteServer, send } from "./model/client.ts";
import type { ModelSettings } from "./model/settings.ts";
import type { Parts } from "./parts.ts";
import { readInstructions } from "./prompt.ts";
import type { Session } from "./session.ts";
import type { Tools } from "./tools.ts";
import type { View } from "./view.ts";

export interface AgentOptions {
  parts: Parts;
  model: ModelSettings;
  session: Session;
  tools: Tools;
  view: View;
  /** The most times that the model is asked in one turn. */
  maxSteps?: number;
}

export interface Agent {
  prompt: string;
  /** Works until the model answers. With no text, it goes on from where the conversation stopped. */
  turn(text: string | undefined, signal: AbortSignal): Promise<Stop>;
}

export async function createAgent(options: AgentOptions): Promise<Agent> {
  const { parts, model, session, tools, view, maxSteps = 50 } = options;
  session.load(parts.openLog, model.key);
  const instructions = await readInstructions(tools.executor, view);
  const prompt = [parts.systemPrompt(tools.specs, instructions), tools.prompt].filter(Boolean).join("\n\n");
  const specs = tools.specs.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  const budget = model.contextTokens - estimateTokens([prompt, specs]);

  /** One whole reply, after as many attempts as it takes. */
  function complete(request: ModelRequest, signal: AbortSignal, onText = (_: string) => {}): Promise<AssistantMessage> {
    async function attempt(signal: AbortSignal): Promise<AssistantMessage> {
      const response = await send(model, request, signal);
      const { message, usage } = await parts.readReply(response, onText).catch((error) => {
        throw withoutKey(error, model.key);
      });
      const total = session.state.usage;
      total.requests++;
      total.input += usage?.prompt_tokens ?? estimateTokens(request);
      total.output += usage?.completion_tokens ?? estimateTokens(message);
      total.estimated ||= usage?.prompt_tokens === undefined;
      session.save();
      return usable(message);
    }
    return parts.withRetry(attempt, { signal, onRetry: (error, delayMs) => view.retry?.(error, delayMs) });
  }

  async function ask(signal: AbortSignal): Promise<AssistantMessage> {
    signal.throwIfAborted();
    const before = closeOpenCalls(session.messages);
    const summarize = async (old: Message[]) =>
      (await complete({ messages: summaryRequest(old, budget), tools: [] }, signal)).content;
    const after = await parts.compact(before, { budget, summarize });
    if (after !== before) {
      session.replace(after);
      view.compacted?.(estimateTokens(before), estimateTokens(after));
    }
    return complete({ messages: parts.requestMessages(prompt, [...after]), tools: specs }, signal, view.text);
  }

  async function run(name: string, args: string, signal: AbortSignal): Promise<string> {
    if (signal.aborted) return "ABORTED: The user stopped the turn, so this call was not run.";
    view.call?.(name, args);
    const result = await tools.call(name, args, { signal, approve: view.approve });
    if (result.changeId) {
      session.state.changes.push(result.changeId);
      session.save();
    }
    view.result?.(result);
    return result.text;
  }

  async function turn(text: string | undefined, signal: AbortSignal): Promise<Stop> {
    if (text !== undefined) {
      const message = parts.userMessage(text);
      // Refused before it is logged, or every later turn would fail on it too.
      if (estimateTokens(message) > budget / 2) throw tooLarge();
      session.add(message);
    }
    try {
      return await parts.runLoop({
        messages: closeOpenCalls(session.messages),
        tools: specs,
        ask: () => ask(signal),
        run: (name, args) => run(name, args, signal),
        add: (message) => session.add(message),
        maxSteps,
        signal,
      });
    } catch (error) {
      if (signal.aborted) return "aborted";
      throw error;
    }
  }

  return { prompt, turn };
}

/** A reply is sent back with every later request, so it must be one that the provider will accept. */
function usable(message: AssistantMessage): AssistantMessage {
  for (const call of message.tool_calls ?? []) {
    call.id ||= `call_${randomUUID()}`;
    call.function.arguments ||= "{}";
  }
  if (message.content.trim() || message.tool_calls?.length) return message;
  throw new ModelError("The model's reply is empty.", "模型的回复是空的。", { temporary: true });
}

function withoutKey(error: unknown, key: string | undefined): unknown {
  if (!(error instanceof ModelError)) return error;
  return new ModelError(quoteServer(error.text.en, key), quoteServer(error.text.zh, key), error);
}
