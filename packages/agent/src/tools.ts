// The agent's view of its tools: what to tell the model, and one function that answers a call.
import { type Approver, createExecutor, type Executor, type ExecutorOptions, type Outcome } from "@coding-agent/tools";

export interface ToolSpec {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

export interface CallResult {
  /** For the model. A refusal is a result too. */
  text: string;
  /** The error's code, if it failed. */
  code?: string;
  /** The change that it made, for undo. */
  changeId?: string;
  /** With --mine: the labs whose code handled it. */
  labs?: string[];
}

/** `args` is the model's JSON text. It never rejects. */
export type Call = (
  name: string,
  args: string,
  options: { signal: AbortSignal; approve: Approver },
) => Promise<CallResult>;

export interface Tools {
  executor: Executor;
  specs: ToolSpec[];
  call: Call;
  close(): Promise<void>;
}

export async function openTools(options: ExecutorOptions): Promise<Tools> {
  const executor = await createExecutor(options);
  // The arguments go on unparsed, so that broken JSON is refused and recorded like any other request.
  const call: Call = async (tool, input, options) => resultOf(await executor.execute({ tool, input }, options));
  return { executor, specs: executor.describe(), call, close: executor.close };
}

export function resultOf({ text, error, result }: Outcome): CallResult {
  const changeId = (result as { changeId?: string | null } | undefined)?.changeId ?? undefined;
  return { text, code: error?.code, changeId };
}
