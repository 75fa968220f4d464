// Runs the programs that verify:model needs, and stops its servers again.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

type Env = Record<string, string>;

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export async function run(program: string, args: string[], env: Env = {}): Promise<void> {
  const child = await started(spawn(program, args, { env: { ...process.env, ...env }, stdio: "inherit" }));
  const [code] = await once(child, "exit");
  if (code !== 0) throw new Error(`${program} ${args[0]} failed`);
}

/** Resolves when `url` answers, with a function that stops the server. */
export async function serve(
  program: string,
  args: string[],
  { env = {}, url, log }: { env?: Env; url: string; log: string },
): Promise<() => Promise<unknown>> {
  const file = openSync(log, "a");
  const child = await started(spawn(program, args, { env: { ...process.env, ...env }, stdio: ["ignore", file, file] }));
  closeSync(file);
  const exited = once(child, "exit");
  process.once("exit", () => child.kill());
  while (!(await fetch(url).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode)
      throw new Error(`${program} ended before it was ready. See ${log}`);
    await sleep(250);
  }
  return () => {
    child.kill();
    return exited;
  };
}

async function started(child: ChildProcess): Promise<ChildProcess> {
  await once(child, "spawn").catch(() => {
    throw new Error(`${child.spawnfile} is not on PATH. See "Checked with a real model" in docs/agent.md`);
  });
  return child;
}
