// What the subcommands share: their flags, an executor, and safe printing.

import { escapeBlock } from "../../core/escape.ts";
import type { Approver } from "../../executor/approval.ts";
import { createExecutor, type Executor } from "../../executor/executor.ts";
import type { Outcome } from "../../executor/result.ts";

/** The flags that every command takes. */
export interface SharedFlags {
  root?: string;
  policy?: string;
  audit?: string;
}

export function openExecutor(
  { root, policy, audit }: SharedFlags,
  caller: string,
  approve?: Approver,
): Promise<Executor> {
  // An empty value is refused, not ignored: an unset shell variable must not stand for the default policy.
  return createExecutor({ root: root ?? process.cwd(), policy, audit, approve, context: { caller } });
}

/** Runs one request. Ctrl-C cancels it rather than ending the process, so that its outcome is recorded. */
export async function executeOnce(flags: SharedFlags, request: unknown, approve: Approver): Promise<Outcome> {
  const executor = await openExecutor(flags, "cli", approve);
  const controller = new AbortController();
  // The listener must stay: were it gone, the process runner's own would end the process at once.
  const cancel = () => (controller.signal.aborted ? process.exit(1) : controller.abort());
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, cancel);
  const outcome = await executor.execute(request, { signal: controller.signal });
  await executor.close();
  if (!outcome.ok) fail(outcome.text);
  return outcome;
}

/** The escapes are JSON's own, so a parser reads the same value while a terminal sees no control character. */
export function printJson(value: unknown): void {
  process.stdout.write(`${escapeBlock(JSON.stringify(value, null, 2))}\n`);
}

export function fail(text: string): void {
  process.stderr.write(`${escapeBlock(text)}\n`);
  process.exitCode = 1;
}
