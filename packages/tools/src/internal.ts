// For the course kit and the scripts. Exported only under the workspace condition, so it is not public API.

export { AUDIT_TABLE_HEADER, auditTableRow } from "./hosts/cli/audit-table.ts";
export {
  probeSandbox,
  type SandboxLimits,
  type SandboxRequest,
  type SandboxStatus,
  sandboxArgv,
} from "./sandbox/bubblewrap.ts";
export { toolchainOf } from "./sandbox/toolchain.ts";
export { type ProcessEnding, type ProcessRequest, type ProcessResult, runProcess } from "./system/run-process.ts";
