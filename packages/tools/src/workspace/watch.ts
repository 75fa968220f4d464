// Learns from the operating system which folders have changed, so that the others need not be looked at.
// Only Linux's inotify on a local disk will do: it queues each event before the call that caused it returns.

import { type FSWatcher, readFileSync, watch } from "node:fs";
import { diskType } from "../boundary/handles.ts";
import { unlessFailing } from "../core/errors.ts";
import { joinPath } from "../core/paths.ts";

/** inotify drops events when its queue is full, and Node does not say so. The process has one queue, so one count. */
let eventCount = 0;

/** A quarter of one of the user's limits. Their editor needs watches too. */
function shareOf(limit: "max_user_watches" | "max_queued_events"): number {
  return Number(unlessFailing(() => readFileSync(`/proc/sys/fs/inotify/${limit}`, "utf8")) ?? 0) / 4;
}

export class FolderWatch {
  /** Set when a folder could not be watched. Silence then proves nothing. */
  isBroken = false;
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #changed = new Set<string>();
  readonly #maxWatchers = shareOf("max_user_watches");
  readonly #maxEvents = shareOf("max_queued_events");
  #eventsTaken = eventCount;

  /** The host's own watchers could fill the queue with events that we cannot count. Ours are not in this list. */
  static isPossible(): boolean {
    return process.platform === "linux" && !process.getActiveResourcesInfo().includes("FSEventWrap");
  }

  /** Call this before listing the folder, so that no change falls between the two. */
  add(path: string, address: string, device: number): void {
    if (this.isBroken) return;
    const old = this.#watchers.get(path);
    try {
      this.isBroken = this.#watchers.size >= this.#maxWatchers || diskType(address, device) !== "local";
      const watcher = watch(address, { persistent: false }, (_, name) => this.#note(path, name ?? ""));
      watcher.on("error", () => (this.isBroken = true));
      this.#watchers.set(path, watcher);
      old?.close();
    } catch (error) {
      // If the folder is gone or unreadable, its parent's watcher reports when that changes.
      this.isBroken ||= !["ENOENT", "ENOTDIR", "EACCES"].includes((error as NodeJS.ErrnoException).code ?? "");
    }
  }

  has(path: string): boolean {
    return this.#watchers.has(path);
  }

  #note(folder: string, name: string): void {
    if (++eventCount - this.#eventsTaken < this.#maxEvents) this.#changed.add(folder).add(joinPath(folder, name));
  }

  /** The paths with an event since the last call, or undefined if events may have been lost. */
  takeChanges(): string[] | undefined {
    const isComplete = !this.isBroken && eventCount - this.#eventsTaken < this.#maxEvents;
    const changed = [...this.#changed];
    this.#changed.clear();
    this.#eventsTaken = eventCount;
    return isComplete ? changed : undefined;
  }

  keepOnly(wanted: { has(path: string): boolean }): void {
    for (const [path, watcher] of this.#watchers) {
      if (wanted.has(path)) continue;
      watcher.close();
      this.#watchers.delete(path);
      // Removing a watch queues an event too.
      eventCount++;
    }
  }
}
