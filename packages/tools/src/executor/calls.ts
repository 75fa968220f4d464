// The built-in tools, and the types that let the compiler check a call of one. A test compares them with the schemas.

import type * as z from "zod";
import type { JournalOptions } from "../changes/define.ts";
import type { ChangeResult, ChangeSummary } from "../changes/results.ts";
import type { Edit } from "../changes/text/edits.ts";
import { applyPatchTool, type PatchOptions } from "../changes/tools/apply-patch.ts";
import { type DeleteFolderOptions, deleteFileTool } from "../changes/tools/delete-file.ts";
import { type EditOptions, editFileTool } from "../changes/tools/edit-file.ts";
import { listChangesTool } from "../changes/tools/list-changes.ts";
import { type MoveOptions, moveFileTool } from "../changes/tools/move-file.ts";
import { type UndoOptions, undoChangeTool } from "../changes/tools/undo-change.ts";
import { type WriteOptions, writeFileTool } from "../changes/tools/write-file.ts";
import { type CommandResult, readOutputTool } from "../commands/output.ts";
import { runCommandTool } from "../commands/run-command.ts";
import { runShellTool } from "../commands/run-shell.ts";
import { type ListOptions, listFilesTool, type ReadOptions, readFileTool } from "../file-tools.ts";
import { type HttpResult, httpGetTool } from "../http/http-get.ts";
import type { ListResult, ReadPage, SearchResult } from "../read/results.ts";
import { type SearchOptions, searchFilesTool } from "../search/search-files.ts";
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

/** A tool takes its function's arguments and options, except those that the executor sets. */
type Call<Input, Result> = { input: Omit<Input, keyof JournalOptions>; result: Result };
type Timed = { timeoutMs?: number };

/** The input and the result of each built-in tool. */
export interface BuiltInCalls {
  read_file: Call<{ path: string; lineNumbers?: boolean } & ReadOptions, ReadPage>;
  list_files: Call<{ path?: string } & ListOptions, ListResult>;
  search_files: Call<{ pattern: string } & SearchOptions, SearchResult>;
  write_file: Call<{ path: string; content: string } & WriteOptions, ChangeResult>;
  edit_file: Call<{ path: string; edits: readonly Edit[] } & EditOptions, ChangeResult>;
  apply_patch: Call<{ patch: string } & PatchOptions, ChangeResult>;
  move_file: Call<{ from: string; to: string } & MoveOptions, ChangeResult>;
  delete_file: Call<{ path: string } & DeleteFolderOptions, ChangeResult>;
  undo_change: Call<{ changeId: string } & UndoOptions, ChangeResult>;
  list_changes: Call<object, { changes: ChangeSummary[]; diff: string }>;
  run_command: Call<{ command: string; args?: readonly (string | number)[] } & Timed, CommandResult>;
  run_shell: Call<{ script: string; cwd?: string } & Timed, CommandResult>;
  read_output: Call<
    { outputId: string; stream?: "stdout" | "stderr"; startLine?: number; startColumn?: number },
    { content: string; totalLines: number; nextLine?: number; nextColumn?: number }
  >;
  http_get: Call<
    { url: string; offset?: number; expectedSha256?: string; encoding?: string; maxBytes?: number } & Timed,
    HttpResult & { truncated: boolean; nextOffset?: number }
  >;
}

/** The built-in calls, and those of the custom tools whose names the compiler knows. */
export type CallsWith<Custom extends ToolDefinition> = BuiltInCalls & {
  [Tool in Custom as string extends Tool["name"] ? never : Tool["name"]]: {
    input: z.input<Tool["input"]>;
    result: z.output<Tool["output"]>;
  };
};

/**
 * What may be sent for a value. In `const input = { mode: "files" }` the mode is just a string, and the `changeId` of an
 * earlier result may be null. Such values are checked when the request runs.
 */
type Widened<T> = T extends string
  ? T | (string & {})
  : T extends readonly (infer Item)[]
    ? readonly Widened<Item>[]
    : { [Key in keyof T]: Widened<T[Key]> | null | undefined };

/**
 * The compiler infers the tool's `Name`, the `Sent` input and its `Keys` from the request. When it cannot, as for a
 * model's raw request, each falls back to its constraint, and that part is checked only when the request runs.
 */
export type RequestFor<Calls, Name extends keyof Calls, Keys extends string, Sent> =
  | (keyof Calls extends Name
      ? unknown
      : { tool: Name; input?: InputFor<Calls[Name]["input" & keyof Calls[Name]], Keys, Sent> })
  // No request has this form. It only shows the compiler where to find the three.
  | { tool: Name; input: Record<Keys, never> & Sent };

type InputFor<Input, Keys extends string, Sent> = [string extends Keys ? never : Keys] extends [never]
  ? unknown
  : Widened<Input> | (Widened<Omit<Input, UnknownKeys<Sent>>> & Partial<Record<UnknownKeys<Sent>, unknown>>);

type UnknownKeys<Sent> = { [Key in keyof Sent]: unknown extends Sent[Key] ? Key : never }[keyof Sent];

export type ResultFor<Calls, Name extends keyof Calls> = keyof Calls extends Name
  ? unknown
  : Calls[Name]["result" & keyof Calls[Name]];
