// Messages and log files for both suites.
import { join } from "node:path";
import { HEADER } from "#lab";
import { makeWorkspace } from "../../../test-support/workspace.ts";

export const user = (content) => ({ role: "user", content });
export const call = (id, args = "{}") => ({ id, type: "function", function: { name: "run", arguments: args } });
export const calling = (...ids) => ({ role: "assistant", content: "", tool_calls: ids.map((id) => call(id)) });
export const result = (id, content = "ok") => ({ role: "tool", tool_call_id: id, content });

export const line = (message) => `${JSON.stringify({ type: "message", message })}\n`;
export const log = (...messages) => HEADER + messages.map(line).join("");

/** The path of a log in a temporary folder. With no `content`, the file does not exist yet. */
export function logFile(content) {
  return join(makeWorkspace(content === undefined ? {} : { "session.jsonl": content }).root, "session.jsonl");
}
