// Reads an overlay's upper layer as a list of writes. A deletion shows there as a character device, a "whiteout".

import * as fs from "node:fs";
import { join } from "node:path";
import { pacer } from "../core/async.ts";
import { inBatches } from "../core/collections.ts";
import { ToolError, throwIfAborted, unlessFailing } from "../core/errors.ts";
import { folderOf, joinPath } from "../core/paths.ts";
import { runProcess } from "../system/run-process.ts";
import type { Baseline } from "../workspace/baseline.ts";
import { type EntryKind, kindOf } from "../workspace/folders.ts";
import { sandboxArgv } from "./bubblewrap.ts";
import type { Overlay } from "./overlay.ts";

/** One path that a program created, changed or removed. */
export interface Write {
  path: string;
  /** What was there when the program began, and what it left. */
  before: EntryKind | "hidden" | null;
  after: EntryKind | null;
  /** The host path of what it left, and the status that this had when the program ended. */
  source: string;
  stats: fs.Stats | undefined;
  /** Whether its folder is one that the program made. */
  isInNewFolder: boolean;
  /** Whether someone else has changed this path in the workspace since the program began. */
  isStale(): boolean;
  /** Takes it out of a new folder, so that the rest of that folder can be moved whole. */
  discard(): void;
}

const LISTING_MS = 120_000;

export async function writesOf(overlay: Overlay, baseline: Baseline, signal?: AbortSignal): Promise<Write[]> {
  const { root, scratch } = overlay.mount;
  const writes: Write[] = [];
  const keptFolders: string[] = [];
  const newFolders = new Set<string>();
  const pace = pacer(signal);

  function add(path: string, after: Write["after"], stats?: fs.Stats, address?: Buffer): void {
    const before = baseline.kindAt(path);
    const source = join(overlay.upper, path);
    const isInNewFolder = newFolders.has(folderOf(path));
    // Nothing can have changed inside a folder that still does not exist.
    const isStale = () => !isInNewFolder && hasChanged(overlay, baseline, path, before);
    const discard = () => fs.rmSync(address ?? source, { recursive: true, force: true });
    if (before === null && after === null) return;
    // A program may save a withheld file's stand-in again, as it was. That changes nothing.
    if (before === "hidden" && after === "file" && isSameText(join(scratch, "mask", path), source)) return;
    if (after === "folder") newFolders.add(path);
    writes.push({ path, before, after, source, stats, isInNewFolder, isStale, discard });
    if (before === "folder") for (const inner of baseline.pathsIn(path)) add(inner, null);
  }

  async function visit(folder: string): Promise<void> {
    const upper = join(overlay.upper, folder);
    for (const bytes of fs.readdirSync(upper, "buffer")) {
      const name = bytes.toString();
      const path = joinPath(folder, name);
      if (!bytes.equals(Buffer.from(name))) {
        // No request could name it, so it counts as nothing that a workspace can take.
        add(path, "special", undefined, Buffer.concat([Buffer.from(`${upper}/`), bytes]));
        continue;
      }
      const stats = fs.lstatSync(join(upper, name));
      const kind = stats.isCharacterDevice() ? null : kindOf(stats);
      // The program may have locked us out of what it wrote.
      const needed = kind === "folder" ? 0o700 : kind === "file" ? 0o400 : 0;
      if ((stats.mode & needed) !== needed) fs.chmodSync(join(upper, name), stats.mode | needed);
      const before = baseline.kindAt(path);
      // A folder that someone else has made meanwhile can take the program's files as well.
      const isMadeMeanwhile = () => before === null && lstatOrNothing(join(root, path))?.isDirectory();
      if (kind === "folder" && (before === "folder" || isMadeMeanwhile())) keptFolders.push(path);
      else add(path, kind, stats);
      if (kind === "folder") await visit(path);
      await pace();
    }
  }

  await visit("");
  // A folder that was removed and made again has no whiteouts, only an attribute that Node cannot read.
  const written = new Set(writes.map(({ path }) => path));
  const visible = await listMerged(overlay, keptFolders, signal);
  for (const path of keptFolders.flatMap((folder) => baseline.pathsIn(folder))) {
    // A withheld file was never visible, so its absence means nothing.
    const isGone = !visible.has(path) && !written.has(path) && !baseline.hidden.has(path);
    if (isGone && lstatOrNothing(join(root, path))) add(path, null);
  }
  return writes;
}

function isSameText(standIn: string, written: string): boolean {
  const size = lstatOrNothing(standIn)?.isFile() && lstatOrNothing(standIn)?.size;
  return size === lstatOrNothing(written)?.size && fs.readFileSync(standIn).equals(fs.readFileSync(written));
}

function hasChanged({ mount, startedNs }: Overlay, baseline: Baseline, path: string, before: Write["before"]): boolean {
  const folder = folderOf(path);
  const inode = baseline.listings.get(folder)?.inode;
  // Renaming a folder changes the times of nothing inside it.
  if (inode !== undefined && Number(lstatOrNothing(join(mount.root, folder))?.ino) !== inode) return true;
  const now = lstatOrNothing(join(mount.root, path));
  if (!now || before === null) return (now === undefined) !== (before === null);
  // Some disks keep only whole seconds.
  const tick = now.ctimeNs % 1_000_000_000n === 0n ? 1_000_000_000n : 1n;
  return now.ctimeNs + tick > startedNs;
}

/** The entries of `folders` as the program last saw them, from a second mount of the same layers. */
async function listMerged({ mount }: Overlay, folders: string[], signal?: AbortSignal): Promise<Set<string>> {
  const paths = new Set<string>();
  for (const batch of inBatches(folders.map((folder) => `./${folder}`))) {
    const find = ["find", ...batch, "-mindepth", "1", "-maxdepth", "1", "-print0"] as const;
    const argv = sandboxArgv({ argv: find, cwd: mount.root, overlay: { ...mount, writable: false } });
    const run = await runProcess({ argv, cwd: "/", env: {}, timeoutMs: LISTING_MS, maxOutputBytes: 2 ** 28, signal });
    throwIfAborted(signal);
    if (run.exitCode !== 0)
      throw new ToolError("IO_ERROR", "The command ran, but its writes could not be listed, so none was kept");
    for (const path of run.stdout.toString().split("\0")) paths.add(path.slice("./".length));
  }
  return paths;
}

function lstatOrNothing(path: string): fs.BigIntStats | undefined {
  return unlessFailing(() => fs.lstatSync(path, { bigint: true, throwIfNoEntry: false }));
}
