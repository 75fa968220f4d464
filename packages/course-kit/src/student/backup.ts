// Where a student's work is kept before a command changes it.
import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { timestamp } from "../lab/files.ts";
import type { Context } from "../ui/ui.ts";

/** Makes a folder that no other backup has. */
export function newBackupFolder({ stateDir }: Context, label: string): string {
  const backups = join(stateDir, "backups");
  mkdirSync(backups, { recursive: true });
  return mkdtempSync(join(backups, `${label}-${timestamp()}-`));
}
