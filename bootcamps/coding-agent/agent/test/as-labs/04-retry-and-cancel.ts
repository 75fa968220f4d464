import { withRetry } from "@coding-agent/agent/model/retry";

export { DeadlineError, RequestError } from "@coding-agent/agent/errors";
export * from "@coding-agent/agent/model/retry";

/** The agent has no such function: ask.ts retries the request, and then the loop runs the tools. This joins the two. */
export async function runStep(ask, act, options = {}) {
  const reply = await withRetry(ask, options);
  options.signal?.throwIfAborted();
  return act(reply);
}
