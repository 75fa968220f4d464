export * from "@coding-agent/agent/compaction";
export { splitSteps } from "@coding-agent/agent/messages";
