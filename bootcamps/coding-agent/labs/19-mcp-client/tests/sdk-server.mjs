// A server built on the official SDK, as most servers are. It shares no code with the lab.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

serveStdio(() => {
  const server = new McpServer({ name: "shop", version: "1.0.0" });
  server.registerTool("stock.count", { inputSchema: z.object({ item: z.string() }) }, ({ item }) => ({
    content: [{ type: "text", text: `${item}: 3` }],
  }));
  server.registerTool("crash", {}, () => process.exit(7));
  return server;
});
