export * from "@coding-agent/agent/subagents";
