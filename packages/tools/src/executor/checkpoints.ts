// An executor's checkpoint calls. They come from the host program and not from a model, so no tool's mode limits them
// and nobody is asked. They are still logged, masked, and held to the rules on protected and read-only files.

import type { ChangeResult } from "../changes/results.ts";
import type { ErrorCode } from "../core/errors.ts";
import { ERROR_LABELS, ToolError } from "../core/errors.ts";
import { freeGrant } from "../tool-parts.ts";
import type { Approver } from "./approval.ts";
import { createRegistry } from "./registry.ts";
import type { Outcome } from "./result.ts";
import type { ExecutorState } from "./run.ts";

export interface UndoToOptions {
  /** Leave the files that someone else has changed since, and revert the rest. The result names them in `left`. */
  skipChanged?: boolean;
  dryRun?: boolean;
  signal?: AbortSignal;
}

/** These reject with a `ToolError`, as the plain functions do. */
export interface Checkpoints {
  /** Marks this point. The text can be stored, and given to a later executor on the same workspace. */
  checkpoint(): Promise<string>;
  /** What this executor's changes since then add up to, ending at the files as they are now. */
  diffSince(checkpoint: string): Promise<ChangeResult>;
  /** Reverts those changes, as one change that can itself be undone. */
  undoTo(checkpoint: string, options?: UndoToOptions): Promise<ChangeResult>;
}

type Run = (
  state: ExecutorState,
  request: unknown,
  options: { signal?: AbortSignal; approve: Approver },
) => Promise<Outcome>;

/** Each method is a request to a tool that no model is given, so it is masked and recorded like any other. */
export function checkpointsOf(state: ExecutorState, run: Run): Checkpoints {
  async function call(tool: string, input: object, signal?: AbortSignal) {
    const { CHECKPOINT_TOOLS } = await import("../changes/checkpoints.ts");
    const free = freeGrant([...state.grants.values()][0]?.rules);
    const names = [tool, "read_file", "write_file", "edit_file", "move_file", "delete_file"];
    const grants = new Map(names.map((name) => [name, free]));
    const asHost = { ...state, registry: createRegistry(CHECKPOINT_TOOLS), grants };
    const outcome = await run(asHost, { tool, input }, { signal, approve: () => ({ approved: true, by: "host" }) });
    if (outcome.ok) return outcome;
    const { code, message, hint, details } = outcome.error;
    throw new ToolError(code, message.replace(` (${ERROR_LABELS[code as ErrorCode]})`, ""), { hint, details });
  }
  const withWarnings = ({ result, warnings }: Outcome) => ({
    ...(result as ChangeResult),
    ...(warnings.length > 0 && { warnings }),
  });
  return {
    checkpoint: async () => (await call("checkpoint", {})).result as string,
    diffSince: async (checkpoint) => withWarnings(await call("diff_since", { checkpoint })),
    undoTo: async (checkpoint, { signal, ...options } = {}) =>
      withWarnings(await call("undo_to", { checkpoint, ...options }, signal)),
  };
}
