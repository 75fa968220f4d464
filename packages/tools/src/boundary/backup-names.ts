// Recognises the names that editors, file managers and people give to a backup or a copy.

import { nameOf } from "./path-syntax.ts";

const WORD = "bak|backup|bkp?|old|orig|original|saved?|prev|copy|new|te?mp|rej|sw[a-p]|gz|bz2|xz|zip|tar|tgz|副本|备份";
/** "~", "#", ".bak", " copy 2", " - 副本", " (1)", ".2024-05-01". Windows also drops a last dot or space. */
const MARK = `(?:\\.~\\d+~|[~#]|[-_. ]{1,3}(?:${WORD})\\d{0,14}|[-_. ]\\d[-\\d_.t]{0,20}|[ ]?\\([^()]{1,80}\\)|[. ])`;
const AT_END = new RegExp(`(?<=.)${MARK}$`, "is");
const BEFORE_EXTENSION = new RegExp(`(?<=.)${MARK}(?=\\.\\w+$)`, "is");
const AT_START = /^(?:\.?#|copy of )/i;
/** Vim keeps `server.key` in `.server.key.swp`. */
const VIM_SWAP = /^\.(.+)\.(?:sw[a-p]|un~)$/is;
const MARKS_TRIED = 5;

/**
 * The paths that `path` could be a copy of.
 *
 * @example
 * originalsOf("app/.env copy.bak"); // ["app/.env copy", "app/.env"]
 */
export function originalsOf(path: string): string[] {
  const originals: string[] = [];
  let name = nameOf(path);
  const folder = path.slice(0, path.length - name.length);
  const swapped = VIM_SWAP.exec(name)?.[1];
  if (swapped) originals.push(folder + swapped, `${folder}.${swapped}`);
  for (let tried = 0; tried < MARKS_TRIED; tried++) {
    const mark = AT_START.exec(name) ?? AT_END.exec(name) ?? BEFORE_EXTENSION.exec(name);
    if (!mark) break;
    name = name.slice(0, mark.index) + name.slice(mark.index + mark[0].length);
    originals.push(folder + name);
  }
  return originals;
}
