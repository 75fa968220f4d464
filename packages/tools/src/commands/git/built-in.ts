// The git actions, as a policy and a model know them.

import type { ActionPolicy } from "../actions.ts";
import type { Slot } from "../slots.ts";

/** arguments.ts tells options, revisions and paths apart. The slot only says how they are repaired and logged. */
const args: Slot[] = [{ type: "path", optional: true, repeat: true, mustExist: false }];

export const GIT_ACTIONS: readonly (readonly [string, ActionPolicy & { usage: string }])[] = [
  ["git-status", { args, usage: "[path]..." }],
  ["git-diff", { args, usage: "[--staged] [--stat] [revision]... [path]..." }],
  ["git-log", { args, usage: "[count] [revision] [path]..." }],
  ["git-show", { args, usage: "[--stat] [revision | revision:path] [path]..." }],
  ["git-blame", { args, usage: "[-L first,last] [revision] <path>" }],
];
