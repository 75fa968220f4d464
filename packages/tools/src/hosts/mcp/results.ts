// Translates tool descriptions and outcomes into MCP's forms.

import type { CallToolResult, Tool, ToolAnnotations } from "@modelcontextprotocol/server";
import { characterBoundary, withNote } from "../../core/cut.ts";
import { LIMITS } from "../../core/limits.ts";
import type { ToolDescription } from "../../executor/registry.ts";
import type { Outcome } from "../../executor/result.ts";
import type { Effect } from "../../tool.ts";

const ANNOTATIONS: Record<Effect, ToolAnnotations> = {
  read: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
  change: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
  run: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
  // Clients run read-only tools unasked, and even a fetch carries data out in its URL.
  network: { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
};

/** Clients hang up on a message over 10 MB. This much JSON is at most 3 MB as UTF-8. */
const STRUCTURED_CHARACTERS = 1_000_000;

export function toMcpTool(tool: ToolDescription, structured: boolean): Tool {
  const { name, description, inputSchema, outputSchema, effect } = tool;
  return { name, description, inputSchema, ...(structured && { outputSchema }), annotations: ANNOTATIONS[effect] };
}

export function toMcpResult(outcome: Outcome, structured: boolean): CallToolResult {
  const content: CallToolResult["content"] = [{ type: "text", text: outcome.text }];
  for (const { mediaType, data } of outcome.images ?? []) content.push({ type: "image", mimeType: mediaType, data });
  const _meta = { "agent-tools/id": outcome.id };
  // The 1.x client holds even an error's structured content to the output schema, so a refusal has none.
  if (!outcome.ok) return { content, isError: true, _meta: { ..._meta, "agent-tools/code": outcome.error.code } };
  if (!structured) return { content, _meta };
  const structuredContent = fitStructured(outcome.result);
  const isCut = structuredContent !== outcome.result;
  return { content, structuredContent, _meta: isCut ? { ..._meta, "agent-tools/cut": true } : _meta };
}

/** `result` itself if it fits a message. Otherwise the same shape, so the same schema, with less in it. */
export function fitStructured(result: unknown): unknown {
  let fitted = result;
  for (let room = LIMITS.resultBytes; room > 0; room = Math.floor(room / 2)) {
    if (JSON.stringify(fitted).length <= STRUCTURED_CHARACTERS) break;
    fitted = shorten(result, room);
  }
  return fitted;
}

function shorten(value: unknown, room: number): unknown {
  // Ids, hashes and paths always stay whole.
  if (typeof value === "string") return shortenText(value, Math.max(room, LIMITS.pathBytes));
  if (Array.isArray(value)) return value.slice(0, room).map((item) => shorten(item, room));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, shorten(item, room)]));
}

function shortenText(text: string, room: number): string {
  if (text.length <= room) return text;
  const end = characterBoundary(text, room);
  return withNote(text.slice(0, end), `Cut: ${text.length - end} more characters`);
}
