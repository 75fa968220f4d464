// Opens one name inside a folder without following links: by descriptor on Linux, by path elsewhere.

import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  realpathSync,
  type Stats,
  statfsSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { quote, ToolError } from "../core/errors.ts";
import { caseless } from "../core/paths.ts";

/** A file, folder or link that has been reached without following a link. */
export interface Handle {
  /** Its name in its folder, as the disk spells it. */
  name: string;
  stats: Stats;
  /** A path by which the system reaches it. With descriptors, no later rename or link can redirect it. */
  address: string;
  close(): void;
}

/** The part of the walk that differs between platforms: how to reach the root, and a child of a folder. */
export interface Opener {
  openRoot(root: string): Handle;
  openChild(folder: Handle, name: string): Handle;
  /** For opening a handle's address to read it. */
  readFlags: number;
}

/** The address of a name in a folder. Only the last step is by name, so use it with calls that follow no link. */
export function childAddress(folder: Handle, name: string): string {
  return folder.address + sep + name;
}

// Node has no names for these two. O_PATH opens without reading, so a named pipe or a device is not affected.
const LINUX_O_PATH = 0o10000000;
const MACOS_O_NOFOLLOW_ANY = 0x20000000;

/** /proc/self is a link. We resolve it once here, because following it at every step is slow. */
const DESCRIPTORS =
  process.platform === "linux" && existsSync("/proc/self/fd") ? realpathSync.native("/proc/self/fd") : undefined;

function hold(path: string, name: string, flags: number): Handle {
  const descriptor = openSync(path, LINUX_O_PATH | flags);
  const close = () => closeSync(descriptor);
  try {
    return { name, stats: fstatSync(descriptor), address: `${DESCRIPTORS}/${descriptor}`, close };
  } catch (error) {
    close();
    throw error;
  }
}

/** Linux: each step starts from its parent's descriptor, so swapping a folder for a link meanwhile has no effect. */
const descriptorOpener: Opener = {
  openRoot: (root) => hold(root, "", 0),
  openChild: (folder, name) => hold(childAddress(folder, name), name, constants.O_NOFOLLOW),
  readFlags: constants.O_RDONLY | constants.O_NONBLOCK,
};

/** Elsewhere: the same steps by path. No existing link gets past it, but one that is swapped in mid-call could. */
export const portableOpener: Opener = {
  openRoot(root) {
    const address = realpathSync.native(root);
    return { name: "", stats: statSync(address), address, close() {} };
  },
  openChild(folder, name) {
    const path = join(folder.address, name);
    const stats = lstatSync(path);
    // The real path also spells out Windows's short names, so GIT~1 is judged as .git.
    const address = stats.isSymbolicLink() ? path : realpathSync.native(path);
    if (dirname(address) !== folder.address) {
      throw new ToolError("OUTSIDE_WORKSPACE", "A folder on the path was replaced by a link during the call");
    }
    return { name: basename(address), stats, address, close() {} };
  },
  readFlags:
    constants.O_RDONLY |
    constants.O_NONBLOCK |
    (process.platform === "darwin" ? MACOS_O_NOFOLLOW_ANY : constants.O_NOFOLLOW),
};

export const opener: Opener = DESCRIPTORS ? descriptorOpener : portableOpener;

/** The `statfs` types of ext4, XFS, Btrfs, tmpfs, overlayfs and ZFS. */
const LOCAL_DISKS = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1];
const NFS = 0x6969;
/** A fact about the machine, so every workspace shares it. */
const typeByDevice = new Map<number, number>();

/** On Linux, "other" includes the Windows disks, where "ENV~1" opens .env and "README.MD" opens Readme.md. */
export function diskType(address: string, device: number): "local" | "nfs" | "other" {
  const type = typeByDevice.get(device) ?? statfsSync(address).type;
  typeByDevice.set(device, type);
  if (type === NFS) return "nfs";
  return LOCAL_DISKS.includes(type) ? "local" : "other";
}

/** The name under which `folder` lists `child`. On macOS and Windows, `realpath` has already told us. */
export function diskSpelling(folder: Handle, child: Handle): string {
  if (process.platform !== "linux" || diskType(folder.address, folder.stats.dev) !== "other") return child.name;
  const names = readdirSync(folder.address);
  if (names.includes(child.name)) return child.name;

  const inodeOf = (name: string) => lstatSync(childAddress(folder, name), { throwIfNoEntry: false })?.ino;
  const wanted = caseless(child.name);
  const byCase = names.filter((name) => caseless(name) === wanted);
  const [spelling, another] = byCase.length === 1 ? byCase : names.filter((name) => inodeOf(name) === child.stats.ino);
  if (spelling !== undefined && another === undefined) return spelling;
  throw new ToolError("PATH_NOT_ALLOWED", `${quote(child.name)} is the disk's alias for another name`, {
    hint: "List the folder to see the exact names.",
  });
}
