export * from "@coding-agent/agent/prompt";
// The agent does not add the time to a user's message, so that one function is the lab's own.
export { userMessage } from "../../../labs/02-system-prompt/solution/src/index.ts";
