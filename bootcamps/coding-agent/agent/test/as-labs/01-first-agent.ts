export { answerCall, runAgent } from "@coding-agent/agent/loop";
// The agent has no list_folder tool, so the lab's own tool and scripted model drive the agent's loop.
export { EMPTY_FOLDER, listFolderTool, scriptedModel } from "../../../labs/01-first-agent/solution/src/index.ts";
