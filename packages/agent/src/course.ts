// What a course gives the agent for --mine. The agent knows only this interface, and imports nothing from any course.
import type { Harness } from "./eval/harness.ts";
import type { EvalTask } from "./eval/tasks.ts";
import type { Extensions } from "./extensions.ts";
import type { Api } from "./model/settings.ts";
import type { Parts } from "./parts.ts";
import type { Session } from "./session.ts";
import type { Terminal } from "./terminal.ts";
import type { Workspace } from "./workspace.ts";

export interface Course {
  /** Loads the student's code, and prints which parts are theirs, and which apply to the protocol `api`. */
  loadMine(terminal: Terminal, api?: Api): Promise<Mine>;
  /** Plays the scene of one lab, such as "08". */
  show(lab: string, terminal: Terminal): Promise<void>;
}

/** An agent built from a student's code. */
export interface Mine {
  parts: Parts;
  extensions: Extensions;
  harness?: Harness;
  /** The student's own evaluation tasks. */
  loadTasks(): Promise<EvalTask[]>;
  /** Where it works. A student's code may be wrong, so this is not the user's own folder. */
  openWorkspace(session: Session, stateDir: string, terminal: Terminal): Promise<Workspace>;
  /** Says which of the student's functions ran. */
  showUse(): void;
}
