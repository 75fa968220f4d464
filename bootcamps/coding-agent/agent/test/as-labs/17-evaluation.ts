export * from "@coding-agent/agent/eval/harness";
