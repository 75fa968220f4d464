// Builds the command line that runs a program under bubblewrap, and checks that this machine allows it.

import { homedir } from "node:os";
import { ToolError } from "../core/errors.ts";
import { findProgram, realPathOf, trustedFolders } from "../system/find-program.ts";
import { type ProcessRequest, runProcess } from "../system/run-process.ts";
import { canBeEmptied, mountFlags, type SandboxView } from "./mounts.ts";

/** Each holds for one process at a time, not for all of them together. */
export interface SandboxLimits {
  cpuSeconds?: number;
  /** Heap and other private memory. Address space is not limited: V8 reserves gigabytes that it never uses. */
  memoryBytes?: number;
  /** The largest file that may be written. */
  fileBytes?: number;
}

export interface SandboxRequest extends SandboxView {
  /** For a program that is installed outside /usr, put `toolchainOf(program)` in `readOnly`. */
  argv: ProcessRequest["argv"];
  /** The working folder inside. */
  cwd: string;
  limits?: SandboxLimits;
  /** Set inside only. For variables such as LD_PRELOAD, which must not act on bubblewrap itself. */
  innerEnv?: Record<string, string>;
}

export type SandboxStatus = { available: true } | { available: false; reason: string };

// No --new-session: `runProcess` already starts one, and by staying in its group the sandbox's init is sure to be killed.
const ISOLATION = ["--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent"];
const PROBE_TIMEOUT_MS = 20_000;

/**
 * The argv to give `runProcess` so that a program runs under bubblewrap. It sees the system's folders, what the request
 * names, an empty HOME and /tmp, and a loopback of its own. No process outlives it. It gets the environment that
 * `runProcess` is given, and a signal shows as exit code 128 + its number. Ask `probeSandbox` first.
 * Throws SANDBOX_UNAVAILABLE if a program that it needs is missing.
 */
export function sandboxArgv({ argv, cwd, limits = {}, innerEnv, ...view }: SandboxRequest): ProcessRequest["argv"] {
  if (process.platform !== "linux") throw new ToolError("SANDBOX_UNAVAILABLE", "The sandbox needs Linux");
  const bwrap = helper("bwrap", "bubblewrap", cwd);
  const realHome = realPathOf(homedir()) ?? "";
  // The same path as outside, so that a read-only ~/.rustup or the like is found where it is looked for.
  const home = canBeEmptied(realHome) ? realHome : "/home/sandbox";
  const variables = Object.entries({ HOME: home, TMPDIR: "/tmp", ...innerEnv });
  const limiting = limitFlags(limits);
  // Passing a limit ends a process with a core dump, which would be litter.
  const prlimit = limiting.length > 0 ? [helper("prlimit", "util-linux", cwd), "--core=0", ...limiting, "--"] : [];
  return [
    bwrap,
    ...ISOLATION,
    ...mountFlags({ ...view, readOnly: [...(view.readOnly ?? []), ...prlimit.slice(0, 1)] }, home),
    ...variables.flatMap((variable) => ["--setenv", ...variable]),
    ...["--chdir", cwd, "--", ...prlimit, ...argv],
  ];
}

/**
 * Starts a small sandbox to see whether this machine allows one. `reason` is a sentence for a person. Never rejects.
 * No bubblewrap is taken from `workspace`, a real path.
 */
export async function probeSandbox(workspace?: string): Promise<SandboxStatus> {
  try {
    const argv = sandboxArgv({
      argv: ["/bin/sh", "-c", ":"],
      cwd: workspace ?? "/dev",
      readOnly: workspace ? [workspace] : [],
    });
    const run = { argv, cwd: "/", env: {}, timeoutMs: PROBE_TIMEOUT_MS, maxOutputBytes: 4_096 };
    const { ending, exitCode, stderr } = await runProcess(run);
    if (exitCode === 0) return { available: true };
    const said = stderr.toString().trim().split("\n")[0] || ending;
    return { available: false, reason: `bubblewrap cannot start a sandbox here; it needs user namespaces (${said})` };
  } catch (error) {
    return { available: false, reason: error instanceof ToolError ? error.reason : "bubblewrap cannot be started" };
  }
}

function limitFlags({ cpuSeconds, memoryBytes, fileBytes }: SandboxLimits): string[] {
  return [
    // The first number sends SIGXCPU, which says why; the second kills a process that ignores it.
    cpuSeconds === undefined ? [] : `--cpu=${cpuSeconds}:${cpuSeconds + 1}`,
    memoryBytes === undefined ? [] : `--data=${memoryBytes}`,
    fileBytes === undefined ? [] : `--fsize=${fileBytes}`,
  ].flat();
}

/** It runs unconfined, so it is never taken from the working folder or from a package's node_modules/.bin. */
function helper(name: string, debianPackage: string, cwd: string): string {
  const folders = trustedFolders(process.env.PATH, cwd).filter((folder) => !folder.includes("/node_modules/"));
  const found = findProgram(name, folders, cwd);
  if (found) return found;
  throw new ToolError("SANDBOX_UNAVAILABLE", `"${name}" is not on the PATH; install the package ${debianPackage}`);
}
