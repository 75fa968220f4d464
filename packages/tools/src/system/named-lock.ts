// A lock that the operating system releases when its owner dies.

import { createServer } from "node:net";

/**
 * Tries to take a name that the system gives to one process at a time and takes back when it dies: an abstract socket
 * on Linux, a named pipe on Windows. Nothing is ever sent over it. Gives the way to release it, or undefined if it is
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
