// Finds how the disk spells a name. On a Windows disk under Linux, "ENV~1" opens .env and "README.MD" opens Readme.md.

import { lstatSync, readdirSync, statfsSync } from "node:fs";
import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { childAddress, type Handle } from "./handles.ts";
import { caseless } from "./path-syntax.ts";

/** The `statfs` types of ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS and NFS, where a file has only the names that are listed. */
const PLAIN_DISKS = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0x6969];
const isPlainByDevice = new Map<number, boolean>();

/** The name under which `folder` lists `child`. Other systems tell it themselves, in the real path. */
export function diskSpelling(folder: Handle, child: Handle): string {
  if (process.platform !== "linux" || isPlain(folder)) return child.name;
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

function isPlain({ stats, address }: Handle): boolean {
  const known = isPlainByDevice.get(stats.dev) ?? PLAIN_DISKS.includes(statfsSync(address).type);
  isPlainByDevice.set(stats.dev, known);
  return known;
}
