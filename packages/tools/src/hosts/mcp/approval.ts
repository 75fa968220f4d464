// Puts an approval request to an MCP client, and turns the client's reply into a decision.

import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import {
  type ClientCapabilities,
  type ElicitRequest,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { onAbort } from "../../core/async.ts";
import { characterBoundary, countLineFeeds } from "../../core/cut.ts";
import type { ApprovalRequest, Decision } from "../../executor/approval.ts";
import type { Executor } from "../../executor/executor.ts";
import type { Outcome } from "../../executor/result.ts";

const PREVIEW_CHARACTERS = 200_000;

/** We know that the client answered. Whether it asked a person first, we cannot know. */
const CLIENT = "mcp-client";

/** A bare `elicitation: {}` means forms; a client that names only `url` cannot show one. */
export function canElicit(capabilities: ClientCapabilities | undefined): boolean {
  const modes = capabilities?.elicitation;
  return modes !== undefined && (modes.form !== undefined || modes.url === undefined);
}

/**
 * Some clients show only three lines, or one screen with no mark where it ends. So the paths and the size come first.
 * Some accept a form with no fields without asking anyone. So the form has one field, with no default.
 */
export function questionOf({ tool, summary, preview }: ApprovalRequest): ElicitRequest {
  const detail = preview.slice(summary.length + 1).trimEnd();
  const shown = detail.slice(0, characterBoundary(detail, PREVIEW_CHARACTERS));
  const hidden = detail.length - shown.length;
  const warning = hidden > 0 ? ` WARNING: the last ${hidden} characters are not shown. A yes covers them too.` : "";
  const below = detail === "" ? "" : `\n${countLineFeeds(detail) + 1} lines follow.${warning}\n${shown}`;
  const message = `Allow ${tool}${lineCounts(detail)}? ${summary}${below}`;
  const properties = { allow: { type: "boolean" as const, title: `Allow ${tool}` } };
  const requestedSchema = { type: "object" as const, properties, required: ["allow"] };
  return { method: "elicitation/create", params: { mode: "form", message, requestedSchema } };
}

/** Such as " (+3 -1 lines)", if `detail` holds a diff. */
function lineCounts(detail: string): string {
  const counts = { "+": 0, "-": 0 };
  let isInHunk = false;
  for (const [mark] of detail.matchAll(/^(?:diff --git |@@|[+-])/gm)) {
    if (mark !== "+" && mark !== "-") isInHunk = mark === "@@";
    else if (isInHunk) counts[mark]++;
  }
  return counts["+"] + counts["-"] > 0 ? ` (+${counts["+"]} -${counts["-"]} lines)` : "";
}

export function decisionOf(reply: { action?: string; content?: Record<string, unknown> }): Decision {
  const { action, content } = reply;
  if (action === "accept" && content?.allow === true) return { approved: true, by: CLIENT };
  if (action !== "accept" && action !== "decline") return NO_ANSWER;
  const hint =
    "The client did not say yes. Ask the user what they want. If they saw no question, they can use --allow.";
  return { approved: false, by: CLIENT, hint };
}

export const NO_ANSWER: Decision = {
  approved: false,
  by: "nobody",
  hint: "The question was dismissed, or not answered in time. A client with no user needs the server's --allow.",
};

export function cannotAsk({ askedBy }: ApprovalRequest): Decision {
  const hint =
    "This MCP client cannot put the question to its user. The user can start the server with " +
    `--allow ${askedBy.join(",")}, or set "allow" in a --policy file.`;
  return { approved: false, by: "nobody", hint };
}

export type McpRequest = ServerContext["mcpReq"];
type Reply = Outcome | InputRequiredResult;

/** A request that the executor has begun. */
interface Call {
  request: unknown;
  controller: AbortController;
  /** Answers the round that is now open. A command can ask twice: before it runs, and about what it wrote. */
  reply(reply: Reply): void;
}

/**
 * From revision 2026-07-28 a server cannot ask in the middle of a call. It replies with the question, and the client
 * sends the call again with the answer. Between those two rounds the request stays parked inside the executor, so
 * what runs is what was shown, and the audit log has one request. Gives the function that serves one round.
 */
export function inRounds(
  executor: Executor,
  timeoutMs: number,
): (request: unknown, round: McpRequest) => Promise<Reply> {
  const parked = new Map<unknown, { call: Call; decide(decision: Decision): void }>();

  function askAndPark(call: Call, approval: ApprovalRequest): Promise<Decision> {
    const requestState = randomUUID();
    call.reply(inputRequired({ inputRequests: { approval: questionOf(approval) }, requestState }));
    return new Promise((resolve) => {
      const decide = (decision: Decision) => {
        parked.delete(requestState);
        clearTimeout(expiry);
        resolve(decision);
      };
      // A client that gives up between rounds says nothing, so a parked call must expire by itself.
      const expiry = setTimeout(decide, timeoutMs, NO_ANSWER).unref();
      parked.set(requestState, { call, decide });
    });
  }

  // A round ends with the outcome or with a question, whichever comes first.
  return (request, round) =>
    new Promise((reply) => {
      const waiting = parked.get(round.requestState());
      // An answer that is stale, forged or about something else counts for nothing: the request starts afresh.
      if (waiting && isDeepStrictEqual(waiting.call.request, request)) {
        const answer = inputResponse(round.inputResponses, "approval");
        onAbort(round.signal, () => waiting.call.controller.abort());
        waiting.call.reply = reply;
        waiting.decide(decisionOf(answer.kind === "elicit" ? answer : {}));
      } else {
        const call: Call = { request, controller: new AbortController(), reply };
        onAbort(round.signal, () => call.controller.abort());
        const approve = (approval: ApprovalRequest) => askAndPark(call, approval);
        executor.execute(request, { signal: call.controller.signal, approve }).then((outcome) => call.reply(outcome));
      }
    });
}
