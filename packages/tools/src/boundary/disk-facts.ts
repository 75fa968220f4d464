// What the rules need to know of one workspace, beyond the names that they are asked about.

import type { PathTest } from "./globs.ts";

/** All paths are workspace paths. system/workspace-rules.ts finds these facts. */
export interface DiskFacts {
  /** The host's own data, such as the state folder. */
  reserved: readonly string[];
  /** Where the links, and the `.git` files, that pass `test` lead. */
  targetsOf(test: PathTest): string[];
  /** Whether something with a protected name holds no secret: a `.pem` of certificates, a virtualenv named `.env`. */
  isHarmless(path: string): boolean;
  /** The running package, its dependencies and its command. */
  ownCode(): string[];
  /** Virtualenvs, and what git's configuration names as hooks and programs. */
  programs(): string[];
}

/** For rules that judge by name alone. */
export const NO_FACTS: DiskFacts = {
  reserved: [],
  targetsOf: () => [],
  isHarmless: () => false,
  ownCode: () => [],
  programs: () => [],
};
