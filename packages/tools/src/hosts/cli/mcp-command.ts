// `agent-tools mcp`: serves the tools over standard input and output.

import { randomUUID } from "node:crypto";
import { inspect } from "node:util";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { escapeBlock, quote, ToolError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Executor } from "../../executor/executor.ts";
import { createMcpServer } from "../mcp/server.ts";
import { onStopSignal, openExecutor, type SharedFlags } from "./shared.ts";

interface McpFlags extends SharedFlags {
  /** Each one a list with commas. */
  allow?: string[];
  approvalTimeout: string;
  structured?: boolean;
}

/** The transport hangs up past this. It leaves room for any JSON escaping of a request that is within our limit. */
const MESSAGE_BYTES = 8 * LIMITS.requestBytes;
const DAY_SECONDS = 86_400;

/** Serves until the client hangs up. Standard output belongs to the protocol, so all else goes to standard error. */
export async function serveMcp(flags: McpFlags): Promise<void> {
  const options = { approvalTimeoutMs: parseSeconds(flags.approvalTimeout) * 1_000, structured: flags.structured };
  const executor = await openFor(flags);
  // Other commands exit at once on a broken pipe. Here the transport closes, and open requests are recorded first.
  process.stdout.removeAllListeners("error");
  process.stderr.on("error", () => {});
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MESSAGE_BYTES });
  const connection = serveStdio(({ era }) => createMcpServer(executor, era, options), {
    transport,
    onerror: (error) => report(error.message),
  });
  await new Promise<void>((stop) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      stop();
    };
    onStopSignal(stop);
  });
  await connection.close();
  // Cancels what is under way or awaits an answer, and records it.
  await executor.close();
}

async function openFor({ allow = [], ...flags }: McpFlags): Promise<Executor> {
  if (flags.root === undefined) {
    throw new ToolError("INVALID_INPUT", "agent-tools mcp needs --root DIR or AGENT_ROOT", {
      hint: "A client starts its servers in a folder of its own choosing, so the current folder is no safe default.",
    });
  }
  const allowed = allow.flatMap((list) => list.split(",")).map((name) => name.trim());
  const executor = await openExecutor(flags, {
    preapproved: { tools: allowed, by: "--allow" },
    context: { caller: "mcp", session: randomUUID() },
    onUnexpectedError: (error) => report(inspect(error)),
  });
  const permitted = allowed.length > 0 ? executor.describe().map(({ name }) => name) : [];
  for (const name of allowed) {
    if (!permitted.includes(name)) report(`The policy denies ${name}, and --allow does not change that.`);
  }
  return executor;
}

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= DAY_SECONDS) return seconds;
  throw new ToolError("INVALID_INPUT", `--approval-timeout takes seconds, up to ${DAY_SECONDS}; not ${quote(text)}`);
}

function report(text: string): void {
  process.stderr.write(`agent-tools: ${escapeBlock(text)}\n`);
}
