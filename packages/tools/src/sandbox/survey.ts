// The sandbox's way to the workspace's survey.

import { type Hides, type Survey, survey } from "../workspace/survey.ts";
import { Workspace } from "../workspace/workspace.ts";

export { type EntryKind, kindOf } from "../workspace/folders.ts";
export type { Hidden, Hides, Survey } from "../workspace/survey.ts";

export class Surveyor {
  readonly #workspace: Workspace;

  constructor(root: string) {
    this.#workspace = Workspace.at(root);
  }

  survey(hides: Hides, signal: AbortSignal | undefined): Promise<Survey> {
    return survey(this.#workspace, hides, signal);
  }
}
