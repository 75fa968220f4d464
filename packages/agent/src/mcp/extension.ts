// Starts the MCP servers that the user named, and makes each of their tools a tool of the executor.
import { defineTool, type Mode, type ToolDefinition, ToolError } from "@coding-agent/tools";
import * as z from "zod";
import { AgentError, textOf } from "../errors.ts";
import type { Extension, Setup } from "../extensions.ts";
import { parseJson } from "../messages.ts";
import type { Tools } from "../tools.ts";
import { startServer } from "./channel.ts";
import * as product from "./client.ts";
import { readServerFile } from "./server-file.ts";

/** The part that lab 19 can take the place of. */
export type Client = Pick<typeof product, "Connection" | "initialize" | "listTools" | "callTool" | "offerTools">;

/** Long, because npx may have to download the server first. */
const START_MS = 60_000;
const CALL_MS = 300_000;

export async function mcpServers(setup: Setup, client: Client = product): Promise<Extension> {
  const { serverFile, project = setup.root, policy, terminal } = setup;
  if (serverFile === undefined) return {};
  const servers = [...(await readServerFile(serverFile, project))];
  const started = servers.map(([server, config]) => ({ server, channel: startServer(config) }));
  const close = async () => void (await Promise.all(started.map(({ channel }) => channel.close())));

  async function connect({ server, channel }: (typeof started)[number]) {
    try {
      const connection = new client.Connection(channel);
      const deadline = AbortSignal.timeout(START_MS);
      await client.initialize(connection, deadline);
      return { server, connection, listed: await client.listTools(connection, deadline) };
    } catch (error) {
      const cause = `${textOf(error).en}\n${channel.log()}`.trim();
      throw new AgentError(
        `The MCP server ${server} did not start: ${cause}`,
        `MCP 服务器 ${server} 没能启动：${cause}`,
      );
    }
  }
  const connected = await Promise.all(started.map(connect)).catch(async (error) => {
    await close();
    throw error;
  });

  const entries = Object.entries(policy?.tools ?? {});
  const modes = Object.fromEntries<Mode>(entries.map(([name, to]) => [name, typeof to === "string" ? to : to?.mode]));
  const schemas = new Map<string, Record<string, unknown>>();
  const tools: ToolDefinition[] = [];
  for (const { server, connection, listed } of connected) {
    const offers = client.offerTools(server, listed, [...schemas.keys()], modes);
    const count = `${offers.length} / ${listed.length}`;
    terminal.say(`MCP server ${server}: ${count} tools offered`, `MCP 服务器 ${server}：提供 ${count} 个工具`, "dim");
    for (const offer of offers) {
      schemas.set(offer.name, offer.tool.inputSchema);
      tools.push(asTool(server, offer, (input, signal) => client.callTool(connection, offer.tool.name, input, signal)));
    }
  }
  return { tools, wrap: (inner) => withServerSchemas(inner, schemas), close };
}

type CallServer = (input: object, signal: AbortSignal) => ReturnType<Client["callTool"]>;

function asTool(server: string, { name, tool }: product.Offer, callServer: CallServer): ToolDefinition {
  return defineTool({
    name,
    description: tool.description ?? tool.name,
    // We cannot know what a server does with its input, so every call counts as sending data out.
    effect: "network",
    defaultPolicy: "ask",
    input: z.object({ arguments: z.looseObject({}) }),
    output: z.string(),
    prepare: (input, { signal }) => ({
      preview: {
        summary: `Call ${tool.name} on the MCP server ${server}`,
        detail: JSON.stringify(input.arguments, null, 2),
      },
      async run() {
        const deadline = AbortSignal.timeout(CALL_MS);
        const { text, isError } = await callServer(input.arguments, AbortSignal.any([signal, deadline])).catch(
          (error) => {
            signal.throwIfAborted();
            const cause = deadline.aborted ? `No reply within ${CALL_MS / 1000} s` : textOf(error).en;
            throw new ToolError("MCP_FAILED", cause, {
              hint: "Check whether the call took effect before you repeat it.",
            });
          },
        );
        if (isError) throw new ToolError("MCP_TOOL_FAILED", text);
        return text || "[The result is empty]";
      },
    }),
  });
}

/**
 * The executor checks input with zod, but a server describes its input in JSON Schema, and checks it itself. So the model
 * is shown the server's schema, and the executor gets what the model wrote under the one key `arguments`.
 */
function withServerSchemas(inner: Tools, schemas: Map<string, Record<string, unknown>>): Tools {
  return {
    ...inner,
    specs: inner.specs.map((spec) => ({ ...spec, inputSchema: schemas.get(spec.name) ?? spec.inputSchema })),
    call: (name, args, options) =>
      inner.call(name, schemas.has(name) ? JSON.stringify({ arguments: parseJson(args) ?? args }) : args, options),
  };
}
