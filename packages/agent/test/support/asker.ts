// The code behind one request to the model, with a conversation in memory and a clock that does not wait.
import { createAsker } from "../../src/model/ask.ts";
import { withRetry } from "../../src/model/retry.ts";
import { readSettings } from "../../src/model/settings.ts";
import { PRODUCT } from "../../src/parts.ts";

const TOOLS = [{ name: "read_file", description: "Reads.", inputSchema: { type: "object" } }];

export function askerFor(env, messages = [{ role: "user", content: "go" }], settings = {}) {
  const clock = {
    elapsed: 0,
    now: () => clock.elapsed,
    random: () => 0,
    sleep: async (ms) => void (clock.elapsed += ms),
    deadline: () => new AbortController().signal,
  };
  const usage = { requests: 0, input: 0, output: 0, estimated: false };
  const session = { messages, state: { usage }, save() {}, replace: (next) => void (session.messages = next) };
  const retries = [];
  const { ask } = createAsker({
    parts: { ...PRODUCT, withRetry: (attempt, options) => withRetry(attempt, { ...options, clock }) },
    model: { ...readSettings(env), ...settings },
    view: { retry: (error) => retries.push(error.text.en) },
    session,
    prompt: "Work.",
    tools: TOOLS,
  });

  /** Asks once, and adds the reply and a result for each of its calls. */
  async function step() {
    const reply = await ask(new AbortController().signal);
    const results = (reply.tool_calls ?? []).map(({ id }) => ({ role: "tool", tool_call_id: id, content: "" }));
    session.messages.push(reply, ...results, ...(results.length > 0 ? [] : [{ role: "user", content: "more" }]));
    return reply;
  }
  return { step, session, clock, retries };
}
