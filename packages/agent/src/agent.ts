// Joins the parts into an agent. It prints nothing itself: a `View` is told what happens.
import { estimateTokens, tooLarge } from "./compaction.ts";
import type { Stop } from "./loop.ts";
import { closeOpenCalls, type Message } from "./messages.ts";
import { createAsker } from "./model/ask.ts";
import type { ModelSettings } from "./model/settings.ts";
import type { Parts } from "./parts.ts";
import { GUIDANCE, MAX_INSTRUCTION_BYTES, REPEAT_NOTE, readInstructions } from "./prompt.ts";
import type { Session } from "./session.ts";
import { type Host, type Scope, SUBAGENT_ROLE, takeStep } from "./subagents.ts";
import type { Tools } from "./tools.ts";
import type { View } from "./view.ts";

export interface AgentOptions {
  parts: Parts;
  model: ModelSettings;
  session: Session;
  tools: Tools;
  view: View;
  /** The most times that the model is asked in one turn, by the agent and its subagents together. */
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

  const lastExchanges = new WeakMap<Scope, string>();

  /** Serves the main agent and every subagent, so that they share one policy, one approver and one undo. */
  async function run(name: string, args: string, scope: Scope): Promise<string> {
    const { signal, depth } = scope;
    if (signal.aborted) return "ABORTED: The user stopped the turn, so this call was not run.";
    view.call?.(name, args, depth);
    const result = await tools.call(name, args, { signal, approve: view.approve, caller: { host, scope } });
    view.result?.(result, depth);
    // A small model can repeat one call until its steps run out, unless it is told that it does.
    const exchange = JSON.stringify([name, args, result.text]);
    const isRepeat = lastExchanges.get(scope) === exchange;
    lastExchanges.set(scope, exchange);
    return isRepeat ? result.text + REPEAT_NOTE : result.text;
  }

  /** A subagent's conversation is compacted and its tokens are counted, but it is not shown or saved. */
  function subagentAsker(scope: Scope): Host["ask"] {
    const conversation = {
      messages: [] as Message[],
      replace: (messages: Message[]) => void (conversation.messages = messages),
      state: session.state,
      save: () => session.save(),
    };
    const asker = createAsker({
      parts,
      model,
      session: conversation,
      view: { ...view, text: undefined },
      prompt: `${prompt}\n\n${SUBAGENT_ROLE}`,
      tools: specs.filter(({ name }) => scope.tools.includes(name)),
    });
    let known = 0;
    return (messages) => {
      conversation.messages.push(...messages.slice(known));
      known = messages.length;
      return asker.ask(scope.signal);
    };
  }

  const askers = new WeakMap<Scope, Host["ask"]>();
  const host: Host = {
    run,
    ask(messages, scope) {
      const askModel = askers.get(scope) ?? subagentAsker(scope);
      askers.set(scope, askModel);
      return askModel(messages, scope);
    },
  };

  async function turn(text: string | undefined, signal: AbortSignal): Promise<Stop> {
    if (text !== undefined) {
      const message = parts.userMessage(text);
      // Refused before it is logged, or every later turn would fail on it too.
      if (estimateTokens(message) > budget / 2) throw tooLarge();
      session.add(message);
    }
    const scope: Scope = { tools: specs.map(({ name }) => name), depth: 0, budget: { steps: maxSteps }, signal };
    // The loop counts only its own steps. The budget also counts those of subagents, and so may end first.
    const outOfSteps = new Error("The turn's steps are spent");
    try {
      const { stop } = await parts.runAgent({
        // The model is sent the session's messages and not the loop's copy, because compaction shortens the session's.
        model: () => (takeStep(scope) ? ask(signal) : Promise.reject(outOfSteps)),
        tools: specs.map((spec) => ({ ...spec, run: (args) => run(spec.name, args, scope) })),
        refuse: (name, args) => run(name, args, scope),
        messages: closeOpenCalls(session.messages),
        onMessage: (message) => session.add(message),
        maxSteps,
        signal,
      });
      return stop;
    } catch (error) {
      if (signal.aborted) return "aborted";
      if (error === outOfSteps) return "step-limit";
      throw error;
    }
  }

  return { prompt, turn };
}
