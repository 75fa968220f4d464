// A host whose model plays a script, and which records all that it is asked to do.
import { setImmediate as tick } from "node:timers/promises";
import { delegate } from "#lab";

export const says = (content: string) => ({ role: "assistant", content });

/** A reply that calls tools. Each call is a name, or a name and its input. */
export function calls(content: string, ...tools: (string | [string, object])[]) {
  const tool_calls = tools.map((tool, n) => {
    const [name, input] = typeof tool === "string" ? [tool, {}] : tool;
    return { id: `${name}-${n}`, type: "function", function: { name, arguments: JSON.stringify(input) } };
  });
  return { ...says(content), tool_calls };
}

/** The main agent's scope. It is frozen, but for the budget. */
export function scopeOf(more = {}) {
  const tools = Object.freeze(["read", "edit", "delegate"]);
  return Object.freeze({ tools, depth: 0, budget: { steps: 20 }, signal: new AbortController().signal, ...more });
}

/** `script` is the replies in turn, or a function that gives each. `onRun` is called while a tool runs. */
export function scriptedHost(script, onRun = (_name: string) => {}) {
  const asked = [];
  const ran: string[] = [];
  const host = {
    async ask(messages, scope) {
      asked.push({ messages: structuredClone(messages), scope });
      if (asked.length > 100) throw new Error("the model was asked without end (无休止地询问模型)");
      await tick();
      const reply = Array.isArray(script) ? script[asked.length - 1] : script(messages, scope);
      if (reply instanceof Error) throw reply;
      return reply ?? says("The script has ended.");
    },
    async run(name: string, args: string, scope) {
      if (name === "delegate") return delegate(host, scope, JSON.parse(args));
      ran.push(name);
      await tick();
      onRun(name);
      return `${name} ${args} at depth ${scope.depth}, ${ran.length} started`;
    },
  };
  return { host, asked, ran };
}

/** The value of `work`, or `{ rejected }`. A gap in the starter is thrown on. */
export function outcomeOf(work: Promise<unknown>) {
  return work.catch((rejected) => {
    if (String(rejected).includes("EXERCISE_NOT_IMPLEMENTED")) throw rejected;
    return { rejected };
  });
}
