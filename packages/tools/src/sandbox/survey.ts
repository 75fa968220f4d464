// Scans the workspace for what a sandbox must hide.

import { type Dirent, lstatSync, readdirSync, readlinkSync } from "node:fs";
import type { Rules } from "../boundary/file-rules.ts";
import { joinPath } from "../boundary/path-syntax.ts";
import { systemCode } from "../core/errors.ts";
import { pacer } from "../core/pace.ts";

/** Something in the workspace that sandboxed code must not have its way with. */
export interface Finding {
  /**
   * - protected: a file or folder that the rules protect.
   * - link: a link with a protected name, or on the way to one of the host's files. No mount can cover a link.
   * - closed: a folder that cannot be listed, so there is no telling what it holds.
   * - special: a socket, a FIFO or a refused hard link, each of which leads out of the sandbox.
   * - store: pnpm's packages, which are hard links to files that other projects share.
   */
  kind: "protected" | "link" | "closed" | "special" | "store";
  /** From the root. */
  path: string;
  /** The absolute path as the disk spells it, which need not be UTF-8. */
  address: Buffer;
  linkText?: Buffer;
}

const SLASH = Buffer.from("/");

/** Looks through the whole workspace, ignored folders included, and follows no link. `root` is a real path. */
export async function survey(root: string, rules: Rules, signal?: AbortSignal): Promise<Finding[]> {
  const findings: Finding[] = [];
  const pace = pacer(signal);
  const folders = [{ path: "", address: Buffer.from(root) }];
  for (let folder = folders.pop(); folder; folder = folders.pop()) {
    const entries = entriesOf(folder.address);
    if (!entries) findings.push({ ...folder, kind: "closed" });
    for (const entry of entries ?? []) {
      const path = joinPath(folder.path, entry.name.toString());
      const address = Buffer.concat([folder.address, SLASH, entry.name]);
      const kind = kindOf(entry, path, address, rules);
      if (kind === "link") findings.push({ kind, path, address, linkText: readlinkSync(address, "buffer") });
      else if (kind) findings.push({ kind, path, address });
      if (entry.isDirectory() && kind !== "protected") folders.push({ path, address });
    }
    await pace();
  }
  return findings;
}

function kindOf(entry: Dirent<Buffer>, path: string, address: Buffer, rules: Rules): Finding["kind"] | undefined {
  const isProtected = rules.protection.coversEntry(path);
  if (entry.isSymbolicLink()) {
    return isProtected || rules.protection.leadsToReserved(path) ? "link" : undefined;
  }
  if (isProtected) return "protected";
  if (entry.isDirectory()) return `/${path}`.endsWith("/.pnpm") ? "store" : undefined;
  if (!entry.isFile()) return "special";
  const names = rules.refusesHardLinks ? lstatSync(address, { throwIfNoEntry: false })?.nlink : undefined;
  return names && names > 1 ? "special" : undefined;
}

function entriesOf(folder: Buffer): Dirent<Buffer>[] | undefined {
  try {
    // The "/." fails for a folder that can be listed but not entered.
    return readdirSync(Buffer.concat([folder, Buffer.from("/.")]), { withFileTypes: true, encoding: "buffer" });
  } catch (error) {
    return systemCode(error) === "ENOENT" ? [] : undefined;
  }
}
