// Lets a test see, and act between, the calls that code makes to node:fs. Every call still reaches the real disk.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export interface FsHooks {
  before?(name: string, args: unknown[]): void;
  /** Only after a call that succeeded. */
  after?(name: string, args: unknown[], result: unknown): void;
}

type Method = (...args: unknown[]) => unknown;

/**
 * Calls the hooks around each function in `names`, in every style: "chmod" stands for `fs.chmod`, `fs.chmodSync`,
 * `fs.promises.chmod` and `handle.chmod`. It ends with the test, or when the function that it returns is called.
 *
 * @example const stop = await watchFs(["rename"], { before: (_name, [from, to]) => console.log(from, to) });
 */
export async function watchFs(names: string[], hooks: FsHooks): Promise<() => void> {
  const handle = await fs.promises.open(fileURLToPath(import.meta.url));
  const owners: Record<string, Method>[] = [fs, fs.promises, Object.getPrototypeOf(handle)];
  await handle.close();

  let isInHook = false;
  // A hook may use the disk itself.
  function unwatched(hook: () => void): void {
    if (isInHook) return;
    isInHook = true;
    try {
      hook();
    } finally {
      isInHook = false;
    }
  }

  function watched(name: string, method: Method): Method {
    return new Proxy(method, {
      apply(_method, self, args) {
        unwatched(() => hooks.before?.(name, args));
        const after = (result: unknown) => {
          unwatched(() => hooks.after?.(name, args, result));
          return result;
        };
        const callback = args.at(-1);
        if (typeof callback !== "function") {
          const result = method.apply(self, args);
          return result instanceof Promise ? result.then(after) : after(result);
        }
        return method.call(self, ...args.slice(0, -1), (error: unknown, ...results: unknown[]) => {
          if (!error) after(results[0]);
          callback(error, ...results);
        });
      },
    });
  }

  const originals = owners.flatMap((owner) =>
    names.flatMap((name) => [name, `${name}Sync`].map((key) => ({ owner, name, key, method: owner[key] }))),
  );
  for (const { owner, name, key, method } of originals) if (method) owner[key] = watched(name, method);
  syncBuiltinESMExports();

  function stop(): void {
    for (const { owner, key, method } of originals.splice(0)) if (method) owner[key] = method;
    syncBuiltinESMExports();
  }
  onTestFinished(stop);
  return stop;
}
