// Finds a commit's folders again after someone has renamed them, so that it can still be taken back and cleaned up.

import { readdirSync, rmSync } from "node:fs";
import { childAddress, type Handle, opener } from "../../boundary/handles.ts";
import { defer, pacer } from "../../core/async.ts";
import { groupBy } from "../../core/collections.ts";
import { isShortage, systemCode } from "../../core/errors.ts";
import { joinPath, levelsOf } from "../../core/paths.ts";
import { type Entry, staleContent } from "../plan/entry.ts";
import { withPlanned } from "../plan/targets.ts";
import { identityAt, identityOf, retryWhileInUse, statAt } from "./staging.ts";
import { type Intent, type Step, temporariesOf } from "./steps.ts";

/** A search can miss a folder that moves again meanwhile. */
const SEARCHES = 20;

/** Notes the identity of the folder that holds each step's temporary files. A rename keeps that identity. */
export function identifyFolders(root: string, steps: readonly Step[]): void {
  for (const [folder, own] of groupBy(steps, ({ anchor }) => anchor)) {
    if (folder === "") continue;
    const stats = statAt(root, folder);
    if (!stats?.isDirectory()) throw staleContent(folder);
    for (const step of own) step.anchorStamp = identityOf(stats);
  }
}

/** The same commit, under the names that its folders have now. */
export async function followMoves(root: string, intent: Intent, files: readonly Entry[]): Promise<[Intent, Entry[]]> {
  const anchors = new Map(intent.steps.map(({ anchor, anchorStamp }) => [anchor, anchorStamp]));
  const moved = [...anchors].flatMap(([anchor, identity]) =>
    identity && identity !== identityAt(root, anchor) ? [identity] : [],
  );
  const found = new Map<string | undefined, string>();
  await findFolders(root, moved, (identity, _, realPath) => found.set(identity, realPath));

  const now = (path: string) => {
    const anchor = levelsOf(path).findLast((level) => anchors.has(level)) ?? "";
    return (found.get(anchors.get(anchor)) ?? anchor) + path.slice(anchor.length);
  };
  const namesOf = ({ realPath, from }: Entry | Step) => ({ realPath: now(realPath), from: from && now(from) });
  const steps = intent.steps.map((step) => ({ ...step, ...namesOf(step), anchor: now(step.anchor) }));
  const renamed = files.map((file) => {
    const names = namesOf(file);
    return { ...file, ...names, path: names.realPath === file.realPath ? file.path : names.realPath };
  });
  return [{ ...intent, steps }, renamed];
}

/** Removes a commit's temporary files. With `followsMoves`, it also looks for them in folders that were renamed. */
export async function removeTemporaries(root: string, { id, steps }: Intent, followsMoves: boolean): Promise<void> {
  const removeFrom = (folder: Handle, index: number, { hasOld }: Step) => {
    const { next, old } = temporariesOf(id, index, "");
    for (const name of hasOld ? [next, old] : [next])
      rmSync(childAddress(folder, name), { recursive: true, force: true });
  };
  const pace = pacer(undefined);
  const moved = new Set<string>();
  for (const [index, step] of steps.entries()) {
    const identity = await retryWhileInUse(() =>
      withPlanned(root, step.anchor, (target) => {
        if (!target?.handle?.stats.isDirectory()) return undefined;
        removeFrom(target.handle, index, step);
        return identityOf(target.handle.stats);
      }),
    );
    if (followsMoves && step.anchorStamp && step.anchorStamp !== identity) moved.add(step.anchorStamp);
    await pace();
  }
  await findFolders(root, moved, (identity, folder) => {
    for (const [index, step] of steps.entries()) if (step.anchorStamp === identity) removeFrom(folder, index, step);
  });
}

/** Searches the workspace, through no link, and calls `visit` on each wanted folder while it is held. */
async function findFolders(
  root: string,
  identities: Iterable<string>,
  visit: (identity: string, folder: Handle, realPath: string) => void,
): Promise<void> {
  const wanted = new Set(identities);
  const pace = pacer(undefined);
  let isSettled = false;

  async function search(folder: Handle, realPath: string): Promise<void> {
    const identity = identityOf(folder.stats);
    if (wanted.delete(identity)) visit(identity, folder, realPath);
    for (const entry of attempt(() => readdirSync(folder.address, { withFileTypes: true })) ?? []) {
      if (wanted.size === 0) return;
      if (entry.isFile() || entry.name === ".git") continue;
      const child = attempt(() => opener.openChild(folder, entry.name));
      using _closing = defer(() => child?.close());
      if (child?.stats.isDirectory()) await search(child, joinPath(realPath, entry.name));
      else if (child && entry.isDirectory()) isSettled = false;
      await pace();
    }
  }

  // A name that vanishes during the search means that folders are still moving, so the search is repeated.
  function attempt<T>(look: () => T): T | undefined {
    try {
      return look();
    } catch (error) {
      if (isShortage(error)) throw error;
      if (systemCode(error) === "ENOENT") isSettled = false;
      return undefined;
    }
  }

  for (let tries = 0; tries < SEARCHES && wanted.size > 0 && !isSettled; tries++) {
    isSettled = true;
    const top = opener.openRoot(root);
    await search(top, "").finally(top.close);
  }
}
