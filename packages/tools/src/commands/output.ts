// Turns a finished process into a result, and into text for a model.

import { TextDecoder } from "@exodus/bytes/encoding.js";
import { countLineFeeds, cutText, RESULT_ROOM, startOfLast, type TextLimits, withNote } from "../core/cut.ts";
import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import type { ProcessResult } from "../system/run-process.ts";
import type { Action } from "./actions.ts";
import type { CommandResult } from "./results.ts";

type Streams = Pick<CommandResult, "stdout" | "stderr">;

/** Both streams together. The rest of a result is kept for labels and notes. */
const OUTPUT_ROOM: TextLimits = { lines: RESULT_ROOM.lines - 20, bytes: RESULT_ROOM.bytes - 1_500 };
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are a terminal's colour and cursor codes
const TERMINAL_CODE = /\u001b\[[\d;?]{0,32}[a-z]/gi;

/** A command that ran to its end is a result, whatever its exit code. One that was stopped is an error. */
export function resultOf(run: ProcessResult, action: Action): CommandResult {
  // With `stream`, a character that the stop cut in two is dropped.
  const decode = (bytes: Buffer) => new TextDecoder(action.encoding).decode(bytes, { stream: run.ending !== "exit" });
  const streams = { stdout: decode(run.stdout), stderr: decode(run.stderr) };
  if (run.ending === "exit") return { exitCode: run.exitCode, ...(run.signal && { signal: run.signal }), ...streams };

  const details = fitStreams(streams);
  const stopped = (code: string, reason: string, setting: string) => {
    const hint = `Ask for less work with narrower arguments, or have the user raise the action's "${setting}".`;
    return new ToolError(code, `${quote(action.name)} ${reason} and was stopped`, { hint, details });
  };
  if (run.ending === "timeout") throw stopped("COMMAND_TIMEOUT", `ran for ${action.timeoutMs} ms`, "timeoutMs");
  if (run.ending === "abort") throw new ToolError("ABORTED", "The request was cancelled", { details });
  throw stopped("OUTPUT_TOO_LARGE", `wrote more than ${action.maxOutputBytes} bytes`, "maxOutputBytes");
}

/** The result as a model should read it. */
export function showResult({ exitCode, signal, notes = [], ...streams }: CommandResult): string {
  const sections = Object.entries(fitStreams(streams)).filter(([, text]) => text !== "");
  const ending = exitCode === null ? `Ended by ${signal}` : `Exit code ${exitCode}`;
  const shown = sections.map(([name, text]) => `${name}:\n${text.replace(/\n$/, "")}`);
  return notes.reduce(withNote, [shown.length > 0 ? ending : `${ending}, no output`, ...shown].join("\n"));
}

/** Each stream may have half the room, and whatever the other leaves of its half. */
function fitStreams(streams: Streams): Streams {
  const stdout = streams.stdout.replace(TERMINAL_CODE, "");
  const stderr = streams.stderr.replace(TERMINAL_CODE, "");
  const beside = (other: string): TextLimits => ({
    lines: OUTPUT_ROOM.lines - Math.min(countLineFeeds(other), OUTPUT_ROOM.lines / 2),
    bytes: OUTPUT_ROOM.bytes - Math.min(Buffer.byteLength(other), OUTPUT_ROOM.bytes / 2),
  });
  return { stdout: keepEnds(stdout, beside(stderr)), stderr: keepEnds(stderr, beside(stdout)) };
}

/** The first error stands at the start of a log and the verdict at its end, so the middle is what goes. */
function keepEnds(text: string, room: TextLimits): string {
  if (Buffer.byteLength(text) <= room.bytes && countLineFeeds(text) <= room.lines) return text;
  const half = { lines: Math.floor(room.lines / 2), bytes: Math.floor(room.bytes / 2) };
  const head = cutText(text, half);
  const tail = endOf(text.slice(head.length), half);
  const middle = text.slice(head.length, text.length - tail.length);
  const size = `${countLineFeeds(middle)} lines, ${middle.length} characters`;
  return `${withNote(head, `Cut here: ${size}. To see them, run again with narrower arguments, such as one file`)}\n${tail}`;
}

/** The longest end of `text` within the limits: whole lines if one fits, and never half a character. */
function endOf(text: string, { lines, bytes }: TextLimits): string {
  const start = startOfLast(text, bytes);
  const pieces = text.slice(start).split(/(?<=\n)/);
  const isFirstPartial = start > 0 && text[start - 1] !== "\n" && pieces.length > 1;
  return (isFirstPartial ? pieces.slice(1) : pieces).slice(-lines).join("");
}
