import { ok } from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createExecutor } from "@coding-agent/tools";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { installOnDemand } from "../on-demand.ts";
import { makeTree } from "./inputs.ts";
import { addSmallFile, SMALL_FILE } from "./library.ts";
import { AGENT_TOOLS, compare, printHeader, runToEnd } from "./measure.ts";

const REFERENCE = "@modelcontextprotocol/server-filesystem";
/** Each side works once a second, and finds the processor as idle as the other does. */
const PACED = { rounds: 25, pause: () => sleep(500) };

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
  const reads = {
    beside: "its `read_text_file`",
    target: 0.75,
    ours: () => call(ours, "read_file", { path: SMALL_FILE }, "export const"),
    peer: () => call(peer, "read_text_file", { path: join(root, SMALL_FILE) }, "export const"),
  };
  await compare({ work: "Read over MCP, with audit and masking, in a burst", rounds: 5_000, ...reads });
  await compare({ work: "The same, one a second", ...PACED, ...reads });

  const clients = [ours, peer];
  // Servers that were left running would use up the warm memory, and so add the same delay to both sides.
  const closeAll = () => Promise.all(clients.splice(0).map((client) => client.close()));
  await compare({
    work: "MCP start to ready",
    beside: "the same server",
    target: 0.5,
    rounds: 15,
    pause: closeAll,
    ours: async () => clients.push(await start.ours()),
    peer: async () => clients.push(await start.peer()),
  });
  await closeAll();

  const request = JSON.stringify({ tool: "read_file", input: { path: SMALL_FILE } });
  const cliRead = (work: string, folder: string) =>
    compare({
      work,
      beside: "`node -e 0`",
      target: folder === root ? undefined : 3,
      rounds: 41,
      ours: () => runToEnd([process.execPath, AGENT_TOOLS, "--root", folder, request]),
      peer: () => runToEnd([process.execPath, "-e", "0"]),
    });
  const small = makeTree(`${root}-small`, 400);
  addSmallFile(small);
  await cliRead("One CLI read, in 400 files", small);
  await cliRead("The same in the whole tree", root);
}

/** At a model's pace, a read in a large tree must cost no more than in a small one. */
export async function benchPaced(scratch: string): Promise<void> {
  async function readerIn(folders: number) {
    const root = join(scratch, `folders-${folders}`);
    for (let index = 0; index < folders; index++) {
      const folder = join(root, `package-${Math.floor(index / 100)}`, `module-${index}`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, "index.ts"), "");
    }
    addSmallFile(root);
    const executor = await createExecutor({ root });
    return async () => ok((await executor.execute({ tool: "read_file", input: { path: SMALL_FILE } })).ok);
  }
  const sides = { ours: await readerIn(10_000), peer: await readerIn(20) };
  printHeader("Work", "Beside", "Ours", "Peer", "Ratio", "Target", "");
  await compare({
    work: "A read a second, in 10,000 folders",
    beside: "the same in 20",
    target: 1.5,
    ...PACED,
    ...sides,
  });
}
