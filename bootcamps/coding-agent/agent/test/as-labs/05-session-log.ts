export { closeOpenCalls, INTERRUPTED } from "@coding-agent/agent/messages";
export * from "@coding-agent/agent/session-log";
