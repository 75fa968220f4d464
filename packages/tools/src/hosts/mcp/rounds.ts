// Approval in two round trips, for MCP clients that cannot be asked during a call.

import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import {
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { ApprovalRequest, Decision } from "../../executor/approval.ts";
import type { Executor } from "../../executor/executor.ts";
import type { Outcome } from "../../executor/result.ts";
import { decisionOf, NO_ANSWER, questionOf } from "./elicitation.ts";

type Reply = Outcome | InputRequiredResult;

/** A request that the executor has begun. */
interface Call {
  request: unknown;
  controller: AbortController;
  /** Answers the round that is now open. A command can ask twice: before it runs, and about what it wrote. */
  reply(reply: Reply): void;
}

interface ParkedCall {
  call: Call;
  decide(decision: Decision): void;
}

/**
 * From revision 2026-07-28 a server cannot ask in the middle of a call. It replies with the question, and the client
 * sends the call again with the answer. Between those two rounds the request stays parked inside the executor, so
 * what runs is what was shown, and the audit log has one request.
 */
export class Rounds {
  readonly #parked = new Map<unknown, ParkedCall>();
  readonly #executor: Executor;
  readonly #timeoutMs: number;

  constructor(executor: Executor, timeoutMs: number) {
    this.#executor = executor;
    this.#timeoutMs = timeoutMs;
  }

  play(request: unknown, { mcpReq }: ServerContext): Promise<Reply> {
    const parked = this.#parked.get(mcpReq.requestState());
    // An answer that is stale, forged or about something else counts for nothing: the request starts afresh.
    if (!parked || !isDeepStrictEqual(parked.call.request, request)) return this.#begin(request, mcpReq.signal);
    const reply = inputResponse(mcpReq.inputResponses, "approval");
    follow(mcpReq.signal, parked.call.controller);
    return new Promise((resolve) => {
      parked.call.reply = resolve;
      parked.decide(decisionOf(reply.kind === "elicit" ? reply : {}));
    });
  }

  /** Resolves with the outcome or with a question, whichever comes first. */
  #begin(request: unknown, signal: AbortSignal): Promise<Reply> {
    return new Promise((reply) => {
      const call: Call = { request, controller: new AbortController(), reply };
      follow(signal, call.controller);
      const approve = (approval: ApprovalRequest) => {
        const requestState = randomUUID();
        call.reply(inputRequired({ inputRequests: { approval: questionOf(approval) }, requestState }));
        return this.#park(requestState, call);
      };
      this.#executor
        .execute(request, { signal: call.controller.signal, approve })
        .then((outcome) => call.reply(outcome));
    });
  }

  /** A client that gives up between rounds says nothing, so a parked call must expire by itself. */
  #park(requestState: string, call: Call): Promise<Decision> {
    return new Promise((resolve) => {
      const decide = (decision: Decision) => {
        this.#parked.delete(requestState);
        clearTimeout(expiry);
        resolve(decision);
      };
      const expiry = setTimeout(decide, this.#timeoutMs, NO_ANSWER).unref();
      this.#parked.set(requestState, { call, decide });
    });
  }
}

function follow(signal: AbortSignal, controller: AbortController): void {
  if (signal.aborted) controller.abort();
  else signal.addEventListener("abort", () => controller.abort());
}
