// What one executor remembers between requests, such as the files that the model has read.

import type { Prepared, ToolContext } from "./tool.ts";

/** Each feature keeps its memory in a class of its own, so the session need not know any of them. */
export class Session {
  readonly #parts = new Map<new () => unknown, unknown>();

  /** This session's one instance of `Part`, made on first use. */
  get<T>(Part: new () => T): T {
    if (!this.#parts.has(Part)) this.#parts.set(Part, new Part());
    return this.#parts.get(Part) as T;
  }
}

/** The executor gives every tool this. Only the built-in tools use the session, so it is no part of the public type. */
export type SessionContext = ToolContext & {
  session: Session;
  /** Adds to the record that closes this request in the audit log. */
  audit(facts: ChangeFacts): void;
  /** For what shows only while the tool runs. Throws unless it may go ahead, and tells whether a person was asked. */
  authorize(question: Question): Promise<boolean>;
};

/** What the executor needs in order to decide on a request, or to put it to a person. */
export type Question = Omit<Prepared<unknown>, "run">;

export interface ChangeFacts {
  /** The change that the request made. */
  changeId?: string;
  /** The interrupted change that the request dealt with first. */
  recovered?: { changeId: string; wasComplete: boolean; reverted: string[]; leftAlone: string[]; keptAs?: string };
}

export function sessionOf(context: Pick<ToolContext, "root">): Session {
  return (context as SessionContext).session;
}
