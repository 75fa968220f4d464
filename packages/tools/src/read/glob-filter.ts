// The globs of a listing or a search. Where one can be read in several ways, a file that fits any of them matches.

import { floatingGlobs, globBase, isNameGlob, type PathTest, sharesBranch } from "../boundary/globs.ts";
import { isInside, joinPath } from "../core/paths.ts";

export class GlobFilter {
  readonly matches: PathTest;
  /** The folders in which every match lies. "" is the root. */
  readonly #bases: string[];

  /** A glob counts from the root, and also from `folder`, where the listing starts. */
  constructor(globs: readonly string[], folder: string) {
    const readings = [...new Set(globs.flatMap(readingsOf))];
    const test = floatingGlobs(readings);
    this.matches = folder === "" ? test : (path) => test(path) || test(path.slice(folder.length + 1));
    const bases = readings.map((glob) => (isNameGlob(glob) ? "" : globBase(glob)));
    this.#bases = [...new Set(bases.flatMap((base) => (base === "" ? "" : [base, joinPath(folder, base)])))];
  }

  mayMatchIn(folder: string): boolean {
    return this.#bases.some((base) => sharesBranch(folder, base));
  }

  /** Whether a glob spells this folder out, as "node_modules/zod/*.json" does both of its own. */
  names(folder: string): boolean {
    return this.#bases.some((base) => isInside(folder, base));
  }
}

function readingsOf(glob: string): string[] {
  // "*.(ts|js)" and "*.@(ts|js)", as a shell or a regular expression would have it.
  const braced = glob.replace(/@?\(([^()|]*\|[^()]*)\)/g, (_, choices: string) => `{${choices.replaceAll("|", ",")}}`);
  // "*.ts,*.js" and "*.ts *.js": a separator outside braces.
  const parts = braced.split(/(?:[,;|]|\s(?=\*))(?![^{]*\})/).map((part) => part.trim());
  return [glob, ...parts.filter((part) => part !== "")].flatMap((part) => [
    part.endsWith("/") ? `${part}**` : part,
    // "app/[user-id]/*": brackets at the start of a name are mostly a web framework's route.
    part.replace(/(?<=^|\/)\[+[^/\]]*\]+/g, (name) => name.replace(/[[\]]/g, "\\$&")),
  ]);
}
