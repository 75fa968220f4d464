// Builds the command line that runs a program under bubblewrap.

import { homedir } from "node:os";
import { ToolError } from "../core/errors.ts";
import { realPathOf } from "../system/files.ts";
import { findProgram, trustedFolders } from "../system/find-program.ts";
import type { ProcessRequest } from "../system/run-process.ts";
import { canBeEmptied, mountFlags, type OverlayMount, type SandboxView } from "./mounts.ts";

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

// No --new-session: `runProcess` already starts one, and by staying in its group the sandbox's init is sure to be killed.
const ISOLATION = ["--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--as-pid-1"];
// The shell is the sandbox's first process. When it ends, the kernel ends all others before bubblewrap returns, so
// nothing can still be writing while we look at what was written. The script is fixed: arguments stay arguments.
const INIT = ["/bin/sh", "-c", '"$@"; exit', "sh"];
// Mounts the overlay for a bubblewrap that cannot. Its layers have short relative names, so no path needs escaping.
const MOUNT_SCRIPT =
  'cd "$1" && "$2" -t overlay -o userxattr,lowerdir=mask:workspace,upperdir=upper,workdir=work overlay merged && shift 2 && exec "$@"';

/**
 * The argv to give `runProcess` so that a program runs under bubblewrap. It sees the system's folders, what the request
 * names, an empty HOME and /tmp, and a loopback of its own. No process outlives it. It gets the environment that
 * `runProcess` is given, and a signal shows as exit code 128 + its number. Ask `probeSandbox` first.
 * Throws SANDBOX_UNAVAILABLE if a program that it needs is missing.
 */
export function sandboxArgv({ argv, cwd, limits = {}, innerEnv, ...view }: SandboxRequest): ProcessRequest["argv"] {
  if (process.platform !== "linux") throw new ToolError("SANDBOX_UNAVAILABLE", "The sandbox needs Linux");
  const workspace = view.overlay?.root ?? cwd;
  const bwrap = helper("bwrap", "bubblewrap", workspace);
  const realHome = realPathOf(homedir()) ?? "";
  // The same path as outside, so that a read-only ~/.rustup or the like is found where it is looked for.
  const home = canBeEmptied(realHome) ? realHome : "/home/sandbox";
  const variables = Object.entries({ HOME: home, TMPDIR: "/tmp", ...innerEnv });
  const limiting = limitFlags(limits);
  // Passing a limit ends a process with a core dump, which would be litter.
  const prlimit =
    limiting.length > 0 ? [helper("prlimit", "util-linux", workspace), "--core=0", ...limiting, "--"] : [];
  const start: ProcessRequest["argv"] =
    view.overlay?.mounter === "unshare" ? mountingFirst(view.overlay, bwrap) : [bwrap];
  return [
    ...start,
    ...ISOLATION,
    ...mountFlags({ ...view, readOnly: [...(view.readOnly ?? []), ...prlimit.slice(0, 1)] }, home),
    ...variables.flatMap((variable) => ["--setenv", ...variable]),
    ...["--chdir", cwd, "--", ...INIT, ...prlimit, ...argv],
  ];
}

/** Before 0.11, bubblewrap has no overlays. Then we mount one as root of a user namespace, and step down again. */
function mountingFirst({ root, scratch }: OverlayMount, bwrap: string): ProcessRequest["argv"] {
  const [unshare, mount] = [helper("unshare", "util-linux", root), helper("mount", "mount", root)];
  const asBefore = ["--uid", String(process.getuid?.()), "--gid", String(process.getgid?.())];
  return [
    unshare,
    "--map-root-user",
    "--mount",
    "/bin/sh",
    "-c",
    MOUNT_SCRIPT,
    "sh",
    scratch,
    mount,
    bwrap,
    ...asBefore,
  ];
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
export function helper(name: string, debianPackage: string, cwd: string): string {
  const folders = trustedFolders(process.env.PATH, cwd).filter((folder) => !folder.includes("/node_modules/"));
  const found = findProgram(name, folders, cwd);
  if (found) return found;
  throw new ToolError("SANDBOX_UNAVAILABLE", `"${name}" is not on the PATH; install the package ${debianPackage}`);
}
