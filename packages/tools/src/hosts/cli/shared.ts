// `agent-tools REQUEST`, and what the subcommands share with it: their flags, an executor, and safe printing.

import { decodeText } from "../../core/decode.ts";
import { escapeBlock, escapeLine } from "../../core/escape.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Approver } from "../../executor/approval.ts";
import { createExecutor, type Executor } from "../../executor/executor.ts";
import type { Outcome } from "../../executor/result.ts";
import { terminalApprover } from "./terminal-approver.ts";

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

export async function runRequest(argument: string, flags: SharedFlags): Promise<void> {
  const onStdin = argument === "-";
  const outcome = await executeOnce(flags, onStdin ? await readRequest() : argument, terminalApprover(onStdin));
  if (!outcome.ok) return;
  // The result is printed in place of the text, which holds the warnings.
  for (const warning of outcome.warnings) process.stderr.write(`Warning: ${escapeLine(warning)}\n`);
  printJson(outcome.result);
}

/** What is too large or is no text goes to the executor all the same, to be refused and recorded there. */
async function readRequest(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > LIMITS.requestBytes) return Buffer.concat(chunks).toString();
  }
  try {
    return decodeText(Buffer.concat(chunks), "The request").text;
  } catch {
    process.stderr.write("Standard input is not UTF-8 text.\n");
    return "";
  }
}
