// Tools, messages and a model for the tests.
export const question = { role: "user", content: "What is here?" };
export const tool = (name, run) => ({ name, description: `The tool ${name}`, inputSchema: { type: "object" }, run });
export const echo = tool("echo", async (args) => `got ${args}`);
export const call = (id, name, args = "{}") => ({ id, type: "function", function: { name, arguments: args } });
export const calling = (...calls) => ({ role: "assistant", content: "", tool_calls: calls });
export const result = (id, content) => ({ role: "tool", tool_call_id: id, content });
export const lines = (text) => text.trimEnd().split("\n").sort();

/** A model that gives `replies` in order, and keeps a copy of each request. */
export function playing(...replies) {
  const requests = [];
  async function model({ messages, tools }) {
    requests.push({ messages: structuredClone(messages), tools });
    if (requests.length > replies.length) throw new Error(`The model was asked more than ${replies.length} times`);
    return structuredClone(replies[requests.length - 1]);
  }
  return { model, requests };
}
