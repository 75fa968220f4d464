// Copies ACLs and extended attributes. Node has no calls for them, so the system's `cp` does it.

import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findProgram } from "../../system/find-program.ts";
import { runProcess } from "../../system/run-process.ts";

/** Two open files. */
export interface AttributeCopy {
  from: number;
  to: number;
}

/** On other systems a new file has what its folder gives it. */
export const CAN_COPY_ATTRIBUTES: boolean = process.platform === "linux" && fs.existsSync("/proc/self/fd");

const CP_TIMEOUT_MS = 600_000;

/** Gives those copies that failed. */
export async function copyAttributes<Copy extends AttributeCopy>(copies: readonly Copy[]): Promise<Copy[]> {
  if (copies.length === 0 || (await copyTogether(copies))) return [];
  if (copies.length === 1) return [...copies];
  const failed: Copy[] = [];
  for (const copy of copies) failed.push(...(await copyAttributes([copy])));
  return failed;
}

/** `cp a b folder` writes through folder/a and folder/b. With links there, one process serves many files. */
async function copyTogether(copies: readonly AttributeCopy[]): Promise<boolean> {
  const nameOf = (descriptor: number) => forChildProcess(`/proc/self/fd/${descriptor}`);
  const flags = ["--attributes-only", "--preserve=mode,xattr", "--"];
  const [only, another] = copies;
  if (only && !another) return cp([...flags, nameOf(only.from), nameOf(only.to)]);
  let links: string | undefined;
  try {
    links = fs.mkdtempSync(join(tmpdir(), "attributes-"));
    for (const { from, to } of copies) fs.symlinkSync(nameOf(to), join(links, String(from)));
    return await cp([...flags, ...copies.map(({ from }) => nameOf(from)), links]);
  } catch {
    return false;
  } finally {
    if (links) fs.rmSync(links, { recursive: true, force: true });
  }
}

/** Copies a folder to another disk. `to` must not exist. */
export function copyTree(from: string, to: string): Promise<boolean> {
  return cp(["-RPT", "--preserve=mode,timestamps,links", "--", from, forChildProcess(to)]);
}

/** A child process has a /proc/self of its own. */
function forChildProcess(address: string): string {
  return address.replace(/^\/proc\/self\b/, (self) => fs.realpathSync(self));
}

async function cp(args: string[]): Promise<boolean> {
  const program = findProgram("cp", ["/usr/bin", "/bin", "/run/current-system/sw/bin"]);
  if (!program) return false;
  const limits = { timeoutMs: CP_TIMEOUT_MS, maxOutputBytes: 1_000_000 };
  return (await runProcess({ argv: [program, ...args], cwd: "/", env: {}, ...limits })).exitCode === 0;
}
