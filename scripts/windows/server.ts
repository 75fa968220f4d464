// Wine's server, which plays the Windows kernel. It can crash, and its programs then wait for ever.
import { spawn, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { WINE_ENV } from "./machine.ts";

const ATTEMPTS = 3;

function inPrefix(program: string, ...args: string[]): void {
  spawnSync(program, args, { env: WINE_ENV, stdio: ["ignore", "ignore", "inherit"] });
}

function stop(): void {
  inPrefix("wineserver", "--kill");
  endLeftovers();
}

/** Runs `work` on a fresh server. It is tried again only if the server crashed, never for a failure of its own. */
export async function withWine<T>(work: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    inPrefix("wineserver", "--wait");
    inPrefix("wineserver", "--persistent");
    process.on("exit", stop);
    // The first query starts a service. Started later, it would inherit some test's pipes.
    spawnSync("wine", ["wmic", "process", "get", "ProcessId"], { env: WINE_ENV, stdio: "ignore" });
    let hasCrashed = false;
    const watcher = spawn("wineserver", ["--wait"], { env: WINE_ENV, stdio: "ignore" }).on("exit", () => {
      hasCrashed = true;
      endLeftovers();
    });
    try {
      return await work();
    } catch (error) {
      if (!hasCrashed) throw error;
      if (attempt === ATTEMPTS) throw new Error(`Wine's server crashed ${ATTEMPTS} times`, { cause: error });
      console.error("\nWine's server crashed. This part starts again.");
    } finally {
      watcher.removeAllListeners("exit");
      process.off("exit", stop);
      stop();
    }
  }
}

/** Ends every program of this prefix. Threads are asked, since a process's first one may be gone. */
function endLeftovers(): void {
  const mark = `WINEPREFIX=${WINE_ENV.WINEPREFIX}`;
  for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    try {
      const thread = readdirSync(`/proc/${pid}/task`).at(-1);
      const variables = readFileSync(`/proc/${pid}/task/${thread}/environ`, "utf8").split("\0");
      if (variables.includes(mark)) process.kill(Number(pid), "SIGKILL");
    } catch {
      // It has ended, or is another user's.
    }
  }
}
