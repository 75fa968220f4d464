// The list of built-in tools.

import { applyPatchTool } from "../changes/tools/apply-patch.ts";
import { deleteFileTool } from "../changes/tools/delete-file.ts";
import { editFileTool } from "../changes/tools/edit-file.ts";
import { listChangesTool } from "../changes/tools/list-changes.ts";
import { moveFileTool } from "../changes/tools/move-file.ts";
import { undoChangeTool } from "../changes/tools/undo-change.ts";
import { writeFileTool } from "../changes/tools/write-file.ts";
import { readOutputTool } from "../commands/read-output.ts";
import { runCommandTool } from "../commands/run-command.ts";
import { runShellTool } from "../commands/run-shell.ts";
import { listFilesTool, readFileTool } from "../file-tools.ts";
import { httpGetTool } from "../http/http-get.ts";
import { searchFilesTool } from "../search/search-files.ts";
import type { ToolDefinition } from "../tool.ts";

/** The one place where the executor's side names a tool. */
export const BUILT_IN_TOOLS: readonly ToolDefinition[] = [
  readFileTool,
  listFilesTool,
  searchFilesTool,
  writeFileTool,
  editFileTool,
  applyPatchTool,
  moveFileTool,
  deleteFileTool,
  undoChangeTool,
  listChangesTool,
  runCommandTool,
  runShellTool,
  readOutputTool,
  httpGetTool,
];
