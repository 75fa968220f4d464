// Turns what is readable, writable and hidden into bubblewrap's mounts.

import { lstatSync, readlinkSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isInside } from "../core/paths.ts";
import { realPathOf } from "../system/files.ts";

/** What a sandbox sees of the host beside the system's folders, each at its own path. The deepest entry decides. */
export interface SandboxView {
  /** Folders or files. Those that do not exist are passed over. */
  readOnly?: readonly string[];
  /** Real paths of folders that exist. */
  writable?: readonly string[];
  /** Real paths that appear as an empty folder or file, and cannot be changed. Keep them out of `writable` ones. */
  hidden?: readonly string[];
  /** Read-only, each at another path than its own. */
  moved?: readonly [source: string, inside: string][];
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

const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];
// Not all of /etc: it holds keys and passwords, which root could read.
const SYSTEM_SETTINGS = [
  ...["ld.so.cache", "ld.so.conf", "ld.so.conf.d", "alternatives", "os-release", "localtime", "fonts", "mime.types"],
  ...["passwd", "group", "nsswitch.conf", "hosts", "protocols", "services"],
  ...["ssl/certs", "ssl/openssl.cnf", "pki/tls/certs", "pki/ca-trust", "crypto-policies"],
].map((name) => `/etc/${name}`);

interface Mount {
  path: string;
  flags: string[];
}

/** bubblewrap's flags for the whole file system. `home` becomes an empty, private folder, as /tmp does. */
export function mountFlags(view: SandboxView, home: string): string[] {
  const { writable = [], hidden = [], overlay } = view;
  const scratch = ["/tmp", home].map((path) => ({ path, flags: ["--tmpfs", path] }));
  const wanted = (view.readOnly ?? []).map((path) => resolve(path)).filter(realPathOf);
  const system = [...SYSTEM_FOLDERS, ...SYSTEM_SETTINGS].filter(realPathOf);
  const visible = [...system, ...wanted, ...writable];
  const covered = hidden.filter((path) => realPathOf(path) && visible.some((folder) => isInside(folder, path)));

  const layers = [...system.map(systemMount), ...scratch, ...writable.map((path) => bind("--bind", path))];
  for (const path of wanted.sort(byLength)) {
    // Mounting again what already shows would fail where the path is a link.
    if (!isReadOnly(path, layers)) layers.push(bind("--ro-bind", path));
  }
  for (const [source, path] of view.moved ?? []) layers.push({ path, flags: ["--ro-bind", source, path] });
  if (overlay) layers.push(overlayMount(overlay));
  const outermost = covered.filter((path) => !withParents(dirname(path)).some((parent) => covered.includes(parent)));
  const mounts = [...layers, ...outermost.map(blank)].sort((a, b) => byLength(a.path, b.path));
  return ["--proc", "/proc", "--dev", "/dev", ...mounts.flatMap(({ flags }) => flags), "--remount-ro", "/"];
}

/** Whether a folder can be replaced by an empty one without taking the system away. */
export function canBeEmptied(path: string): boolean {
  return path.startsWith("/") && !/^\/(?:usr\/?)?(?:s?bin|lib|dev.*|proc.*)?$/.test(path);
}

function systemMount(path: string): Mount {
  const isAlias = SYSTEM_FOLDERS.includes(path) && lstatSync(path).isSymbolicLink();
  return isAlias ? { path, flags: ["--symlink", readlinkSync(path), path] } : bind("--ro-bind", path);
}

function overlayMount({ root, scratch, writable, mounter }: OverlayMount): Mount {
  const layer = (name: string) => join(scratch, name);
  const stack = [
    "--overlay-src",
    root,
    "--overlay-src",
    layer("mask"),
    "--overlay",
    layer("upper"),
    layer("work"),
    root,
  ];
  const flags = mounter === "unshare" ? ["--bind", layer("merged"), root] : stack;
  return { path: root, flags: writable ? flags : [...flags, "--remount-ro", root] };
}

function bind(flag: "--bind" | "--ro-bind", path: string): Mount {
  return { path, flags: [flag, path, path] };
}

function blank(path: string): Mount {
  const isFolder = statSync(path).isDirectory();
  return { path, flags: isFolder ? ["--tmpfs", path, "--remount-ro", path] : ["--dev-bind", "/dev/null", path] };
}

function isReadOnly(path: string, layers: readonly Mount[]): boolean {
  return ["--ro-bind", "--symlink"].includes(layerAt(path, layers)?.flags[0] ?? "");
}

function layerAt(path: string, layers: readonly Mount[]): Mount | undefined {
  const around = layers.filter((layer) => isInside(layer.path, path));
  return around.sort((a, b) => byLength(a.path, b.path)).at(-1);
}

function withParents(path: string): string[] {
  return dirname(path) === path ? [] : [...withParents(dirname(path)), path];
}

function byLength(first: string, second: string): number {
  return first.length - second.length;
}
