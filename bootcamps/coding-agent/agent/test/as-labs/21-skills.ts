export * from "@coding-agent/agent/skills";
