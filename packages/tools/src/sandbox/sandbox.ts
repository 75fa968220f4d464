// The sandbox interface: run a program, given what it may read and write. Nothing outside this folder knows of mounts.

import type { Rules } from "../boundary/file-rules.ts";
import { ToolError } from "../core/errors.ts";
import { type ProcessRequest, type ProcessResult, runProcess } from "../system/run-process.ts";
import { probeSandbox, type SandboxLimits, sandboxArgv } from "./bubblewrap.ts";
import type { SandboxView } from "./mounts.ts";
import { ensureStateFolder, quarantine } from "./quarantine.ts";
import { survey } from "./survey.ts";
import { viewOf } from "./view.ts";

export type { SandboxLimits };

export interface SandboxJob {
  /** Its `cwd` is the real path of the workspace. */
  process: ProcessRequest;
  /** What they protect is hidden. */
  rules: Rules;
  writable: boolean;
  /** More to read: absolute, from "~/", or from the root. */
  readable: readonly string[];
  stateDir: string;
  limits: SandboxLimits;
  /** Told of protected files that the program wrote. */
  warn(warning: string): void;
}

/** Throws SANDBOX_UNAVAILABLE unless this machine can start a sandbox. */
export async function requireSandbox(root: string): Promise<void> {
  const status = await probeSandbox(root);
  if (status.available) return;
  const hint = "Nothing was run. The user can install bubblewrap on Linux, or run the host in a container.";
  throw new ToolError("SANDBOX_UNAVAILABLE", status.reason, { hint });
}

/** Finds what to hide, runs the program, and then takes away the protected files that it wrote. */
export async function runInSandbox(job: SandboxJob): Promise<ProcessResult> {
  const places = { root: job.process.cwd, stateDir: ensureStateFolder(job.stateDir) };
  const look = (signal?: AbortSignal) => survey(places.root, job.rules, signal);
  const before = await look(job.process.signal);
  const confined = confine(job.process, viewOf(job, job.process, before, places), job.limits);
  try {
    return await runProcess(confined);
  } finally {
    if (job.writable) (await quarantine(before, look, places.stateDir)).forEach(job.warn);
  }
}

// pnpm can be set to install before it runs a script, which cannot work here.
const NO_INSTALL = { pnpm_config_verify_deps_before_run: "false" };

function confine(request: ProcessRequest, view: SandboxView, limits: SandboxLimits): ProcessRequest {
  // Secrets stay out of the argv, which other users can see. But bubblewrap must not obey the loader's variables, and
  // it sets HOME and TMPDIR itself.
  const isInner = ([name]: [string, unknown]) => /^(?:LD_|GCONV_PATH$|HOME$|TMPDIR$)/.test(name);
  const variables = Object.entries<string>({ ...NO_INSTALL, ...request.env });
  const innerEnv = Object.fromEntries(variables.filter(isInner));
  const env = Object.fromEntries(variables.filter((variable) => !isInner(variable)));
  return { ...request, env, argv: sandboxArgv({ ...view, argv: request.argv, cwd: request.cwd, limits, innerEnv }) };
}
