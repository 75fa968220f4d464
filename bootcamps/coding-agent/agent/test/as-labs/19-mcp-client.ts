export * from "@coding-agent/agent/mcp/channel";
export * from "@coding-agent/agent/mcp/client";
