// Subagents: the same loop with a conversation of its own, and never more tools, steps or time than its parent has.
import { defineTool } from "@coding-agent/tools";
import * as z from "zod";
import { textOf } from "./errors.ts";
import type { Extension } from "./extensions.ts";
import type { AssistantMessage, Message } from "./messages.ts";

/** What one agent may do. The main agent has depth 0. */
export interface Scope {
  tools: readonly string[];
  depth: number;
  /** The requests that are left in this turn. All the agents share this one object. */
  budget: { steps: number };
  signal: AbortSignal;
}

/** The model and the tools, which are the same for every agent. So are the policy, the questions and the audit log. */
export interface Host {
  ask(messages: readonly Message[], scope: Scope): Promise<AssistantMessage>;
  run(name: string, args: string, scope: Scope): Promise<string>;
}

/** The agent that makes a tool call. */
export interface Caller {
  host: Host;
  scope: Scope;
}

export const DELEGATE = "delegate";
export const MAX_DEPTH = 2;
/** In code points. A longer report would fill the very context that delegating is meant to save. */
export const MAX_REPORT = 4000;

/** Follows the system prompt in a subagent's requests. */
export const SUBAGENT_ROLE = `You are a subagent. Another agent gave you the task, and will read nothing but your last message. Put all that it needs there, in under ${MAX_REPORT} characters.`;

export const CUT = "\n[The report is cut here]";
export const UNFINISHED = "The subagent ran out of steps, and its task is not done. Its last words:\n";
export const TOO_DEEP = "Subagents cannot be nested any deeper. Do this task yourself.";
export const notYours = (tool: string): string => `TOOL_DENIED: ${tool} was not given to this subagent.`;
export const failed = (error: unknown): string => `The subagent failed, and its task is not done: ${textOf(error).en}`;

/** A model wrote `requested`, so it can only take tools away. */
export function childScope(parent: Scope, requested: readonly string[] = parent.tools): Scope {
  const depth = parent.depth + 1;
  const isGiven = (name: string) => requested.includes(name) && !(name === DELEGATE && depth >= MAX_DEPTH);
  return { ...parent, depth, tools: parent.tools.filter(isGiven) };
}

/** An agent leaves one step for each agent above it, which needs that step to read the report. */
export function takeStep({ budget, depth }: Scope): boolean {
  const mayTake = budget.steps > depth;
  if (mayTake) budget.steps--;
  return mayTake;
}

export async function runSubagent(
  host: Host,
  scope: Scope,
  task: string,
): Promise<{ finished: boolean; text: string }> {
  const messages: Message[] = [{ role: "user", content: task }];
  scope.signal.throwIfAborted();
  while (takeStep(scope)) {
    const reply = await host.ask(messages, scope);
    messages.push(reply);
    if (!reply.tool_calls?.length) return { finished: true, text: reply.content };
    for (const { id, function: call } of reply.tool_calls) {
      scope.signal.throwIfAborted();
      // The model was told only of its own tools, but it can write any name.
      const result = scope.tools.includes(call.name) ? host.run(call.name, call.arguments, scope) : notYours(call.name);
      messages.push({ role: "tool", tool_call_id: id, content: await result });
    }
    scope.signal.throwIfAborted();
  }
  const lastWords = messages.findLast(({ role, content }) => role === "assistant" && content !== "");
  return { finished: false, text: lastWords?.content ?? "" };
}

/** Gives the report. A child's failure is a report too, since the parent may know another way. An abort stops both. */
export async function delegate(
  host: Host,
  parent: Scope,
  request: { task: string; tools?: string[] },
): Promise<string> {
  if (parent.depth >= MAX_DEPTH) return TOO_DEEP;
  return runSubagent(host, childScope(parent, request.tools), request.task).then(
    ({ finished, text }) => {
      const kept = [...text].slice(0, MAX_REPORT).join("");
      return `${finished ? "" : UNFINISHED}${kept}${kept === text ? "" : CUT}`;
    },
    (error) => {
      parent.signal.throwIfAborted();
      return failed(error);
    },
  );
}

/** The tool that the model calls. Lab 20 can supply `start`. */
export function subagents(start: typeof delegate = delegate): Extension {
  // The executor does not know who is calling, so `wrap` notes it. Agents run one at a time, and so one variable will do.
  let caller: Caller | undefined;
  const tool = defineTool({
    name: DELEGATE,
    description:
      "Hand a task to a subagent, and get its short report. Use it when much must be read for a small answer. " +
      "It sees nothing of this conversation, and spends your steps.",
    // It does nothing itself. Each call of the subagent is judged on its own.
    effect: "read",
    defaultPolicy: "allow",
    input: z.object({
      task: z.string().min(1).describe("All that it needs to know"),
      tools: z.array(z.string()).optional().describe("Which of your tools it gets. All by default"),
    }),
    output: z.string(),
    prepare(request) {
      const { host, scope } = caller as Caller;
      return { preview: { summary: "Start a subagent", detail: request.task }, run: () => start(host, scope, request) };
    },
  });
  return {
    tools: [tool],
    wrap: (inner) => ({
      ...inner,
      call(name, args, options) {
        caller = options.caller;
        return inner.call(name, args, options);
      },
    }),
  };
}
