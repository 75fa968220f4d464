// An approval request as an MCP elicitation, and the client's reply as a decision.
import type { ClientCapabilities, ElicitRequest } from "@modelcontextprotocol/server";
import { characterBoundary } from "../../core/cut.ts";
import type { ApprovalRequest, Decision } from "../../executor/approval.ts";

const PREVIEW_CHARACTERS = 200_000;

/** A bare `elicitation: {}` means forms; a client that names only `url` cannot show one. */
export function canElicit(capabilities: ClientCapabilities | undefined): boolean {
  const modes = capabilities?.elicitation;
  return modes !== undefined && (modes.form !== undefined || modes.url === undefined);
}

/** A form with no fields: the client's own accept and decline are the answer. */
export function questionOf({ tool, preview }: ApprovalRequest): ElicitRequest {
  const shown = preview.slice(0, characterBoundary(preview, PREVIEW_CHARACTERS));
  const hidden = preview.length - shown.length;
  const warning = hidden > 0 ? ` WARNING: the last ${hidden} characters are not shown. A yes covers them too.` : "";
  const message = `Allow ${tool}?${warning}\n\n${shown}`;
  const requestedSchema = { type: "object" as const, properties: {} };
  return { method: "elicitation/create", params: { mode: "form", message, requestedSchema } };
}

export function decisionOf(action: string | undefined): Decision {
  if (action === "accept") return { approved: true, by: "mcp-user" };
  if (action !== "decline") return NO_ANSWER;
  return { approved: false, by: "mcp-user", hint: "The user declined. Ask them what they want instead." };
}

export const NO_ANSWER: Decision = {
  approved: false,
  by: "nobody",
  hint: "The question was dismissed, or not answered in time.",
};

export function cannotAsk({ askedBy }: ApprovalRequest): Decision {
  const hint =
    "This MCP client cannot put the question to its user. The user can start the server with " +
    `--allow ${askedBy.join(",")}, or set "allow" in a --policy file.`;
  return { approved: false, by: "nobody", hint };
}
