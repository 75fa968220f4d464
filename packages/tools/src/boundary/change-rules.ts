// The rules that only a change meets: what is read-only, and what other programs run.

import type { DiskFacts } from "./disk-facts.ts";
import { caselessGlobs, floatingGlobs, type PathTest } from "./globs.ts";
import { caseless, levelsOf } from "./path-syntax.ts";
import { isListedAsRunByOthers } from "./run-by-others.ts";

export type ChangeRules = Record<"isOwnCode" | "isReadOnly" | "isRunByOthers", PathTest>;

export function changeRules(readOnly: readonly string[], skipAsk: readonly string[], disk: DiskFacts): ChangeRules {
  // What a link leads to is the same file under another name.
  const withTargets = (test: PathTest) => either(test, within(disk.targetsOf(test)));
  const isProgram = withTargets(either(isListedAsRunByOthers, within(disk.programs())));
  const lifts = floatingGlobs(skipAsk);
  return {
    isOwnCode: within(disk.ownCode()),
    isReadOnly: withTargets(caselessGlobs(readOnly)),
    isRunByOthers: (path) => isProgram(path) && !levelsOf(path).some(lifts),
  };
}

function either(first: PathTest, second: PathTest): PathTest {
  return (path) => first(path) || second(path);
}

function within(folders: readonly string[]): PathTest {
  const plain = new Set(folders.map(caseless));
  return (path) => plain.size > 0 && levelsOf(caseless(path)).some((level) => plain.has(level));
}
