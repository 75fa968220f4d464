// Applies nested .gitignore files.

import ignore, { type Ignore } from "ignore";

interface Layer {
  /** The length of its folder's path, with the closing slash. */
  prefixLength: number;
  rules: Ignore;
  /** Matches every path that a rule could. One test of it spares most paths a test of each rule. */
  clue: RegExp;
}

// git sets core.ignoreCase by the file system; these two ignore case as they come.
const ignorecase = process.platform === "darwin" || process.platform === "win32";

/** The .gitignore files in force in one folder, the nearest first. Paths are from the root. */
export class IgnoreRules {
  readonly #layers: readonly Layer[];

  constructor(layers: readonly Layer[] = []) {
    this.#layers = layers;
  }

  /** These rules and the .gitignore of `folder`. */
  with(folder: string, text: string): IgnoreRules {
    const prefixLength = folder === "" ? 0 : folder.length + 1;
    return new IgnoreRules([{ prefixLength, rules: create().add(text), clue: clueOf(text) }, ...this.#layers]);
  }

  /** The nearest file that has a word on the path decides. */
  ignores(path: string, isFolder: boolean): boolean {
    for (const { prefixLength, rules, clue } of this.#layers) {
      if (!clue.test(path)) continue;
      const { ignored, unignored } = rules.test(path.slice(prefixLength) + (isFolder ? "/" : ""));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** The rules for the contents of a folder that is not ignored. */
  inside(folder: string): IgnoreRules {
    const layers = this.#layers.map(({ prefixLength, rules, clue }) => {
      // A copy, because the library remembers every path that it is asked about.
      const copy = create().add(rules);
      const path = `${folder.slice(prefixLength)}/`;
      // A nearer file took the folder back. Unless told, this one would still ignore all that it holds.
      if (rules.ignores(path)) copy.add({ pattern: `!/${path.replace(/[\\*?[\]]/g, "\\$&")}` });
      return { prefixLength, rules: copy, clue };
    });
    return new IgnoreRules(layers);
  }
}

/** Of each rule, the last run of plain characters before any escape or bracket: a path that it matches holds that. */
function clueOf(text: string): RegExp {
  const rules = text.split("\n").filter((line) => !/^(?:#|\r?$)/.test(line));
  const runs = rules.map(
    (rule) =>
      rule
        .split(/[[\\]/, 1)[0]
        ?.match(/[\w.~-]+/g)
        ?.at(-1) ?? "",
  );
  return new RegExp(runs.map((run) => run.replaceAll(".", "\\.")).join("|"), "i");
}

function create(): Ignore {
  // Without `allowRelativePaths` it throws on a file named "...".
  return ignore({ ignorecase, allowRelativePaths: true });
}
