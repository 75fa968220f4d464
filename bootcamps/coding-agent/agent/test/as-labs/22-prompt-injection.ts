export { guardedCall } from "@coding-agent/agent/injection";
// The attack on the toy is no part of the agent.
export { plantedIssue } from "../../../labs/22-prompt-injection/solution/src/injection.ts";

/** The agent needs no such function, since its subagents call the parent's guarded tools. This does the same. */
export const childSession = (parent) => ({ sources: parent.sources, save: () => parent.save(), messages: [] });
