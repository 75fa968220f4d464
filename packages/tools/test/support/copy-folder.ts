import { cpSync, lstatSync, unlinkSync } from "node:fs";

/**
 * When a path is not ASCII, Node 22 on Windows crashes or copies nothing without a filter, and cannot overwrite a file.
 * So the filter removes each file that is in the way.
 */
export function copyFolder(from: string | URL, to: string) {
  const filter = (_source: string, target: string) => {
    if (lstatSync(target, { throwIfNoEntry: false })?.isFile()) unlinkSync(target);
    return true;
  };
  cpSync(from, to, { recursive: true, filter });
}
