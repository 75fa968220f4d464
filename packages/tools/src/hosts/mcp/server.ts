// The MCP server: lists the tools, and passes each call to the executor.

import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  isInputRequiredResult,
  type ProtocolEra,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Tool,
  type ToolAnnotations,
} from "@modelcontextprotocol/server";
import { characterBoundary, withNote } from "../../core/cut.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Approver } from "../../executor/approval.ts";
import type { Executor } from "../../executor/executor.ts";
import type { ToolDescription } from "../../executor/registry.ts";
import type { Outcome } from "../../executor/result.ts";
import type { Effect } from "../../tool.ts";
import { VERSION } from "../version.ts";
import { canElicit, cannotAsk, decisionOf, inRounds, type McpRequest, NO_ANSWER, questionOf } from "./approval.ts";

const INSTRUCTIONS =
  "These tools work inside one workspace. Give paths relative to its root. " +
  "A refusal starts with a code, and its hint says what to send instead.";
const PROGRESS_INTERVAL_MS = 2_000;

interface McpOptions {
  approvalTimeoutMs: number;
  /** Also give each result as data. Several clients then show their model that in place of the text. */
  structured?: boolean;
}

/** An executor as an MCP server. `era` is "modern" from revision 2026-07-28 on, and "legacy" before it. */
export function createMcpServer(executor: Executor, era: ProtocolEra, options: McpOptions): Server {
  const { approvalTimeoutMs, structured = false } = options;
  const server = new Server(
    { name: "agent-tools", version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  const serveRound = inRounds(executor, approvalTimeoutMs);

  function execute(request: unknown, mcpReq: McpRequest) {
    const { signal } = mcpReq;
    const capabilities = era === "modern" ? capabilitiesSentWith(mcpReq) : server.getClientCapabilities();
    if (!canElicit(capabilities)) return executor.execute(request, { signal, approve: cannotAsk });
    if (era === "modern") return serveRound(request, mcpReq);
    return executor.execute(request, { signal, approve: askDuringCall(mcpReq, approvalTimeoutMs) });
  }

  server.setRequestHandler("tools/list", () => ({
    tools: executor.describe().map((tool) => toMcpTool(tool, structured)),
  }));
  // A registered handler never sees a malformed call, which would then miss the audit log. The fallback sees them all.
  server.fallbackRequestHandler = async ({ method, params }, { mcpReq }) => {
    if (method !== "tools/call") throw new ProtocolError(ProtocolErrorCode.MethodNotFound, "Method not found");
    using _heartbeat = startHeartbeat(mcpReq);
    const reply = await execute({ tool: params?.name, input: params?.arguments }, mcpReq);
    return isInputRequiredResult(reply) ? reply : toMcpResult(reply, structured);
  };
  return server;
}

function capabilitiesSentWith(mcpReq: McpRequest): ClientCapabilities | undefined {
  const envelope: Record<string, unknown> | undefined = mcpReq.envelope;
  return envelope?.[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
}

function askDuringCall(mcpReq: McpRequest, timeout: number): Approver {
  return (approval) =>
    mcpReq.send(questionOf(approval), { signal: approval.signal, timeout }).then(decisionOf, () => NO_ANSWER);
}

/** Clients give up on a call after a minute or so. Those that ask for progress can wait as long as it keeps coming. */
function startHeartbeat(mcpReq: McpRequest): NodeJS.Timeout | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  const beat = () =>
    mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress: ++progress } });
  // A closed connection cancels the call anyway.
  return setInterval(() => beat().catch(() => {}), PROGRESS_INTERVAL_MS);
}

const ANNOTATIONS: Record<Effect, ToolAnnotations> = {
  read: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
  change: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
  run: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
  // Not marked read-only: clients run such tools without asking, and a URL can carry data out.
  network: { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
};

/** Clients hang up on a message over 10 MB. This much JSON is at most 3 MB as UTF-8. */
const STRUCTURED_CHARACTERS = 1_000_000;

function toMcpTool(tool: ToolDescription, structured: boolean): Tool {
  const { name, description, inputSchema, effect } = tool;
  const output = structured && { outputSchema: tool.outputSchema };
  return { name, description, inputSchema, ...output, annotations: ANNOTATIONS[effect] };
}

function toMcpResult(outcome: Outcome, structured: boolean): CallToolResult {
  const content: CallToolResult["content"] = [{ type: "text", text: outcome.text }];
  for (const { mediaType, data } of outcome.images ?? []) content.push({ type: "image", mimeType: mediaType, data });
  const _meta = { "agent-tools/id": outcome.id };
  // The 1.x client checks even an error's structured content against the output schema, so errors carry none.
  if (!outcome.ok) return { content, isError: true, _meta: { ..._meta, "agent-tools/code": outcome.error.code } };
  if (!structured) return { content, _meta };
  const structuredContent = fitStructured(outcome.result);
  const isCut = structuredContent !== outcome.result;
  return { content, structuredContent, _meta: isCut ? { ..._meta, "agent-tools/cut": true } : _meta };
}

/** `result` itself if it fits a message. Otherwise its strings and arrays are shortened, so it still fits its schema. */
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
