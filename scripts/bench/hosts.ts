import { ok } from "node:assert/strict";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { installOnDemand } from "../on-demand.ts";
import { SMALL_FILE } from "./library.ts";
import { AGENT_TOOLS, compare, runToEnd } from "./measure.ts";

const REFERENCE = "@modelcontextprotocol/server-filesystem";

/** A server is ready once it has listed its tools. */
async function connect(...args: string[]): Promise<Client> {
  const client = new Client({ name: "bench", version: "1" });
  const env = process.env as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: "ignore" }));
  await client.listTools();
  return client;
}

async function call(client: Client, name: string, input: Record<string, unknown>, expected: string): Promise<void> {
  const [first] = (await client.callTool({ name, arguments: input })).content;
  ok(first?.type === "text" && first.text.includes(expected), JSON.stringify(first));
}

export async function benchHosts(root: string): Promise<void> {
  const home = installOnDemand("reference-server", { [REFERENCE]: "2026.8.31" });
  const reference = join(home, "node_modules", REFERENCE, "dist", "index.js");
  const start = { ours: () => connect(AGENT_TOOLS, "mcp", "--root", root), peer: () => connect(reference, root) };
  const [ours, peer] = [await start.ours(), await start.peer()];
  await compare({
    work: "Glob over MCP, 1,000 hits",
    beside: "the reference server's `search_files`",
    target: 0.05,
    rounds: 7,
    ours: () => call(ours, "list_files", { glob: "**/*.test.ts" }, "file-19980.test.ts"),
    peer: () => call(peer, "search_files", { path: root, pattern: "**/*.test.ts" }, "file-19980.test.ts"),
  });
  await compare({
    work: "Read over MCP, with audit and masking",
    beside: "its `read_text_file`",
    target: 0.8,
    rounds: 5_000,
    ours: () => call(ours, "read_file", { path: SMALL_FILE }, "export const"),
    peer: () => call(peer, "read_text_file", { path: join(root, SMALL_FILE) }, "export const"),
  });

  const clients = [ours, peer];
  await compare({
    work: "MCP start to ready",
    beside: "the same server",
    target: 1,
    rounds: 15,
    ours: async () => clients.push(await start.ours()),
    peer: async () => clients.push(await start.peer()),
  });
  await Promise.all(clients.map((client) => client.close()));

  const request = JSON.stringify({ tool: "read_file", input: { path: SMALL_FILE } });
  await compare({
    work: "One CLI read",
    beside: "`node -e 0`",
    target: 3,
    rounds: 41,
    ours: () => runToEnd([process.execPath, AGENT_TOOLS, "--root", root, request]),
    peer: () => runToEnd([process.execPath, "-e", "0"]),
  });
}
