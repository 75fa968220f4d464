// Asks a person whether a request may run.

import { Queue, untilAborted } from "../core/async.ts";
import { throwIfAborted } from "../core/errors.ts";
import type { Effect } from "../tool.ts";
import type { CallerContext } from "./audit.ts";

export interface ApprovalRequest {
  id: string;
  tool: string;
  effect: Effect;
  /** The tools whose "ask" raised the question: this one, or others whose work the request also does. */
  askedBy: string[];
  /** Set when the request asks whatever the policy says. An earlier "always" must not answer it. */
  mustAsk?: true;
  /** One line, safe to print in a terminal. */
  summary: string;
  /** The summary and, below it, any detail such as a diff. Whole, and safe to print in a terminal. */
  preview: string;
  /** A copy of the input as the model sent it: not escaped. */
  input: unknown;
  context: CallerContext;
  /** Aborts when the question is withdrawn. */
  signal: AbortSignal;
}

export interface Decision {
  approved: boolean;
  /** Who decided, for the audit log. */
  by?: string;
  /** For a no: what the model or its user can do about it. */
  hint?: string;
}

export type Approver = (request: ApprovalRequest) => boolean | Decision | Promise<boolean | Decision>;

/** A yes given beforehand to every "ask" of some tools. It never lifts a denial. */
export interface Preapproval {
  tools: readonly string[];
  /** Who gave it, for the audit log. */
  by: string;
}

const questions = new Queue<Approver>();

/** Each approver gets one question at a time. Anything but a plain yes is a no. Rejects only with ABORTED. */
export async function askApprover(approve: Approver | undefined, request: ApprovalRequest): Promise<Decision> {
  if (!approve) return { approved: false, hint: 'No one can be asked. The user can set the tool to "allow".' };
  const { signal } = request;
  return questions.run(approve, signal, async () => {
    throwIfAborted(signal);
    const decision = await untilAborted(decide(approve, request), signal);
    throwIfAborted(signal);
    return decision;
  });
}

async function decide(approve: Approver, request: ApprovalRequest): Promise<Decision> {
  const textOrNothing = (value: unknown) => (typeof value === "string" ? value : undefined);
  try {
    const answer = await approve(request);
    const { approved, by, hint }: Decision = typeof answer === "object" ? answer : { approved: answer };
    return { approved: approved === true, by: textOrNothing(by) ?? "approver", hint: textOrNothing(hint) };
  } catch {
    return { approved: false, hint: "The question could not be put to anyone." };
  }
}
