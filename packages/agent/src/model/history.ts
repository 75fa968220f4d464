// The history as it is sent. The log keeps what a model really wrote, but every later request repeats it, so one reply
// that a strict server refuses would end the session for good. These functions change only the copy that is sent.
import {
  type AssistantMessage,
  INTERRUPTED,
  isObject,
  type Message,
  parseJson,
  splitSteps,
  type ToolCall,
} from "../messages.ts";
import type { Extras } from "./chunk.ts";
import type { Api } from "./settings.ts";

/** Where providers.ts keeps a reply's reasoning. Chat Completions is never sent this field. */
export const NATIVE_FIELD = "provider_parts";

const OWN_FIELDS = ["role", "content", "tool_calls", "id", "type", "function"];

/** Every call has a valid name, an object as its arguments, an id of its own, and one result right after it. */
export function sendable(messages: readonly Message[], api: Api, refusedFields: ReadonlySet<string>): Message[] {
  const ids = new Set<string>();
  const isSent = (name: string) => !refusedFields.has(name) && (api !== "chat" || name !== NATIVE_FIELD);

  function sendableCall({ id: given, function: { name, arguments: args }, ...rest }: ToolCall): ToolCall {
    // Kimi needs its own ids back, which hold dots and colons. Anthropic refuses those characters.
    const base = (api === "chat" ? given : plainName(given)) || "call";
    let id = base;
    for (let n = ids.size; ids.has(id); n++) id = `${base.slice(0, 30)}_${n}`;
    ids.add(id);
    // The tool's result has already told the model what was wrong with arguments that are not an object.
    const input = parseJson(args);
    const json = JSON.stringify(isObject(input) ? wellFormed(input) : {});
    const called = { name: plainName(name) || "unnamed", arguments: json };
    return { id, type: "function", function: called, ...extrasOf(rest, isSent) };
  }

  const steps = splitSteps(messages).map(([first, ...results]): Message[] => {
    if (first?.role !== "assistant") return first ? [first] : [];
    const reply: AssistantMessage = { role: "assistant", content: first.content, ...extrasOf(first, isSent) };
    if (!first.tool_calls?.length) return reply.content.trim() ? [reply] : [];
    const calls = first.tool_calls.map(sendableCall);
    const answers = first.tool_calls.map(({ id }, n): Message => {
      const at = results.findIndex((result) => result.role === "tool" && result.tool_call_id === id);
      const content = at < 0 ? INTERRUPTED : results.splice(at, 1)[0]?.content;
      return { role: "tool", tool_call_id: calls[n]?.id as string, content: content?.trim() ? content : "(no output)" };
    });
    return [{ ...reply, tool_calls: calls }, ...answers];
  });
  return wellFormed(steps.flat());
}

/** The names of the provider's own fields in `messages`. */
export function extraFields(messages: readonly Message[]): string[] {
  const holders = messages.flatMap((each) => (each.role === "assistant" ? [each, ...(each.tool_calls ?? [])] : []));
  return [...new Set(holders.flatMap(Object.keys))].filter((name) => !OWN_FIELDS.includes(name));
}

/** For models whose chat template demands that the user and the assistant take turns, as Gemma's and Mistral's do. */
export function takingTurns(messages: readonly Message[]): Message[] {
  const turns: Message[] = [];
  for (const message of messages) {
    const last = turns.at(-1);
    if (message.role === "user" && last?.role === "user") {
      turns[turns.length - 1] = { role: "user", content: `${last.content}\n\n${message.content}` };
    } else if (message.role === "user" && last?.role === "tool") {
      turns.push({ role: "assistant", content: "(interrupted)" }, message);
    } else turns.push(message);
  }
  return turns;
}

/** For servers that take only ids of their own form. Mistral's is the narrowest: nine letters and digits. */
export function withPlainIds(messages: readonly Message[]): Message[] {
  const numbers = new Map<string, number>();
  function plain(id: string): string {
    if (!numbers.has(id)) numbers.set(id, numbers.size);
    return `call${String(numbers.get(id)).padStart(5, "0")}`;
  }
  return messages.map((message) => {
    if (message.role === "tool") return { ...message, tool_call_id: plain(message.tool_call_id) };
    if (message.role !== "assistant" || !message.tool_calls) return message;
    return { ...message, tool_calls: message.tool_calls.map((call) => ({ ...call, id: plain(call.id) })) };
  });
}

function extrasOf(holder: Extras, isSent: (name: string) => boolean): Extras {
  const extras = Object.fromEntries(
    Object.entries(holder).filter(([name]) => !OWN_FIELDS.includes(name) && isSent(name)),
  );
  if (Array.isArray(extras.reasoning_details)) extras.reasoning_details = joinDetails(extras.reasoning_details);
  return extras;
}

/** OpenRouter streams one signed block of reasoning as fragments with one index, and takes it back only whole. */
function joinDetails(fragments: unknown[]): Extras[] {
  const blocks: Extras[] = [];
  for (const fragment of fragments.filter(isObject)) {
    // An encrypted block always comes whole, and several may share an index.
    const mayJoin = typeof fragment.index === "number" && fragment.type !== "reasoning.encrypted";
    const block = blocks.findLast(({ index, type }) => index === fragment.index && type === (fragment.type ?? type));
    if (!mayJoin || !block) blocks.push({ ...fragment });
    else {
      for (const [name, value] of Object.entries(fragment).filter(([, value]) => value != null && value !== "")) {
        block[name] = name === "text" || name === "summary" ? `${block[name] ?? ""}${value}` : value;
      }
    }
  }
  return blocks;
}

const plainName = (name: string) => name.replace(/[^\w-]/g, "_").slice(0, 64);

/** A copy with no half of a surrogate pair in any text. JavaScript allows those, and most servers' parsers do not. */
function wellFormed<T>(value: T, depth = 0): T {
  if (typeof value === "string") return value.toWellFormed() as T;
  if (typeof value !== "object" || value === null) return value;
  // Parsers also refuse very deep nesting, and ours would overflow the stack.
  if (depth > 64) return null as T;
  if (Array.isArray(value)) return value.map((item) => wellFormed(item, depth + 1)) as T;
  const entries = Object.entries(value).map(([name, item]) => [name.toWellFormed(), wellFormed(item, depth + 1)]);
  return Object.fromEntries(entries);
}
