// Two locks between processes: one that the system frees when its owner dies, and one that reaches across containers.

import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import { systemCode } from "../core/errors.ts";
import { sha256 } from "../core/hash.ts";

/**
 * Tries to take a name that the system gives to one process at a time and takes back when it dies: an abstract socket
 * on Linux, a named pipe on Windows. Nothing is ever sent over it. Returns a release function, or undefined if it is
 * taken. Where there are no such names, it is granted.
 */
export function tryNamedLock(name: string): Promise<(() => void) | undefined> {
  const prefixes: Partial<Record<NodeJS.Platform, string>> = { linux: "\0", win32: "\\\\.\\pipe\\" };
  const prefix = prefixes[process.platform];
  return new Promise((resolve) => {
    if (prefix === undefined) return resolve(() => {});
    const server = createServer((socket) => socket.destroy());
    server.on("error", (error: NodeJS.ErrnoException) => resolve(error.code === "EADDRINUSE" ? undefined : () => {}));
    // Node versions pad a short abstract name differently, so it is given at full length.
    const path = process.platform === "linux" ? (prefix + name).padEnd(107, "-") : prefix + name;
    server.listen({ path, exclusive: true }, () => resolve(() => void server.close()));
  });
}

const HEARTBEAT_MS = 2_000;
const SILENCE_MS = 30_000;

/**
 * Tries to take the lock of a state folder. Returns a release function, or undefined if it is taken.
 *
 * Each contender leaves a ticket and then looks for others; it wins only if it sees none. Two can both lose, and try
 * again, but two can never both win. Ticket names are unique, so removing a dead owner's never removes another.
 */
export function tryFolderLock(folder: string): (() => void) | undefined {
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
  if (!fs.readdirSync(tickets).some((name) => name !== mine && isHeld(tickets, name))) return release;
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
