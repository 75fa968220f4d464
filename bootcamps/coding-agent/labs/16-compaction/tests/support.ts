import { sizeOf } from "#lab";

/** Frozen at every depth, so that code which changes its input fails on the spot. */
export function frozen(value) {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

/** Pads a message's content with dots until it takes exactly `size` tokens. */
export function sized(message, size: number) {
  return { ...message, content: message.content + ".".repeat(3 * (size - sizeOf([message]))) };
}

export const user = (content: string, size = 50) => sized({ role: "user", content }, size);
export const answer = (content: string, size = 50) => sized({ role: "assistant", content }, size);

/** A reply of 100 tokens with one call for each of `resultSizes`, and then the results. */
export function step(name: string, ...resultSizes: number[]) {
  const tool_calls = resultSizes.map((_, n) => ({
    id: `${name}${n}`,
    type: "function",
    function: { name: "read", arguments: "{}" },
  }));
  const reply = sized({ role: "assistant", content: name, reasoning_content: "hm", tool_calls }, 100);
  return [
    reply,
    ...tool_calls.map(({ id }, n) => sized({ role: "tool", tool_call_id: id, content: id }, resultSizes[n])),
  ];
}

/** 100 tokens, so a budget of 900 + n leaves a room of n. */
export const HEAD = [sized({ role: "system", content: "prompt" }, 50), user("task")];

/** Short names, so that a failure is easy to read. */
export const names = (messages) =>
  messages.map(({ content }) => content.replace(/\.+$/, "").split("\n").at(-1)).join(" ");

/** A model that answers `text` once, and keeps what it was asked. */
export function summarizer(text = "summary") {
  const asked = [];
  async function summarize(old) {
    if (asked.push(structuredClone(old)) > 1) throw new Error("the model was asked for a second summary");
    return text;
  }
  return { asked, summarize };
}
