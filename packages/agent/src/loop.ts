// The loop: ask the model, run its calls, and ask again. Everything else in this package serves these few lines.
import type { AssistantMessage, Message } from "./messages.ts";
import type { ToolSpec } from "./tools.ts";

/** One turn of the conversation: from the user's message to the model's answer. */
export interface Turn {
  /** The conversation at the start of the turn. */
  messages: readonly Message[];
  tools: ToolSpec[];
  /** Asks the model, with everything that has been added so far. */
  ask(): Promise<AssistantMessage>;
  run(name: string, args: string): Promise<string>;
  add(message: Message): void;
  maxSteps: number;
  signal: AbortSignal;
}

export type Stop = "answered" | "step-limit" | "aborted";

export async function runLoop({ ask, run, add, maxSteps, signal }: Turn): Promise<Stop> {
  for (let step = 0; step < maxSteps && !signal.aborted; step++) {
    const reply = await ask();
    add(reply);
    if (!reply.tool_calls?.length) return "answered";
    // One after another: the second call may test what the first one wrote. After Ctrl-C each is refused at once.
    for (const { id, function: call } of reply.tool_calls) {
      add({ role: "tool", tool_call_id: id, content: await run(call.name, call.arguments) });
    }
  }
  return signal.aborted ? "aborted" : "step-limit";
}
