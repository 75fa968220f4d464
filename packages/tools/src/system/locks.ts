// Lets one change at a time into a workspace, across processes. That takes two locks: one that the system frees when
// its owner dies, and one that reaches across containers.

import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { defer, Queue } from "../core/async.ts";
import { failingAs, systemCode, ToolError, throwIfAborted } from "../core/errors.ts";
import { sha256 } from "../core/hash.ts";
import { LIMITS } from "../core/limits.ts";
import { cannotDelete } from "./files.ts";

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
  { name, folder }: LockNames,
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T> {
  if (cannotDelete()) {
    const reason = `Node ${process.versions.node} on Windows fails to delete files, so no file is changed`;
    throw new ToolError("IO_ERROR", reason, { hint: "Ask the user to install the newest LTS version of Node." });
  }
  const waiter = { name, since: performance.now() };
  waiters.add(waiter);
  using _waiting = defer(() => waiters.delete(waiter));
  return await queue.run(name, signal, async () => {
    do {
      throwIfAborted(signal);
      {
        // The named lock excludes the other processes of one machine, whatever their state folders. The folder lock
        // excludes those that share a journal, also from different containers, and is the only one on macOS.
        using named = await tryNamedLock(name);
        using ticket = named && (await failingAs("The state folder", () => tryFolderLock(folder)));
        if (ticket) return await work().finally(() => restartTimeouts(name));
      }
      await setTimeout(1 + Math.random() * RETRY_MS);
    } while (performance.now() < waiter.since + LIMITS.lockTimeoutMs);
    throw new ToolError("TIMEOUT", `Another change has held this workspace for ${LIMITS.lockTimeoutMs} ms`);
  });
}

function restartTimeouts(name: string): void {
  for (const waiter of waiters) if (waiter.name === name) waiter.since = performance.now();
}

/**
 * Tries to take a name that the system gives to one process at a time and takes back when it dies: an abstract socket
 * on Linux, a named pipe on Windows. Nothing is ever sent over it. Gives undefined if it is taken.
 * Where there are no such names, it is granted.
 */
function tryNamedLock(name: string): Promise<Disposable | undefined> {
  const prefixes: Partial<Record<NodeJS.Platform, string>> = { linux: "\0", win32: "\\\\.\\pipe\\" };
  const prefix = prefixes[process.platform];
  const granted = defer(() => {});
  return new Promise((resolve) => {
    if (prefix === undefined) return resolve(granted);
    const server = createServer((socket) => socket.destroy());
    server.on("error", (error: NodeJS.ErrnoException) => resolve(error.code === "EADDRINUSE" ? undefined : granted));
    // Node versions pad a short abstract name differently, so it is given at full length.
    const path = process.platform === "linux" ? (prefix + name).padEnd(107, "-") : prefix + name;
    server.listen({ path, exclusive: true }, () => resolve(defer(() => server.close())));
  });
}

const HEARTBEAT_MS = 2_000;
const SILENCE_MS = 30_000;

/**
 * Tries to take the lock of a state folder. Gives undefined if it is taken.
 *
 * Each contender leaves a ticket and then looks for others; it wins only if it sees none. Two can both lose, and try
 * again, but two can never both win. Ticket names are unique, so removing a dead owner's never removes another.
 */
export function tryFolderLock(folder: string): Disposable | undefined {
  const tickets = join(folder, "lock");
  fs.mkdirSync(tickets, { recursive: true, mode: 0o700 });
  const mine = `${machine()}.${process.pid}.${randomUUID()}`;
  const path = join(tickets, mine);
  fs.writeFileSync(path, "", { mode: 0o600 });
  const heartbeat = setInterval(() => fs.utimes(path, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  const release = () => {
    clearInterval(heartbeat);
    fs.rmSync(path, { force: true });
  };
  if (!fs.readdirSync(tickets).some((name) => name !== mine && isHeld(tickets, name))) return defer(release);
  release();
  return undefined;
}

/** Removes a ticket whose owner is dead or has stopped touching it. A live process id alone may have been reused. */
function isHeld(tickets: string, name: string): boolean {
  const [ownerMachine, pid] = name.split(".");
  const touched = fs.statSync(join(tickets, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - touched < SILENCE_MS && (ownerMachine !== machine() || isAlive(Number(pid)))) return true;
  fs.rmSync(join(tickets, name), { force: true });
  return false;
}

function machine(): string {
  return sha256(hostname()).slice(0, 8);
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}
