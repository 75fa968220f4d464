// What `search_files` gives, cut to a page and shown as a model should read it.

import { countFitting, fits, withNote } from "../core/cut.ts";
import { emptyNotes, omissionNotes, pageRoom } from "../read/notes.ts";
import { showPath } from "../tool-parts.ts";
import type { Match, MatchingFile, SearchResult } from "./results.ts";
import type { SearchRequest } from "./search.ts";

/** Given with every empty result, so that it does not tell whether a mask hid a match. */
const MASKED_NOTE = "[Masked text, such as a password, is not searched]";

export function showSearch(
  result: SearchResult,
  { pattern, glob, gitignore, encoding }: Pick<SearchRequest, "pattern" | "glob" | "gitignore" | "encoding">,
): string {
  const lines = result.files?.map(showFile) ?? showMatches(result.matches);
  const notes = omissionNotes(result, gitignore);
  if (encoding === undefined && lines.length === 0 && /\P{ASCII}/u.test(pattern)) {
    notes.push('[Files were read as UTF-8. For others, set "encoding", such as "gbk"]');
  }
  const text = (
    lines.length > 0 ? [...lines, ...notes] : ["[No matches]", ...notes, MASKED_NOTE, ...emptyNotes(glob)]
  ).join("\n");
  const { nextAfter: after } = result;
  return after ? withNote(text, `Cut. To go on, search again with ${JSON.stringify({ after })}`) : text;
}

/** The start of `result` that fits the budget. */
export function pageOf(result: SearchResult): SearchResult {
  const room = pageRoom(result);
  if (result.files) {
    const files = result.files.slice(0, countFitting(result.files, showFile, room));
    if (files.length === result.files.length) return result;
    return { ...result, files, truncated: true, nextAfter: `${files.at(-1)?.path}:0` };
  }
  const show = (match: Match) => showMatches([match]).join("\n");
  const matches = result.matches.slice(0, countFitting(result.matches, show, room));
  const last = matches.at(-1);
  // Wide context can be too much for even one match.
  while (last?.before && last.after && last.before.length + last.after.length > 0 && !fits(show(last), room)) {
    last.before.shift();
    last.after.pop();
  }
  if (!last || matches.length === result.matches.length) return result;
  return { ...result, matches, truncated: true, nextAfter: `${last.path}:${last.line}` };
}

function showFile({ path, count }: MatchingFile): string {
  return count === undefined ? showPath(path) : `${showPath(path)}:${count}`;
}

/** As grep does: "path:line:text" for a match, "path-line-text" for its neighbours. */
function showMatches(matches: Match[]): string[] {
  const lines = new Map<string, string>();
  for (const { path, line, text, before = [], after = [] } of matches) {
    for (const [index, shown] of [...before, text, ...after].entries()) {
      const number = line - before.length + index;
      const mark = number === line ? ":" : "-";
      const key = `${number} ${path}`;
      if (number === line || !lines.has(key)) lines.set(key, [showPath(path), number, shown].join(mark));
    }
  }
  return [...lines.values()];
}
