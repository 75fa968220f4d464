export { createEventParser } from "@coding-agent/agent/model/events";
export { joinCalls, readReply } from "@coding-agent/agent/model/stream";
