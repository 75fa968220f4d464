// The y/N question on a terminal.

import { openSync } from "node:fs";
import type { ReadStream } from "node:tty";
import { unlessFailing } from "../../core/errors.ts";
import type { Approver, Decision } from "../../executor/approval.ts";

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
