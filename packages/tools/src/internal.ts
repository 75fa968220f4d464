// For the course kit and the scripts. Exported only under the workspace condition, so it is not public API.

export { AUDIT_TABLE_HEADER, auditTableRow } from "./hosts/cli/audit-command.ts";
export { type SandboxLimits, type SandboxRequest, sandboxArgv } from "./sandbox/bubblewrap.ts";
export { toolchainOf } from "./sandbox/host.ts";
export { probeSandbox, type SandboxStatus } from "./sandbox/probe.ts";
export { cannotDelete } from "./system/files.ts";
export { type ProcessEnding, type ProcessRequest, type ProcessResult, runProcess } from "./system/run-process.ts";
