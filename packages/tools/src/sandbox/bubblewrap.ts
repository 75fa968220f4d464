// Builds the command line that runs a program under bubblewrap, from what is readable, writable and hidden.

import { lstatSync, readlinkSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative, resolve } from "node:path";
import { ToolError } from "../core/errors.ts";
import { isInside } from "../core/paths.ts";
import { realPathOf } from "../system/files.ts";
import { findProgram, type ProcessRequest, trustedFolders } from "../system/run-process.ts";

/** What a sandbox sees of the host beside the system's folders, each at its own path. Where paths nest, the inner one wins. */
export interface SandboxView {
  /** Folders or files. Those that do not exist are passed over. */
  readOnly?: readonly string[];
  /** Real paths of folders that exist. */
  writable?: readonly string[];
  /** Paths to cover, also where a link shows them: a folder looks empty, and a file cannot be opened. Keep them out of `writable` ones. */
  hidden?: readonly string[];
  /** Read-only files or folders of the host that appear at another path inside. */
  moved?: readonly [source: string, inside: string][];
  /** Folders that start empty and are thrown away, as /tmp and the home folder are. */
  temporary?: readonly string[];
  /** Folders that start as they are on the host, and whose changes are thrown away. Needs bubblewrap 0.11. */
  borrowed?: readonly string[];
  overlay?: OverlayMount;
}

/** The workspace as a stack of layers: itself, then scratch/mask, then scratch/upper, which takes every write. */
export interface OverlayMount {
  root: string;
  scratch: string;
  writable: boolean;
  /** Who mounts it. After "unshare", it is ready at scratch/merged. */
  mounter: "bubblewrap" | "unshare";
}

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
  /** Text to write to standard error if the program leaves other processes running. */
  backgroundMark?: string;
}

// No --new-session: `runProcess` already starts one, and by staying in its group the sandbox's init is sure to be killed.
const ISOLATION = ["--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--as-pid-1"];
// The shell is the sandbox's first process. When it ends, the kernel ends all others before bubblewrap returns, so
// nothing can still be writing while we look at what was written. The script is fixed: arguments stay arguments.
// "kill -0 -1" tells whether any other process exists. One that was just told to stop gets 0.2 s to do so.
const INIT_SCRIPT = `mark=$1; shift; "$@"; code=$?
for wait in \${mark:+0.01 0.04 0.15 0}; do
  kill -0 -1 2>/dev/null || break
  if [ $wait = 0 ]; then printf %s "$mark" >&2; else sleep $wait; fi
done
exit $code`;
// Mounts the overlay for a bubblewrap that cannot. Its layers have short relative names, so no path needs escaping.
const MOUNT_SCRIPT =
  'cd "$1" && "$2" -t overlay -o userxattr,lowerdir=mask:workspace,upperdir=upper,workdir=work overlay merged && shift 2 && exec "$@"';

/**
 * The argv to give `runProcess` so that a program runs under bubblewrap. It sees the system's folders, what the request
 * names, an empty HOME and /tmp, and a loopback of its own. No process outlives it. It gets the environment that
 * `runProcess` is given, and a signal shows as exit code 128 + its number. Ask `probeSandbox` first.
 * Throws SANDBOX_UNAVAILABLE if a program that it needs is missing.
 */
export function sandboxArgv(request: SandboxRequest): ProcessRequest["argv"] {
  const { argv, cwd, limits = {}, innerEnv, backgroundMark = "", ...view } = request;
  if (process.platform !== "linux") throw new ToolError("SANDBOX_UNAVAILABLE", "The sandbox needs Linux");
  const workspace = view.overlay?.root ?? cwd;
  const bwrap = helper("bwrap", "bubblewrap", workspace);
  const realHome = realPathOf(homedir()) ?? "";
  // The same path as outside, so that a read-only ~/.rustup or the like is found where it is looked for.
  const home = canBeEmptied(realHome) ? realHome : "/home/sandbox";
  const variables = Object.entries({ HOME: home, TMPDIR: "/tmp", ...innerEnv });
  const limiting = limitFlags(limits);
  // A process that passes a limit dumps core, and that file would land in the workspace. So turn core dumps off.
  const prlimit =
    limiting.length > 0 ? [helper("prlimit", "util-linux", workspace), "--core=0", ...limiting, "--"] : [];
  const start = view.overlay?.mounter === "unshare" ? mountingFirst(view.overlay, bwrap) : ([bwrap] as const);
  return [
    ...start,
    ...ISOLATION,
    ...mountFlags({ ...view, readOnly: [...(view.readOnly ?? []), ...prlimit.slice(0, 1)] }, home),
    ...variables.flatMap((variable) => ["--setenv", ...variable]),
    ...["--chdir", cwd, "--", "/bin/sh", "-c", INIT_SCRIPT, "sh", backgroundMark, ...prlimit, ...argv],
  ];
}

/** Before 0.11, bubblewrap has no overlays. Then we mount one as root of a user namespace, and step down again. */
function mountingFirst({ root, scratch }: OverlayMount, bwrap: string): ProcessRequest["argv"] {
  const [unshare, mount] = [helper("unshare", "util-linux", root), helper("mount", "mount", root)];
  const mounting = ["/bin/sh", "-c", MOUNT_SCRIPT, "sh", scratch, mount];
  const asBefore = ["--uid", String(process.getuid?.()), "--gid", String(process.getgid?.())];
  return [unshare, "--map-root-user", "--mount", ...mounting, bwrap, ...asBefore];
}

function limitFlags({ cpuSeconds, memoryBytes, fileBytes }: SandboxLimits): string[] {
  return [
    // The soft limit sends SIGXCPU, by which we can name the cause. The hard limit kills a process that ignores it.
    cpuSeconds === undefined ? [] : `--cpu=${cpuSeconds}:${cpuSeconds + 1}`,
    memoryBytes === undefined ? [] : `--data=${memoryBytes}`,
    fileBytes === undefined ? [] : `--fsize=${fileBytes}`,
  ].flat();
}

/** A program that sets the sandbox up. It runs unconfined, so it is never taken from `cwd` or a node_modules/.bin. */
export function helper(name: string, debianPackage: string, cwd: string): string {
  const folders = trustedFolders(process.env.PATH, cwd).filter((folder) => !folder.includes("/node_modules/"));
  const found = findProgram(name, folders, cwd);
  if (found) return found;
  throw new ToolError("SANDBOX_UNAVAILABLE", `"${name}" is not on the PATH; install the package ${debianPackage}`);
}

const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];
// The least that programs need from /etc. To show all its public files, see `Host` in host.ts.
const SYSTEM_SETTINGS = [
  ...["ld.so.cache", "ld.so.conf", "ld.so.conf.d", "alternatives", "os-release", "localtime", "fonts", "mime.types"],
  ...["passwd", "group", "nsswitch.conf", "hosts", "protocols", "services"],
  ...["ssl/certs", "ssl/openssl.cnf", "pki/tls/certs", "pki/ca-trust", "crypto-policies"],
].map((name) => `/etc/${name}`);

/** bubblewrap's flags for one mount. The last word is always its path inside the sandbox. */
type Mount = string[];

/** bubblewrap's flags for the whole file system. `home` becomes an empty, private folder, as /tmp does. */
function mountFlags(view: SandboxView, home: string): string[] {
  const { readOnly = [], writable = [], hidden = [], moved = [], temporary = [], borrowed = [], overlay } = view;
  const mounts = SYSTEM_FOLDERS.filter(realPathOf).map(systemMount);
  for (const path of ["/tmp", home, ...temporary]) mounts.push(["--tmpfs", path]);
  for (const path of writable) mounts.push(["--bind", path, path]);
  const wanted = [...SYSTEM_SETTINGS, ...readOnly].map((path) => resolve(path)).filter(realPathOf);
  for (const mount of wanted.map((path) => ["--ro-bind", path, path]).sort(outerFirst)) {
    // Mounting again what already shows would fail where the path is a link.
    if (!isReadOnly(pathOf(mount), mounts)) mounts.push(mount);
  }
  // A folder that is mounted through a link shows its files under the link's name, so they are covered there.
  const secrets = hidden.flatMap((path) => realPathOf(path) ?? []);
  const covered = mounts.flatMap(([flag, path = ""]) => {
    const source = flag?.endsWith("bind") && realPathOf(path);
    if (!source) return [];
    return secrets.filter((secret) => isInside(source, secret)).map((secret) => join(path, relative(source, secret)));
  });
  for (const path of borrowed) mounts.push(["--overlay-src", path, "--tmp-overlay", path]);
  for (const [source, path] of moved) mounts.push(["--ro-bind", source, path]);
  if (overlay) mounts.push(overlayMount(overlay));
  for (const path of new Set(covered)) {
    if (!covered.some((outer) => outer !== path && isInside(outer, path))) mounts.push(cover(path));
  }
  return ["--proc", "/proc", "--dev", "/dev", ...mounts.sort(outerFirst).flat(), "--remount-ro", "/"];
}

/** Whether a folder can be replaced by an empty one without taking the system away. */
function canBeEmptied(path: string): boolean {
  return path.startsWith("/") && !/^\/(?:usr\/?)?(?:s?bin|lib|dev.*|proc.*)?$/.test(path);
}

function systemMount(path: string): Mount {
  return lstatSync(path).isSymbolicLink() ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path];
}

function overlayMount({ root, scratch, writable, mounter }: OverlayMount): Mount {
  const lower = ["--overlay-src", root, "--overlay-src", join(scratch, "mask")];
  const upper = ["--overlay", join(scratch, "upper"), join(scratch, "work"), root];
  const mount = mounter === "unshare" ? ["--bind", join(scratch, "merged"), root] : [...lower, ...upper];
  return writable ? mount : [...mount, "--remount-ro", root];
}

/** Covers a file with /dev/null, which cannot be opened on such a mount. A program would trust an empty file. */
function cover(path: string): Mount {
  return statSync(path).isDirectory() ? ["--tmpfs", path, "--remount-ro", path] : ["--ro-bind", "/dev/null", path];
}

function isReadOnly(path: string, mounts: readonly Mount[]): boolean {
  const around = mounts.filter((mount) => isInside(pathOf(mount), path)).sort(outerFirst);
  return ["--ro-bind", "--symlink"].includes(around.at(-1)?.[0] ?? "");
}

function pathOf(mount: Mount): string {
  return mount.at(-1) as string;
}

function outerFirst(first: Mount, second: Mount): number {
  return pathOf(first).length - pathOf(second).length;
}
