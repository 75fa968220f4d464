// Gets one reply that the agent can use. Three kinds of failure are handled here, each by its own function:
// `ask` compacts after an overflow, `complete` simplifies a history that was refused, and `persist` tries again.
import { randomUUID } from "node:crypto";
import { estimateTokens, fitConversation, SUMMARY_ROOM, sizeOf, summaryRequest } from "../compaction.ts";
import { CutOffError, ModelError, OverflowError, RequestError, type Text } from "../errors.ts";
import { type AssistantMessage, closeOpenCalls, type Message } from "../messages.ts";
import type { Parts } from "../parts.ts";
import type { Session } from "../session.ts";
import { MIN_SECRET_LENGTH } from "../session-log.ts";
import type { ToolSpec } from "../tools.ts";
import type { View } from "../view.ts";
import { type ModelRequest, sendChat } from "./client.ts";
import { extraFields, sendable, takingTurns, withPlainIds } from "./history.ts";
import { retryDelay } from "./retry.ts";
import type { ModelSettings } from "./settings.ts";
import type { Reply } from "./stream.ts";

export interface AskerOptions {
  parts: Parts;
  model: ModelSettings;
  /** The conversation, and the count of tokens. */
  session: Pick<Session, "messages" | "replace" | "state" | "save">;
  view: View;
  prompt: string;
  tools: ToolSpec[];
}

export interface Asker {
  /** The tokens that are left for the conversation, beside the prompt and the tools. */
  budget: number;
  /** The model's next reply to the session's messages. */
  ask(signal: AbortSignal): Promise<AssistantMessage>;
}

type OnText = ((text: string) => void) | undefined;

/** A server that is down fails the turn after this many attempts. */
const ATTEMPTS = 4;
/** A rate limit gets this many, whose waits add up to well over a minute. */
const RATE_LIMITED_ATTEMPTS = 11;
const MIN_DEADLINE_SECONDS = 600;

export function createAsker({ parts, model, session, view, prompt, tools }: AskerOptions): Asker {
  const fullBudget = model.contextTokens - estimateTokens([prompt, tools]);
  /** Lowered for the rest of the run once the server has shown that its window is smaller. */
  let knownBudget = fullBudget;
  /** Groq streams `channel` and refuses it back. Other such fields are learned from the server's refusal. */
  let refusedFields: ReadonlySet<string> = new Set(["channel"]);

  async function ask(signal: AbortSignal): Promise<AssistantMessage> {
    signal.throwIfAborted();
    let overflow: OverflowError | undefined;
    for (let budget = knownBudget; ; ) {
      let messages = closeOpenCalls(session.messages);
      try {
        messages = await fit(messages, budget, signal);
        const reply = await complete({ messages: parts.buildMessages(prompt, messages), tools }, signal, view.text);
        knownBudget = budget;
        return reply;
      } catch (error) {
        if (!(error instanceof OverflowError)) throw error;
        overflow ??= error;
        budget = Math.floor((Math.min(budget, sizeOf(messages)) * 2) / 3);
        if (budget < SUMMARY_ROOM) throw overflow;
      }
    }
  }

  async function fit(before: Message[], budget: number, signal: AbortSignal): Promise<Message[]> {
    async function summarize(old: Message[]): Promise<string> {
      let text = "";
      try {
        const request = { messages: summaryRequest(old, budget), tools: [] };
        return (await complete(request, signal, (piece) => (text += piece))).content;
      } catch (error) {
        // A summary that ran into the length limit would do so again at every turn, and we keep only its start anyway.
        if (error instanceof CutOffError && text.trim()) return text;
        throw error;
      }
    }
    const after = await fitConversation(before, { budget, summarize }, parts.compact);
    if (after !== before) {
      session.replace(after);
      view.compacted?.(sizeOf(before), sizeOf(after));
    }
    return after;
  }

  /** If the server refuses the history, sends it again without the fields that it names, or else in its plainest form. */
  async function complete(request: ModelRequest, signal: AbortSignal, onText: OnText): Promise<AssistantMessage> {
    let firstRefusal: RequestError | undefined;
    let without = refusedFields;
    let messages = sendable(request.messages, model.api, without);
    for (;;) {
      try {
        const reply = await persist({ ...request, messages }, signal, onText);
        refusedFields = without;
        return reply;
      } catch (error) {
        if (!(error instanceof RequestError && (error.status === 400 || error.status === 422))) throw error;
        firstRefusal ??= error;
        const fields = extraFields(messages);
        const named = fields.filter((name) => error.text.en.split(/\W+/).includes(name));
        without = new Set([...without, ...named]);
        const simpler =
          named.length > 0
            ? sendable(messages, model.api, without)
            : withPlainIds(takingTurns(sendable(messages, model.api, new Set(fields))));
        if (JSON.stringify(simpler) === JSON.stringify(messages)) throw firstRefusal;
        messages = simpler;
      }
    }
  }

  function persist(request: ModelRequest, signal: AbortSignal, onText: OnText): Promise<AssistantMessage> {
    let [failures, limits] = [0, 0];
    function judge(error: unknown): never {
      if (!(error instanceof ModelError)) throw error;
      hideKey(error, model.key);
      if (!(error instanceof RequestError)) throw error;
      if (error.status !== 429 && ++failures === ATTEMPTS) throw new ModelError(error.text.en, error.text.zh);
      // A server that keeps saying "at once" would use up the attempts in seconds. From here on our own backoff decides.
      const isTooSoon = error.status === 429 && ++limits >= ATTEMPTS && retryDelay(0, error.retryAfter) < 15_000;
      throw isTooSoon ? new RequestError(error.text, { status: 429 }) : error;
    }
    let sent = request;
    async function attempt(signal: AbortSignal): Promise<AssistantMessage> {
      const message = await receive(sent, signal, onText);
      if (message.content.trim() || message.tool_calls?.length) return message;
      // Ollama drops a call to a tool that does not exist, and the same request would only get the same call again.
      sent = { ...request, messages: [...request.messages, emptyReplyNote(request.tools)] };
      throw new RequestError({ en: "The model's reply is empty.", zh: "模型的回复是空的。" });
    }
    return parts.withRetry((signal) => attempt(signal).catch(judge), {
      signal,
      maxAttempts: RATE_LIMITED_ATTEMPTS,
      deadlineMs: Math.max(MIN_DEADLINE_SECONDS, 2 * model.silenceSeconds) * 1000,
      onRetry: (error, delayMs) => view.retry?.(error, delayMs),
    });
  }

  /** One request and its reply, with the tokens counted. */
  async function receive(request: ModelRequest, signal: AbortSignal, onText: OnText): Promise<AssistantMessage> {
    const stopThinking = view.thinking?.();
    const { message, usage } = await read(request, signal, onText).finally(stopThinking);
    const total = session.state.usage;
    total.requests++;
    total.input += usage?.prompt_tokens ?? estimateTokens(request);
    total.output += usage?.completion_tokens ?? estimateTokens(message);
    total.estimated ||= usage?.prompt_tokens === undefined;
    session.save();

    for (const call of message.tool_calls ?? []) {
      call.id ||= `call_${randomUUID().replaceAll("-", "")}`;
      call.function.arguments ||= "{}";
    }
    return message;
  }

  async function read(request: ModelRequest, signal: AbortSignal, onText: OnText): Promise<Reply> {
    if (model.api === "chat") return parts.readReply(await sendChat(model, request, signal), onText);
    const { askProvider } = await import("./providers.ts");
    return askProvider(model, request, signal, onText);
  }

  return { ask, budget: fullBudget };
}

function emptyReplyNote(tools: ToolSpec[]): Message {
  const call =
    tools.length > 0 ? `Call one of these tools: ${tools.map(({ name }) => name).join(", ")}. Or answer` : "Answer";
  return { role: "user", content: `[Your reply was empty. ${call} in words.]` };
}

/** Some servers quote the key that they refuse. */
function hideKey(error: Error & { text: Text }, key = ""): void {
  if (key.length < MIN_SECRET_LENGTH) return;
  error.message = error.message.replaceAll(key, "[key]");
  for (const language of ["en", "zh"] as const) error.text[language] = error.text[language].replaceAll(key, "[key]");
}
