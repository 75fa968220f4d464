// Keeps commands in one workspace from running at the same time.

import { sha256 } from "../core/hash.ts";
import { LIMITS } from "../core/limits.ts";
import { awaitLock } from "../core/pace.ts";
import { realPathOf } from "../system/find-program.ts";
import { tryNamedLock } from "../system/named-lock.ts";
import type { ToolContext } from "../tool.ts";
import type { Action } from "./actions.ts";

/**
 * Runs `work` while no sandboxed command runs in the workspace. Such a command could swap a folder for a link just as
 * the next one mounts it, or plant a .git for our own git to trust.
 */
export async function withCommandLock<T>(
  action: Action,
  { root, signal }: ToolContext,
  work: () => Promise<T>,
): Promise<T> {
  const name = `coding-agent-sandbox-${sha256(realPathOf(root) ?? root)}`;
  const patienceMs = Math.max(action.timeoutMs, LIMITS.lockTimeoutMs);
  const release = await awaitLock(() => tryNamedLock(name), "Another command", patienceMs, signal);
  try {
    return await work();
  } finally {
    release();
  }
}
