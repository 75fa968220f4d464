// Mounts small NTFS and exFAT images, the disks that WSL and USB sticks put under Linux.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, type TestContext } from "vitest";
import { needs } from "./needs.ts";
import { plant, type Tree } from "./trees.ts";

const FORMATS = {
  /** Tells letter case apart, and has short names. */
  ntfs: { format: ["mkntfs", "-FfQq"], mount: ["ntfs-3g"] },
  /** As WSL shows a Windows disk: it ignores letter case. */
  "ntfs-caseless": { format: ["mkntfs", "-FfQq"], mount: ["lowntfs-3g", "-o", "ignore_case"] },
  exfat: { format: ["mkfs.exfat"], mount: ["mount.exfat-fuse"] },
};
export type Disk = keyof typeof FORMATS;
const IMAGE_BYTES = 16 * 1024 * 1024;

const run = (...[program = "", ...args]: string[]) => execFileSync(program, args, { encoding: "utf8", stdio: "pipe" });

/**
 * A workspace on a fresh disk, and a state folder beside it. Skips the test, with the reason, where none can be mounted.
 *
 * @example
 * test("on exFAT", (context) => { const { root } = workspaceOnDisk(context, "exfat", { "a.txt": "1" }); });
 */
export function workspaceOnDisk(context: TestContext, disk: Disk, tree: Tree = {}) {
  needs("disk images");
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "agent-tools-")));
  const [image, mounted] = [join(base, "image"), join(base, "disk")];
  const undo: (() => unknown)[] = [() => fs.rmSync(base, { recursive: true, force: true })];
  onTestFinished(() => {
    for (const step of undo.reverse()) step();
  });
  fs.mkdirSync(mounted);
  fs.writeFileSync(image, "");
  fs.truncateSync(image, IMAGE_BYTES);
  try {
    run(...FORMATS[disk].format, image);
    const device = run("losetup", "--find", "--show", image).trim();
    undo.push(() => run("losetup", "--detach", device));
    run(...FORMATS[disk].mount, device, mounted);
    undo.push(() => run("umount", "--lazy", mounted));
  } catch (error) {
    context.skip(`needs root, FUSE, a loop device, ntfs-3g, exfatprogs and exfat-fuse: ${error}`);
  }
  const root = join(mounted, "repo");
  plant(root, { "./": "", ...tree });
  const read = (path: string) => fs.readFileSync(join(root, path), "utf8");
  return { base, root, stateDir: join(base, "state"), read };
}

/** Gives a file on "ntfs" a short name, as Windows does by itself. */
export function setShortName(path: string, shortName: string) {
  needs("short names");
  run("setfattr", "-h", "-n", "system.ntfs_dos_name", "-v", shortName, path);
}
