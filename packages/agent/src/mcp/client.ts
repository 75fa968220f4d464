// The three MCP requests that an agent needs, and the names under which the model gets a server's tools.
import type { Mode } from "@coding-agent/tools";
import * as z from "zod";
import type { Connection } from "./connection.ts";

export { Connection } from "./connection.ts";

/** Newest first. They do not differ in the few messages that this client uses. */
export const VERSIONS: readonly string[] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

/** It claims no capability, so a server cannot ask for our model, our folders or the user. */
export const HELLO: object = {
  protocolVersion: VERSIONS[0],
  capabilities: {},
  clientInfo: { name: "coding-agent", version: "1" },
};

/** A server may make up cursors without end. */
const MAX_PAGES = 100;

export interface ListedTool {
  name: string;
  description?: string;
  inputSchema: Record<string, unknown>;
}

export interface Offer {
  /** What the model calls it. */
  name: string;
  mode: "allow" | "ask";
  tool: ListedTool;
}

const helloSchema = z.object({ protocolVersion: z.string().optional() });
const pageSchema = z.object({
  tools: z.array(z.object({ name: z.string(), description: z.string().optional(), inputSchema: z.looseObject({}) })),
  nextCursor: z.string().nullish(),
});
const replySchema = z.object({
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
  isError: z.boolean().nullish(),
});

function checked<T>(schema: z.ZodType<T>, result: unknown): T {
  const { data, error } = schema.safeParse(result);
  if (error) throw new Error(`The reply is not valid MCP (回复不合协议): ${z.prettifyError(error)}`);
  return data;
}

export async function initialize(connection: Connection, signal?: AbortSignal): Promise<void> {
  const { protocolVersion = "" } = checked(helloSchema, await connection.request("initialize", HELLO, signal));
  if (!VERSIONS.includes(protocolVersion)) {
    throw new Error(`The server speaks MCP "${protocolVersion}", which this agent does not (协议版本不受支持)`);
  }
  connection.notify("notifications/initialized");
}

export async function listTools(connection: Connection, signal?: AbortSignal): Promise<ListedTool[]> {
  const pages: ListedTool[][] = [];
  let cursor: string | undefined;
  do {
    if (pages.length === MAX_PAGES) throw new Error(`The list of tools has over ${MAX_PAGES} pages (分页没有尽头)`);
    const page = checked(pageSchema, await connection.request("tools/list", { cursor }, signal));
    pages.push(page.tools);
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
  return pages.flat();
}

export async function callTool(
  connection: Connection,
  name: string,
  input: object,
  signal?: AbortSignal,
): Promise<{ text: string; isError: boolean }> {
  const result = await connection.request("tools/call", { name, arguments: input }, signal);
  const { content, isError } = checked(replySchema, result);
  const blocks = content.map((block) => (block.type === "text" ? block.text : `[${block.type} not shown]`));
  return { text: blocks.join("\n"), isError: isError ?? false };
}

/** Only the user's `modes` can allow a tool. A server's hint that its tool only reads is just the server's word. */
export function offerTools(
  server: string,
  listed: readonly ListedTool[],
  taken: readonly string[],
  modes: Record<string, Mode>,
): Offer[] {
  const used = new Set(taken);
  return listed.flatMap((tool) => {
    // Providers accept only these characters, and only 64. Two names can become equal here, and then the first stays.
    const name = `mcp__${server}__${tool.name}`.replace(/[^A-Za-z0-9_-]/g, "_").slice(0, 64);
    const mode = used.has(name) ? "deny" : (modes[name] ?? "ask");
    used.add(name);
    return mode === "deny" ? [] : [{ name, mode, tool }];
  });
}
