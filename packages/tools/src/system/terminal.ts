// Opens the controlling terminal, to ask a person a question.

import { openSync } from "node:fs";
import { ReadStream } from "node:tty";

/** The keyboard of the terminal that this process runs in, for when standard input is in other use. */
export function openKeyboard(): ReadStream | undefined {
  try {
    return new ReadStream(openSync(process.platform === "win32" ? "\\\\.\\CONIN$" : "/dev/tty", "r+"));
  } catch {
    return undefined;
  }
}
