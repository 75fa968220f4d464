// An approval request as an MCP elicitation, and the client's reply as a decision.
import type { ClientCapabilities, ElicitRequest } from "@modelcontextprotocol/server";
import { characterBoundary, countLineFeeds } from "../../core/cut.ts";
import type { ApprovalRequest, Decision } from "../../executor/approval.ts";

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
 * Some accept a form with no fields by themselves. So there is one, and it has no default.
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
