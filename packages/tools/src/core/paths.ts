// Paths as text: parsing, joining, comparing and ordering. Nothing here touches the disk.

import { isAbsolute, relative, resolve, sep } from "node:path";
import { ToolError } from "./errors.ts";
import { LIMITS } from "./limits.ts";

export interface WorkspacePath {
  /** Names joined by "/", with no "." among them; "" is the root. */
  path: string;
  /** The input ended in "/" or "/.", so it must name a folder. */
  endsAsFolder: boolean;
}

const ROOTED = /^(?:[a-z]:|~(?:\/|$))/i;
// Windows reads these as streams or devices, or drops their last character and opens another file.
const WINDOWS_ALIAS = /[:<>"|?*\p{Cc}]|[. ]$|^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(?:\.|$)/iu;
const WINDOWS_NAME_LENGTH = 255;

/** Checks and normalises a path from a caller. It refuses all that can be refused without touching the disk. */
export function parsePath(input: unknown, root: string, platform: NodeJS.Platform = process.platform): WorkspacePath {
  if (typeof input !== "string") throw invalid("must be a string");
  if (Buffer.byteLength(input) > LIMITS.pathBytes) throw invalid(`is longer than ${LIMITS.pathBytes} bytes`);
  if (input.includes("\0")) throw invalid("holds a NUL character");
  if (!input.isWellFormed()) throw invalid("holds half of a Unicode character");

  const parts = input.split(/[/\\]/);
  const names = parts.filter((name) => name !== "" && name !== ".");
  const path = names.join("/");
  if (/^[/\\]/.test(input) || ROOTED.test(path)) throw absolute(input, root);
  if (names.includes("..")) {
    throw new ToolError("PARENT_SEGMENT", 'The path has a ".." segment', { hint: FROM_THE_ROOT });
  }
  if (platform === "win32" && names.some((name) => WINDOWS_ALIAS.test(name))) {
    throw invalid("has a name that Windows reserves or would change");
  }
  // Other systems report a name that is too long. Windows would only say that there is no such file.
  if (platform === "win32" && names.some((name) => name.length > WINDOWS_NAME_LENGTH)) {
    throw invalid("has a name too long for the file system");
  }
  return { path, endsAsFolder: parts.at(-1) !== names.at(-1) };
}

/** Whether `parsePath` would accept a name found on disk unchanged. If not, no caller can ask for that file. */
export function canBeAskedFor(path: string): boolean {
  return !path.includes("\\") && !ROOTED.test(path);
}

export function joinPath(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The folder that holds `path`; "" is the root. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

/** Removes the differences that macOS's file systems overlook: there `.ſsh` and `.g\u200Cit` open `.ssh` and `.git`. */
export function fold(path: string): string {
  if (!/[^ -~]/.test(path)) return path;
  const visible = path.replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  return visible.toUpperCase().toLowerCase().normalize("NFC");
}

/** The one form in which names are compared: equal for any two paths that some disk takes for the same file. */
export function caseless(path: string): string {
  return fold(path).toLowerCase();
}

/** Each folder on the way to `path`, then `path` itself. The root has none. */
export function levelsOf(path: string): string[] {
  const levels: string[] = [];
  for (let end = path.indexOf("/"); end !== -1; end = path.indexOf("/", end + 1)) levels.push(path.slice(0, end));
  return path === "" ? [] : [...levels, path];
}

/** The order of listings: name by name, by UTF-16 code unit, so that a folder comes just before its contents. */
export function comparePaths(first: string, second: string): number {
  const [a, b] = [first.replaceAll("/", "\0"), second.replaceAll("/", "\0")];
  return a < b ? -1 : Number(a > b);
}

const FROM_THE_ROOT = 'Give the path from the workspace root, such as "src/index.ts".';

function invalid(problem: string): ToolError {
  return new ToolError("INVALID_INPUT", `The path ${problem}`);
}

/** The message leaves the input out, since an absolute path can reveal the user's name and folders. */
function absolute(input: string, root: string): ToolError {
  const inside = isAbsolute(input) ? pathInside(resolve(root), input) : undefined;
  const hint = inside === undefined ? FROM_THE_ROOT : `Use ${JSON.stringify(inside || ".")}.`;
  return new ToolError("ABSOLUTE_PATH", "The path must be relative to the workspace root", { hint });
}

/** Whether `path` is `folder` or lies in it. Both are normalised: two workspace paths, or two absolute ones. */
export function isInside(folder: string, path: string): boolean {
  if (!path.startsWith(folder)) return false;
  // "/repo-secret" starts with "/repo", so a separator must follow. The roots "" and "/" need none.
  const isBoundary = (character: string | undefined) =>
    character === undefined || character === "/" || character === sep;
  return isBoundary(path[folder.length]) || isBoundary(folder.at(-1));
}

/** The workspace path of a host path, or undefined if it lies outside `root`. */
export function pathInside(root: string, hostPath: string): string | undefined {
  const way = relative(root, hostPath);
  const names = way.split(sep);
  return names[0] === ".." || isAbsolute(way) ? undefined : names.join("/");
}
