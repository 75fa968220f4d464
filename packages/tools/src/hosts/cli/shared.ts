// `agent-tools REQUEST`, and what the subcommands share with it: flags, an executor, safe printing and the y/N question.

import { openSync } from "node:fs";
import type { ReadStream } from "node:tty";
import { decodeText } from "../../core/decode.ts";
import { escapeBlock, escapeLine, unlessFailing } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Approver } from "../../executor/approval.ts";
import { createExecutor, type Executor, type ExecutorOptions } from "../../executor/executor.ts";
import type { Outcome } from "../../executor/result.ts";
import { openAccess } from "../../workspace/workspace.ts";
import { checkPath } from "../../workspace-path.ts";

/** The flags that every command takes. */
export interface SharedFlags {
  root?: string;
  policy?: string;
  audit?: string;
}

export function openExecutor(flags: SharedFlags, more: Partial<ExecutorOptions> = {}): Promise<Executor> {
  // An empty value is refused, not ignored: an unset shell variable must not stand for the default policy.
  const { root = process.cwd(), policy, audit } = flags;
  return createExecutor({ root, policy, audit, context: { caller: "cli" }, ...more });
}

/** The absolute root, which must be a folder, for a subcommand that has no executor. */
export async function checkedRoot({ root = process.cwd() }: SharedFlags): Promise<string> {
  const access = await openAccess(root, {});
  await checkPath(access, ".", "folder");
  return access.root;
}

/** The listener stays for good: the process runner lets a signal end the process if it finds no other listener. */
export function onStopSignal(listener: () => void): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, listener);
}

/** Runs one request. Ctrl-C cancels it rather than ending the process, so that its outcome is recorded. */
export async function executeOnce(flags: SharedFlags, request: unknown, approve: Approver): Promise<Outcome> {
  const executor = await openExecutor(flags, { approve });
  const controller = new AbortController();
  onStopSignal(() => (controller.signal.aborted ? process.exit(1) : controller.abort()));
  const outcome = await executor.execute(request, { signal: controller.signal });
  await executor.close();
  if (!outcome.ok) fail(outcome.text);
  return outcome;
}

export function print(text: string): void {
  process.stdout.write(`${escapeBlock(text)}\n`);
}

/** The escapes are JSON's own, so a parser reads the same value while a terminal sees no control character. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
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

export function terminalApprover(requestCameOnStdin: boolean): Approver {
  return async ({ tool, summary, preview, signal }) => {
    // After a long diff the summary has scrolled away, so it is said again.
    const reminder = preview === summary ? "" : `\n${summary}\n`;
    const question = `${preview.trimEnd()}\n${reminder}Allow ${tool}? [y/N] `;
    const approved = await askOnTerminal(question, requestCameOnStdin, signal);
    const hint = 'There is no terminal to ask on. Run this in one, or set the tool to "allow" in a --policy file.';
    return approved === undefined ? { approved: false, hint } : { approved, by: "terminal" };
  };
}

/** Undefined if there is no terminal. Piped input never answers: `yes | agent-tools` approves nothing. */
export async function askOnTerminal(
  question: string,
  isStdinTaken: boolean,
  signal?: AbortSignal,
): Promise<boolean | undefined> {
  if (!process.stderr.isTTY) return undefined;
  const { createInterface } = await import("node:readline");
  const keyboard = isStdinTaken ? await openKeyboard() : process.stdin;
  if (!keyboard?.isTTY) return undefined;
  process.stderr.write(question);
  const lines = createInterface({ input: keyboard, terminal: false, signal });
  const answer = await new Promise<string | undefined>((resolve) => {
    lines.once("line", resolve).once("close", () => resolve(undefined));
  });
  lines.close();
  keyboard.destroy();
  if (answer === undefined) process.stderr.write("\n");
  return /^y(es)?$/i.test(answer?.trim() ?? "");
}

/** The keyboard of the terminal that this process runs in, for when standard input is in other use. */
async function openKeyboard(): Promise<ReadStream | undefined> {
  const { ReadStream } = await import("node:tty");
  const device = process.platform === "win32" ? "\\\\.\\CONIN$" : "/dev/tty";
  return unlessFailing(() => new ReadStream(openSync(device, "r+")));
}
