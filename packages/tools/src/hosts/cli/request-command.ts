// `agent-tools REQUEST`.

export { runRequest } from "./shared.ts";
