// The list of built-in tools.

import { changeTools } from "../changes/change-tools.ts";
import { runCommandTool } from "../commands/run-command.ts";
import { listFilesTool, readFileTool } from "../file-tools.ts";
import { httpGetTool } from "../http/http-get.ts";
import { searchFilesTool } from "../search/search-files.ts";
import type { ToolDefinition } from "../tool.ts";

/** The one place where the executor's side names a tool. */
export const BUILT_IN_TOOLS: readonly ToolDefinition[] = [
  readFileTool,
  listFilesTool,
  searchFilesTool,
  ...changeTools,
  runCommandTool,
  httpGetTool,
];
