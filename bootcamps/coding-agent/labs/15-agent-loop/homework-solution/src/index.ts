import type { Model } from "../../solution/src/index.ts";

export * from "../../solution/src/index.ts";

/** Results are emptied and never removed: an endpoint refuses a call that has no result. */
export function forgetOldResults(model: Model, keep: number): Model {
  return (request) => {
    const results = request.messages.filter(({ role }) => role === "tool");
    const old = new Set(results.slice(0, Math.max(results.length - keep, 0)));
    const messages = request.messages.map((each) => (old.has(each) ? { ...each, content: "[forgotten]" } : each));
    return model({ ...request, messages });
  };
}

export function giveUpWhenStuck(model: Model): Model {
  return async (request) => {
    const calls = request.messages.flatMap((message) => (message.role === "assistant" ? message.calls : []));
    // Ids always differ, so they are left out.
    const latest = calls.slice(-3).map((call) => JSON.stringify([call.name, call.arguments]));
    const isStuck = latest.length === 3 && new Set(latest).size === 1;
    return isStuck ? { role: "assistant", content: "[stuck]", calls: [] } : model(request);
  };
}

/** The call's result has already told the model what was wrong, so nothing is lost with the broken text. */
export function repairHistory(model: Model): Model {
  return (request) => {
    const messages = request.messages.map((message) => {
      if (message.role !== "assistant") return message;
      const calls = message.calls.map((call) => (isJsonObject(call.arguments) ? call : { ...call, arguments: "{}" }));
      return { ...message, calls };
    });
    return model({ ...request, messages });
  };
}

function isJsonObject(text: string): boolean {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && value !== null && !Array.isArray(value);
  } catch {
    return false;
  }
}
