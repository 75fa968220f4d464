// Reads a workspace's env files, so that their values can be masked.

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { LIMITS } from "../core/limits.ts";
import { layoutOf, unlessFailing } from "./layout.ts";

export interface EnvFile {
  path: string;
  /** Changes whenever the file does. */
  version: string;
  read(): string;
}

/** A link is followed even out of the workspace, as the project's own tests would follow it. */
export function envFilesOf(root: string): EnvFile[] {
  return layoutOf(root).flatMap(({ kind, path }) => {
    if (kind !== "env") return [];
    const file = join(root, path);
    const stats = unlessFailing(() => statSync(file));
    if (!stats?.isFile() || stats.size > LIMITS.maxBytes) return [];
    // PowerShell saves UTF-16, which the byte-order mark tells.
    const read = () => unlessFailing(() => legacyHookDecode(readFileSync(file), "utf-8")) ?? "";
    return { path, version: `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`, read };
  });
}
