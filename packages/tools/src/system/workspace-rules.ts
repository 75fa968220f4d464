// Joins the file rules with what one workspace's disk says: its links, repositories, and the host's own files.

import { dirname, join } from "node:path";
import type { DiskFacts } from "../boundary/disk-facts.ts";
import { checkRules, Rules } from "../boundary/file-rules.ts";
import { isHarmless } from "../boundary/harmless.ts";
import { findRepository, gitFoldersOf } from "./find-repository.ts";
import { gitPrograms } from "./git-programs.ts";
import { type Landmark, type Layout, layoutOf } from "./layout.ts";
import { ownCode } from "./own-code.ts";
import { reservedPaths, workspacePathsOf } from "./state-folder.ts";

const CACHED_RULES = 64;
const cache = new WeakMap<Layout, Map<string, Rules>>();

/** Building them costs more than a read, so they are kept until the workspace's layout changes. */
export function workspaceRules(root: string, rules: unknown, stateDir: string): Rules {
  const given = checkRules(rules);
  const layout = layoutOf(root);
  const built = cache.get(layout) ?? new Map<string, Rules>();
  cache.set(layout, built);
  if (built.size >= CACHED_RULES) built.clear();
  const key = JSON.stringify([given, stateDir]);
  const kept = built.get(key) ?? new Rules(given, factsOf(root, layout, stateDir));
  built.set(key, kept);
  return kept.afresh();
}

/** The rules for files that a command wrote into the folder `written`, and that have not yet landed in `root`. */
export function rulesForWritten({ root, rules }: { root: string; rules: Rules }, written: string): Rules {
  // The workspace comes first: a certificate written over a private key must not pass as harmless.
  return rules.withHarmless((path) => isHarmless([root, written], path));
}

function factsOf(root: string, layout: Layout, stateDir: string): DiskFacts {
  const all = (kind: Landmark["kind"]) => layout.filter((each) => each.kind === kind).map(({ path }) => path);
  // A link to the root itself must not take in the whole workspace.
  const inside = (hostPaths: string[]) => workspacePathsOf(root, hostPaths).filter((path) => path !== "");
  const topOf = (gitEntry: string) => dirname(join(root, gitEntry));
  const gitFolders = (gitEntry: string) => Object.values(gitFoldersOf(topOf(gitEntry)));
  let own: string[] | undefined;
  return {
    reserved: reservedPaths(root, [stateDir]),
    targetsOf(test) {
      const links = all("link").filter(test);
      return inside([...links.map((link) => join(root, link)), ...all("git").filter(test).flatMap(gitFolders)]).filter(
        (target) => !test(target),
      );
    },
    isHarmless: (path) => isHarmless([root], path),
    ownCode: () => (own ??= ownCode(root)),
    programs() {
      const tops = new Set([findRepository(root).top, ...all("git").map(topOf)]);
      return [...all("virtualenv"), ...inside([...tops].flatMap(gitPrograms))];
    },
  };
}
