// Lets one change at a time into a workspace, across processes.

import { setTimeout } from "node:timers/promises";
import { Queue } from "../../core/async.ts";
import { ToolError, throwIfAborted, toToolError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { tryFolderLock, tryNamedLock } from "../../system/locks.ts";
import { cannotDelete } from "../../system/node-faults.ts";

const RETRY_MS = 10;

/** The calls of this process line up here, so that only one of them polls. */
const queue = new Queue<string>();
/** Each call's timeout starts when it arrives, and starts again whenever a call ahead of it ends. */
const waiters = new Set<{ name: string; since: number }>();

export interface LockNames {
  /** The same for every process that works in the workspace. */
  name: string;
  /** The journal's folder. */
  folder: string;
}

/** Runs `work` while no other change runs, in any process. */
export async function withWorkspaceLock<T>(
  names: LockNames,
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T> {
  if (cannotDelete()) {
    throw new ToolError(
      "IO_ERROR",
      `Node ${process.versions.node} on Windows fails to delete files, so no file is changed`,
      {
        hint: "Ask the user to install the newest LTS version of Node.",
      },
    );
  }
  const waiter = { name: names.name, since: performance.now() };
  waiters.add(waiter);
  try {
    return await queue.run(names.name, signal, async () => {
      const release = await takeLocks(names, waiter.since + LIMITS.lockTimeoutMs, signal);
      try {
        return await work();
      } finally {
        release();
        for (const other of waiters) if (other.name === names.name) other.since = performance.now();
      }
    });
  } finally {
    waiters.delete(waiter);
  }
}

async function takeLocks(names: LockNames, deadline: number, signal: AbortSignal | undefined): Promise<() => void> {
  do {
    throwIfAborted(signal);
    const release = await tryLocks(names);
    if (release) return release;
    await setTimeout(1 + Math.random() * RETRY_MS);
  } while (performance.now() < deadline);
  throw new ToolError("TIMEOUT", `Another change has held this workspace for ${LIMITS.lockTimeoutMs} ms`);
}

/**
 * The named lock excludes the other processes of one machine, whatever their state folders. The folder lock excludes those that
 * share a journal, also from different containers, and is the only one on macOS.
 */
async function tryLocks({ name, folder }: LockNames): Promise<(() => void) | undefined> {
  const releaseName = await tryNamedLock(name);
  if (!releaseName) return undefined;
  let releaseFolder: (() => void) | undefined;
  try {
    releaseFolder = tryFolderLock(folder);
  } catch (error) {
    throw toToolError(error, "The state folder");
  } finally {
    if (!releaseFolder) releaseName();
  }
  return releaseFolder && inTurn(releaseFolder, releaseName);
}

function inTurn(first: () => void, second: () => void): () => void {
  return () => {
    try {
      first();
    } finally {
      second();
    }
  };
}
