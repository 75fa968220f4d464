// Moves away the protected files that a sandboxed command created.

import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { systemCode } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import type { Finding } from "./survey.ts";

const NAMES_SHOWN = 10;

/** Makes the state folder, so that it is there to be hidden. Gives its real path. */
export function ensureStateFolder(stateDir: string): string {
  fs.mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  return fs.realpathSync.native(stateDir);
}

/**
 * A mount can cover only what exists, so sandboxed code can still make a new .env or .git, or replace a protected link.
 * Programs outside the sandbox would trust those. This moves them to the state folder, deleting nothing, since the user
 * may have made one meanwhile. Gives warnings that say what happened.
 */
export async function quarantine(
  before: readonly Finding[],
  surveyAgain: () => Promise<Finding[]>,
  stateDir: string,
): Promise<string[]> {
  const place = join("quarantine", randomUUID());
  const moved: string[] = [];
  const stuck: string[] = [];
  const attempt = (finding: Finding, andThen?: () => void) => {
    try {
      move(finding.address, join(stateDir, place, finding.path));
      andThen?.();
      moved.push(finding.path);
    } catch {
      stuck.push(finding.path);
    }
  };

  for (const link of before.filter(isChangedLink)) {
    attempt(link, () => fs.symlinkSync(link.linkText as Buffer, link.address));
  }
  const keyOf = ({ kind, path }: Finding) => `${kind} ${path}`;
  const known = new Set(before.map(keyOf));
  for (const finding of (await surveyAgain()).filter((found) => !known.has(keyOf(found)))) {
    if (finding.kind === "protected" || finding.kind === "link") attempt(finding);
    else if (finding.kind === "closed") stuck.push(finding.path || ".");
  }
  return [
    ...mention(moved, `Protected paths written during the command were moved to ${quote(place)} in the state folder`),
    ...mention(stuck, "Look at these before trusting them; they changed, and could not be checked or moved away"),
  ];
}

function isChangedLink({ address, linkText }: Finding): boolean {
  try {
    return linkText !== undefined && !fs.readlinkSync(address, "buffer").equals(linkText);
  } catch {
    return true;
  }
}

function move(from: Buffer, to: string): void {
  const stats = fs.lstatSync(from, { throwIfNoEntry: false });
  if (!stats) return;
  fs.mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (systemCode(error) !== "EXDEV") throw error;
    // Node 24's cpSync looks through a link that it is given, and fails on one that leads nowhere.
    if (stats.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from, "buffer"), to);
    else fs.cpSync(from.toString(), to, { recursive: true, verbatimSymlinks: true });
    fs.rmSync(from, { recursive: true });
  }
}

function mention(paths: string[], sentence: string): string[] {
  const more = paths.length > NAMES_SHOWN ? ` and ${paths.length - NAMES_SHOWN} more` : "";
  return paths.length > 0 ? [`${sentence}: ${paths.sort().slice(0, NAMES_SHOWN).map(quote).join(", ")}${more}.`] : [];
}
