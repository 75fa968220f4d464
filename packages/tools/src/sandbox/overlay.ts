// The scratch folder of one command. Its `mask` layer removes or replaces the hidden paths, and its `upper` layer
// receives every write: the kernel copies a file there before changing it (copy-on-write).

import * as fs from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { unlessFailing } from "../core/errors.ts";
import { sha256 } from "../core/hash.ts";
import { isInside, levelsOf } from "../core/paths.ts";
import { isAlive } from "../system/locks.ts";
import { runProcess } from "../system/run-process.ts";
import type { Baseline } from "../workspace/baseline.ts";
import { helper, type OverlayMount } from "./bubblewrap.ts";

/** Where scratch folders are made, and who mounts them. */
export type OverlayPlace = { parent: string; mounter: OverlayMount["mounter"] };

/** What a command sees in the place of a hidden file. */
export type StandIn = { bytes: string | Buffer; mode?: number; mtime?: Date };

// ext4 allows a file 65,000 names.
const LINKS_PER_WHITEOUT = 30_000;
const NOT_SOURCE = /(?:^|\/)(?:node_modules|site-packages|target|__pycache__|\.[^/]+)(?:\/|$)/;
const FILES_COMPARED = 10_000;

/** Declare it with `await using`, which removes the folder. */
export class Overlay {
  readonly mount: Omit<OverlayMount, "writable">;
  readonly upper: string;
  /** When the command began, by the file system's clock. A file with this ctime or a later one has changed since. */
  readonly startedNs: bigint;
  #kept = 0;

  private constructor(mount: Overlay["mount"], startedNs: bigint) {
    this.mount = mount;
    this.upper = join(mount.scratch, "upper");
    this.startedNs = startedNs;
  }

  static async create(root: string, { parent, mounter }: OverlayPlace): Promise<Overlay> {
    fs.mkdirSync(parent, { recursive: true, mode: 0o700 });
    const realParent = fs.realpathSync.native(parent);
    if (isInside(root, realParent)) throw new Error("An overlay's layers must not overlap");
    const prefix = `agent-sandbox-${sha256(`${hostname()} ${process.getuid?.()}`).slice(0, 8)}-`;
    // Remove the scratch folders of processes that were killed.
    for (const name of fs.readdirSync(realParent).filter((name) => name.startsWith(prefix))) {
      if (!isAlive(Number.parseInt(name.slice(prefix.length), 10))) await removeTree(join(realParent, name), root);
    }
    const scratch = fs.mkdtempSync(join(realParent, `${prefix}${process.pid}-`));
    for (const name of ["mask", "upper", "work", "merged"]) fs.mkdirSync(join(scratch, name));
    fs.symlinkSync(root, join(scratch, "workspace"));
    fs.chmodSync(join(scratch, "upper"), fs.statSync(root).mode | 0o700);
    return new Overlay({ root, scratch, mounter }, await nextTick(scratch));
  }

  /**
   * Replaces each hidden path by its stand-in, or else by a whiteout: the device file that overlayfs reads as "deleted".
   * Either also hides a whole folder, and a file that is saved again while the command runs.
   */
  async hide({ hidden, notUtf8 }: Baseline, standIns: ReadonlyMap<string, StandIn>): Promise<void> {
    const { root, scratch } = this.mount;
    const mask = join(scratch, "mask");
    for (const folder of new Set([...hidden].flatMap((path) => levelsOf(path).slice(0, -1)))) {
      // overlayfs takes a folder's mode from the highest layer that has it, so copy the real folder's mode.
      const mode = fs.lstatSync(join(root, folder), { throwIfNoEntry: false })?.mode ?? 0;
      fs.mkdirSync(join(mask, folder));
      fs.chmodSync(join(mask, folder), mode | 0o700);
    }
    let links = 0;
    for (const path of [...hidden, ...notUtf8]) {
      const name = Buffer.concat([Buffer.from(`${mask}/`), Buffer.from(path)]);
      const standIn = typeof path === "string" && standIns.get(path);
      if (standIn) {
        fs.writeFileSync(name, standIn.bytes);
        if (standIn.mode) fs.chmodSync(name, standIn.mode);
        if (standIn.mtime) fs.utimesSync(name, standIn.mtime, standIn.mtime);
        continue;
      }
      // Node cannot make a device file, but it can give more names to one.
      const whiteout = `whiteout-${Math.floor(links / LINKS_PER_WHITEOUT)}`;
      if (links++ % LINKS_PER_WHITEOUT === 0) await runCoreutil("mknod", [whiteout, "c", "0", "0"], scratch, root);
      fs.linkSync(join(scratch, whiteout), name);
    }
  }

  /** Writes a file beside the layers, to be mounted somewhere, and gives its path. */
  keep(bytes: string | Buffer): string {
    const file = join(this.mount.scratch, `file-${this.#kept++}`);
    fs.writeFileSync(file, bytes);
    return file;
  }

  /** The project's own files that have changed on the host since the command began. Only the first 10,000 are compared. */
  changedAmong(before: Baseline): string[] {
    const folders = [...before.listings.keys()].filter((folder) => !NOT_SOURCE.test(folder));
    const files = folders.flatMap((folder) => before.pathsIn(folder)).filter((path) => before.kindAt(path) === "file");
    return files.slice(0, FILES_COMPARED).filter((path) => this.hasChanged(path));
  }

  /** Whether someone has changed or removed this path on the host since the command began. */
  hasChanged(path: string): boolean {
    const stats = unlessFailing(() => fs.lstatSync(join(this.mount.root, path), { bigint: true }));
    return !stats || stats.ctimeNs >= this.startedNs;
  }

  hasWrites(): boolean {
    fs.chmodSync(this.upper, 0o700);
    return fs.readdirSync(this.upper).length > 0;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return removeTree(this.mount.scratch, this.mount.root);
  }
}

/** File times move in steps of a few milliseconds. Waits for the next step, so that all earlier changes lie before it. */
async function nextTick(folder: string): Promise<bigint> {
  const now = () => {
    fs.chmodSync(folder, 0o700);
    return fs.statSync(folder, { bigint: true }).ctimeNs;
  };
  const first = now();
  while (now() === first) await setTimeout(1);
  return now();
}

/** Uses the system's `rm`: a process that is still dying cannot redirect it with a link, and it does not block Node. */
async function removeTree(folder: string, root: string): Promise<void> {
  const run = (name: string, ...flags: string[]) =>
    runCoreutil(name, [...flags, "--", basename(folder)], dirname(folder), root);
  try {
    if ((await run("rm", "-rf")).exitCode === 0) return;
    await run("chmod", "-R", "u+rwX");
    await run("rm", "-rf");
  } catch {
    // The command's result still stands. A later process removes the folder.
  }
}

function runCoreutil(name: string, args: string[], cwd: string, root: string) {
  const argv = [helper(name, "coreutils", root), ...args] as const;
  return runProcess({ argv, cwd, env: {}, timeoutMs: 600_000, maxOutputBytes: 2 ** 20 });
}
