// The scratch folder of one command. Its `mask` layer covers hidden paths with empty files, and its `upper` layer
// receives every write: the kernel copies a file there before changing it (copy-on-write).

import * as fs from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { sha256 } from "../core/hash.ts";
import { isInside, levelsOf } from "../core/paths.ts";
import { realPathOf } from "../system/files.ts";
import { isAlive } from "../system/locks.ts";
import { runProcess } from "../system/run-process.ts";
import { helper } from "./bubblewrap.ts";
import type { OverlayMount } from "./mounts.ts";
import type { Hidden } from "./survey.ts";

/** Where scratch folders are made and who mounts them; or why there can be no overlay. */
export type OverlaySupport = OverlayPlace | { reason: string };
type OverlayPlace = { parent: string; mounter: OverlayMount["mounter"] };

const REMOVAL_MS = 600_000;

export class Overlay {
  readonly mount: Omit<OverlayMount, "writable">;
  readonly upper: string;
  /** By the file system's clock. A file whose ctime is not before this has changed since the command began. */
  readonly startedNs: bigint;

  private constructor(mount: Overlay["mount"], startedNs: bigint) {
    this.mount = mount;
    this.upper = join(mount.scratch, "upper");
    this.startedNs = startedNs;
  }

  static async create(root: string, { parent, mounter }: OverlayPlace): Promise<Overlay> {
    fs.mkdirSync(parent, { recursive: true, mode: 0o700 });
    const realParent = realPathOf(parent) as string;
    if (isInside(root, realParent)) throw new Error("An overlay's layers must not overlap");
    const prefix = `agent-sandbox-${sha256(`${hostname()} ${process.getuid?.()}`).slice(0, 8)}-`;
    // What a killed host left behind.
    for (const name of fs.readdirSync(realParent).filter((name) => name.startsWith(prefix))) {
      if (!isAlive(Number.parseInt(name.slice(prefix.length), 10))) await removeTree(join(realParent, name), root);
    }
    const scratch = fs.mkdtempSync(join(realParent, `${prefix}${process.pid}-`));
    for (const name of ["mask", "upper", "work", "merged"]) fs.mkdirSync(join(scratch, name));
    fs.symlinkSync(root, join(scratch, "workspace"));
    fs.chmodSync(join(scratch, "upper"), fs.statSync(root).mode | 0o700);
    return new Overlay({ root, scratch, mounter }, await nextTick(scratch));
  }

  /** A file in a higher layer hides a file, a link or a whole folder, also one that is replaced later. Most are empty. */
  hide(hidden: readonly Hidden[], standIns: ReadonlyMap<string, string>): void {
    const mask = join(this.mount.scratch, "mask");
    for (const folder of new Set(hidden.flatMap(({ path }) => levelsOf(path).slice(0, -1)))) {
      // The highest layer gives a folder its mode.
      const mode = fs.lstatSync(join(this.mount.root, folder), { throwIfNoEntry: false })?.mode ?? 0;
      fs.mkdirSync(join(mask, folder));
      fs.chmodSync(join(mask, folder), mode | 0o700);
    }
    for (const { path, address } of hidden) {
      const name = Buffer.concat([Buffer.from(`${mask}/`), Buffer.from(address)]);
      fs.writeFileSync(name, standIns.get(path) ?? "");
    }
  }

  hasWrites(): boolean {
    fs.chmodSync(this.upper, 0o700);
    return fs.readdirSync(this.upper).length > 0;
  }

  remove(): Promise<void> {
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

/** By the system's `rm`, which a process that is still dying cannot mislead with a link, and which blocks nothing here. */
async function removeTree(folder: string, root: string): Promise<void> {
  const limits = { cwd: dirname(folder), env: {}, timeoutMs: REMOVAL_MS, maxOutputBytes: 2 ** 20 };
  const run = (name: string, ...flags: string[]) =>
    runProcess({ ...limits, argv: [helper(name, "coreutils", root), ...flags, "--", basename(folder)] });
  try {
    if ((await run("rm", "-rf")).exitCode === 0) return;
    await run("chmod", "-R", "u+rwX");
    await run("rm", "-rf");
  } catch {
    // The command's result still stands. A later process removes the folder.
  }
}
