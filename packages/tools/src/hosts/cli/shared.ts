// `agent-tools REQUEST`, and what the subcommands share with it: flags, an executor, safe printing and the y/N question.

import { openSync } from "node:fs";
import type { ReadStream } from "node:tty";
import { decodeText } from "../../core/decode.ts";
import { escapeBlock, escapeLine, unlessFailing } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Approver, Decision } from "../../executor/approval.ts";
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

const NO_TERMINAL: Decision = {
  approved: false,
  hint: 'There is no terminal to ask on. Run this in one, or set the tool to "allow" in a --policy file.',
};

export function terminalApprover(requestCameOnStdin: boolean): Approver {
  return async ({ tool, summary, preview, signal }) => {
    // After a long diff the summary has scrolled away, so it is said again.
    const reminder = preview === summary ? "" : `\n${summary}\n`;
    const question = `${preview.trimEnd()}\n${reminder}Allow ${tool}? [y/N] `;
    const approved = await askOnTerminal(question, requestCameOnStdin, signal);
    return approved === undefined ? NO_TERMINAL : { approved, by: "terminal" };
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
