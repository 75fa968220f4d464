import { cpSync } from "node:fs";

/** Without a filter, Node 22 on Windows crashes or copies nothing when a path is not ASCII. */
export function copyFolder(from: string | URL, to: string) {
  cpSync(from, to, { recursive: true, filter: () => true });
}
