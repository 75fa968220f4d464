// Lets one change at a time into a workspace, across processes.

import { toToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { awaitLock } from "../core/pace.ts";
import { Queue } from "../core/queue.ts";
import { tryFolderLock } from "../system/folder-lock.ts";
import { tryNamedLock } from "../system/named-lock.ts";
import { type Workspace, withExisting } from "../workspace-path.ts";
import { Journal } from "./disk/journal.ts";
import { recover } from "./recovery.ts";

/** The calls of this process line up here, so that only one of them polls. */
const waiting = new Queue<string>();

/** A workspace's journal, and the right to change the workspace, which one call holds at a time. */
export class WorkspaceLock {
  readonly journal: Journal;
  readonly #workspace: Workspace;
  readonly #lockName: string;

  private constructor(workspace: Workspace, journal: Journal, lockName: string) {
    this.#workspace = workspace;
    this.journal = journal;
    this.#lockName = lockName;
  }

  static open(workspace: Workspace, stateDir: string): Promise<WorkspaceLock> {
    return withExisting(workspace, ".", "folder", ({ walk }) => {
      const { dev, ino } = walk.last.stats;
      return new WorkspaceLock(workspace, new Journal(stateDir, walk.realRoot), `coding-agent-tools-${dev}-${ino}`);
    });
  }

  /** Runs `work` while no other change runs, in any process, after mending what a crash left. */
  async exclusively<T>(work: () => Promise<T>): Promise<T> {
    return waiting.run(this.#lockName, this.#workspace.signal, async () => {
      const release = await awaitLock(
        () => this.#tryLocks(),
        "Another change",
        LIMITS.lockTimeoutMs,
        this.#workspace.signal,
      );
      try {
        recover(this.#workspace.root, this.journal);
        return await work();
      } finally {
        release();
      }
    });
  }

  /** Before planning without the lock: a half-applied change is no ground to plan on. */
  async settle(): Promise<void> {
    if (this.journal.hasPending()) await this.exclusively(async () => {});
  }

  /**
   * The named lock joins the processes of one machine, whatever their state folders. The folder lock joins those that
   * share a journal, also from different containers, and is the only one on macOS.
   */
  async #tryLocks(): Promise<(() => void) | undefined> {
    const releaseName = await tryNamedLock(this.#lockName);
    let releaseFolder: (() => void) | undefined;
    try {
      releaseFolder = releaseName && tryFolderLock(this.journal.folder);
    } catch (error) {
      throw toToolError(error, "The state folder");
    } finally {
      if (!releaseFolder) releaseName?.();
    }
    return releaseName && releaseFolder && inTurn(releaseFolder, releaseName);
  }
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
