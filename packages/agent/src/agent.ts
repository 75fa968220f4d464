// Joins the parts into an agent. It prints nothing itself: a `View` is told what happens.
import { estimateTokens, tooLarge } from "./compaction.ts";
import type { Stop } from "./loop.ts";
import { closeOpenCalls } from "./messages.ts";
import { createAsker } from "./model/ask.ts";
import type { ModelSettings } from "./model/settings.ts";
import type { Parts } from "./parts.ts";
import { GUIDANCE, MAX_INSTRUCTION_BYTES, readInstructions } from "./prompt.ts";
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
  const base = parts.buildSystemPrompt({
    tools: tools.specs.map(({ name }) => ({ name, guidance: GUIDANCE[name] })),
    instructions: await readInstructions(tools.executor, view),
    // A token is about three bytes, so the instructions take at most a quarter of a small context.
    maxInstructionBytes: Math.min(MAX_INSTRUCTION_BYTES, Math.floor(model.contextTokens * 0.75)),
  });
  const prompt = [base, tools.prompt].filter(Boolean).join("\n\n");
  const specs = tools.specs.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  const { ask, budget } = createAsker({ parts, model, session, view, prompt, tools: specs });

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
      const { stop } = await parts.runAgent({
        // The model is sent the session's messages and not the loop's copy, because compaction shortens the session's.
        model: () => ask(signal),
        tools: specs.map((spec) => ({ ...spec, run: (args) => run(spec.name, args, signal) })),
        refuse: (name, args) => run(name, args, signal),
        messages: closeOpenCalls(session.messages),
        onMessage: (message) => session.add(message),
        maxSteps,
        signal,
      });
      return stop;
    } catch (error) {
      if (signal.aborted) return "aborted";
      throw error;
    }
  }

  return { prompt, turn };
}
