// The public API. A test compares it with a snapshot, so it changes only on purpose.

import "./core/dispose-symbols.ts";

export type { FileRules } from "./boundary/file-rules.ts";
export { RUN_BY_OTHERS } from "./boundary/file-rules.ts";
export { DEFAULT_PROTECTED } from "./boundary/protected-paths.ts";
export type { ChangeOptions, JournalOptions } from "./changes/define.ts";
export type { ChangeAction, ChangedFile, ChangeResult, ChangeSummary, LeftFile } from "./changes/results.ts";
export type { Edit } from "./changes/text/edits.ts";
export { applyPatch, type PatchOptions } from "./changes/tools/apply-patch.ts";
export { type DeleteFolderOptions, type DeleteOptions, deleteFile } from "./changes/tools/delete-file.ts";
export { type EditOptions, editFile } from "./changes/tools/edit-file.ts";
export { listChanges } from "./changes/tools/list-changes.ts";
export { type MoveOptions, moveFile } from "./changes/tools/move-file.ts";
export { type UndoOptions, undoChange } from "./changes/tools/undo-change.ts";
export { type WriteOptions, writeFile } from "./changes/tools/write-file.ts";
export type { ActionPolicy, SandboxPolicy } from "./commands/actions.ts";
export type { CommandResult } from "./commands/output.ts";
export type { Slot } from "./commands/slots.ts";
export { ERROR_LABELS, type ErrorCode, ToolError, type ToolErrorOptions } from "./core/errors.ts";
export type { Digest } from "./core/hash.ts";
export { LIMITS, type Limits } from "./core/limits.ts";
export type { ApprovalRequest, Approver, Decision, Preapproval } from "./executor/approval.ts";
export type {
  AuditRecord,
  AuditSink,
  CallerContext,
  CompletedRecord,
  FailedRecord,
  RequestedRecord,
} from "./executor/audit.ts";
export { type AuditEntry, type ReadAuditOptions, readAuditLog } from "./executor/audit.ts";
export type { BuiltInCalls, CallsWith } from "./executor/calls.ts";
export type { Checkpoints, UndoToOptions } from "./executor/checkpoints.ts";
export { createExecutor, type ExecuteOptions, type Executor, type ExecutorOptions } from "./executor/executor.ts";
export type { Policy, ToolPolicy } from "./executor/policy.ts";
export type { ToolDescription } from "./executor/registry.ts";
export type { Failure, Outcome, Success } from "./executor/result.ts";
export { type ListOptions, listFiles, type ReadOptions, readFile, readWorkspaceFile } from "./file-tools.ts";
export type { HttpResult } from "./http/http-get.ts";
export { type HttpOptions, httpGet } from "./http/http-get.ts";
export type {
  Entry,
  LeftOut,
  ListResult,
  Match,
  MatchingFile,
  ReadPage,
  ReadResult,
  SearchResult,
  Skipped,
} from "./read/results.ts";
export { type SearchOptions, searchFiles } from "./search/search-files.ts";
export {
  type AuditedFile,
  defineTool,
  type Effect,
  type Grant,
  type Mode,
  type MustAsk,
  type Prepared,
  type Preview,
  type ToolContext,
  type ToolDefinition,
  type ToolImage,
} from "./tool.ts";
export { type CommonOptions, resolveWorkspacePath } from "./workspace-path.ts";
