// The MCP server: lists the tools, and passes each call to the executor.

import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  isInputRequiredResult,
  type ProtocolEra,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Approver } from "../../executor/approval.ts";
import type { Executor } from "../../executor/executor.ts";
import { VERSION } from "../version.ts";
import { canElicit, cannotAsk, decisionOf, NO_ANSWER, questionOf } from "./elicitation.ts";
import { toMcpResult, toMcpTool } from "./results.ts";
import { Rounds } from "./rounds.ts";

const INSTRUCTIONS =
  "These tools work inside one workspace. Give paths relative to its root. " +
  "A refusal starts with a code, and its hint says what to send instead.";
const PROGRESS_INTERVAL_MS = 2_000;

export interface McpOptions {
  approvalTimeoutMs: number;
  /** Also give each result as data. Several clients then show their model that in place of the text. */
  structured: boolean;
}

/** An executor as an MCP server. `era` is "modern" from revision 2026-07-28 on, and "legacy" before it. */
export function createMcpServer(executor: Executor, era: ProtocolEra, options: McpOptions): Server {
  const { approvalTimeoutMs, structured } = options;
  const server = new Server(
    { name: "agent-tools", version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  const rounds = new Rounds(executor, approvalTimeoutMs);

  function execute(request: unknown, context: ServerContext) {
    const { signal } = context.mcpReq;
    const capabilities = era === "modern" ? capabilitiesSentWith(context) : server.getClientCapabilities();
    if (!canElicit(capabilities)) return executor.execute(request, { signal, approve: cannotAsk });
    if (era === "modern") return rounds.play(request, context);
    return executor.execute(request, { signal, approve: askDuringCall(context, approvalTimeoutMs) });
  }

  server.setRequestHandler("tools/list", () => ({
    tools: executor.describe().map((tool) => toMcpTool(tool, structured)),
  }));
  // A registered handler never sees a malformed call, which would then miss the audit log. The fallback sees them all.
  server.fallbackRequestHandler = async ({ method, params }, context) => {
    if (method !== "tools/call") throw new ProtocolError(ProtocolErrorCode.MethodNotFound, "Method not found");
    const heartbeat = startHeartbeat(context);
    try {
      const reply = await execute({ tool: params?.name, input: params?.arguments }, context);
      return isInputRequiredResult(reply) ? reply : toMcpResult(reply, structured);
    } finally {
      clearInterval(heartbeat);
    }
  };
  return server;
}

function capabilitiesSentWith({ mcpReq }: ServerContext): ClientCapabilities | undefined {
  const envelope: Record<string, unknown> | undefined = mcpReq.envelope;
  return envelope?.[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
}

function askDuringCall({ mcpReq }: ServerContext, timeout: number): Approver {
  return (approval) =>
    mcpReq.send(questionOf(approval), { signal: approval.signal, timeout }).then(decisionOf, () => NO_ANSWER);
}

/** Clients give up on a call after a minute or so. Those that ask for progress can wait as long as it keeps coming. */
function startHeartbeat({ mcpReq }: ServerContext): NodeJS.Timeout | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  const beat = () =>
    mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress: ++progress } });
  // A closed connection cancels the call anyway.
  return setInterval(() => beat().catch(() => {}), PROGRESS_INTERVAL_MS);
}
