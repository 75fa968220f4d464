// The ids of the changes that one executor has made, for `list_changes`.

import { LIMITS } from "../core/limits.ts";

/** Part of a session. It holds no more ids than the journal holds changes. */
export class SessionChanges {
  readonly ids: Set<string> = new Set();

  add(changeId: string): void {
    this.ids.add(changeId);
    if (this.ids.size > LIMITS.journalChanges) this.ids.delete(this.ids.values().next().value as string);
  }
}
