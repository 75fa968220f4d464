// The NOT_FOUND error, with a "did you mean" hint.

import { opendirSync } from "node:fs";
import { ToolError, unlessFailing } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { caseless, joinPath } from "../core/paths.ts";
import type { Rules } from "./file-rules.ts";
import type { Handle } from "./handles.ts";
import type { Walk } from "./walk.ts";

const SIBLINGS_TRIED = 5_000;

/** The error for a walk that ended on a missing name, with the name that was probably meant as its hint. */
export function notFound(asked: string, walk: Walk, rules: Rules): ToolError {
  const [name = "", ...below] = walk.missing;
  const realFolder = walk.realPath.split("/").slice(0, -walk.missing.length).join("/");
  const twin = findTwin(walk.last, name);
  const mayName = twin !== undefined && rules.allows(joinPath(realFolder, twin), below.length > 0 ? "folder" : "file");
  const hint = mayName
    ? `Did you mean ${quote(joinPath(realFolder, [twin, ...below].join("/")))}?`
    : "List the folder to see the exact names.";
  return new ToolError("NOT_FOUND", `${quote(asked)} does not exist`, { hint });
}

/** A sibling that differs only in letter case, Unicode form or kind of space. */
function findTwin(folder: Handle, name: string): string | undefined {
  const plain = (text: string) => caseless(text.normalize("NFKC")).replace(/\s/g, " ");
  const wanted = plain(name);
  // A folder that cannot be listed costs only the hint.
  const siblings = unlessFailing(() => opendirSync(folder.address));
  try {
    for (let tried = 0; tried < SIBLINGS_TRIED; tried++) {
      const sibling = unlessFailing(() => siblings?.readSync());
      if (!sibling || plain(sibling.name) === wanted) return sibling?.name;
    }
  } finally {
    siblings?.closeSync();
  }
}
