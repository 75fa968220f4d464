// A command's output: its result, the text for a model, and the tool `read_output` for what did not fit that text.

import { TextDecoder } from "@exodus/bytes/encoding.js";
import * as z from "zod";
import { changedFileSchema, nameFile } from "../changes/results.ts";
import {
  countFitting,
  countLineFeeds,
  countLines,
  cutText,
  fits,
  less,
  RESULT_ROOM,
  startOfLast,
  type TextLimits,
  withNote,
} from "../core/cut.ts";
import { quote, ToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { windowOf } from "../read/line-window.ts";
import type { ProcessResult } from "../system/run-process.ts";
import type { ToolDefinition } from "../tool.ts";
import { type BuiltInContext, defineBuiltIn, loggable, positiveInteger } from "../tool-parts.ts";
import type { Action } from "./actions.ts";

const commandResult = z.object({
  /** Null when a signal ended the command. */
  exitCode: z.int().nullable(),
  signal: z.string().optional(),
  stdout: z.string(),
  stderr: z.string(),
  /** For `read_output`, when the output is too long for one result's text. */
  outputId: z.string().optional(),
  /** Given when a sandboxed command changed the workspace. A folder of build output is one entry. */
  changeId: z.string().optional(),
  files: z.array(changedFileSchema).optional(),
  /** What the output does not say itself, such as that files were left out. */
  notes: z.array(z.string()).optional(),
});
export type CommandResult = z.output<typeof commandResult>;
export const commandResultSchema: z.ZodType<CommandResult> = commandResult;

const FILES_ROOM: TextLimits = { lines: 30, bytes: 2_000 };
const NOTES_ROOM: TextLimits = { lines: 30, bytes: 4_000 };
/** Both streams together. */
const OUTPUT_ROOM = less(less(RESULT_ROOM, FILES_ROOM), NOTES_ROOM);
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are a terminal's colour and cursor codes
const TERMINAL_CODE = /\u001b\[[\d;?]{0,32}[a-z]/gi;

/** A command that ran to its end is a result, whatever its exit code. One that was stopped is an error. */
export function resultOf(run: ProcessResult, action: Action): CommandResult {
  // With `stream`, a character that the stop cut in two is dropped.
  const decode = (bytes: Buffer) => new TextDecoder(action.encoding).decode(bytes, { stream: run.ending !== "exit" });
  const details = { stdout: decode(run.stdout), stderr: decode(run.stderr) };
  if (run.ending === "exit") return { exitCode: run.exitCode, ...(run.signal && { signal: run.signal }), ...details };

  const stopped = (code: string, reason: string, hint: string) => {
    const lost = action.sandbox ? "; nothing that it wrote was kept" : "";
    return new ToolError(code, `${quote(action.name)} ${reason} and was stopped${lost}`, { hint, details });
  };
  const raise = (setting: string) => `Ask for less work, or have the user raise "${setting}" in the policy.`;
  if (run.ending === "abort") throw new ToolError("ABORTED", "The request was cancelled", { details });
  if (run.ending === "overflow") {
    throw stopped("OUTPUT_TOO_LARGE", `wrote more than ${action.maxOutputBytes} bytes`, raise("maxOutputBytes"));
  }
  const { timeoutMs, policyTimeoutMs = timeoutMs } = action;
  const hint =
    timeoutMs < policyTimeoutMs
      ? `That was the request's own "timeoutMs". The policy allows ${policyTimeoutMs} ms.`
      : `That is the policy's limit, which a request can only lower. ${raise("timeoutMs")}`;
  throw stopped("COMMAND_TIMEOUT", `ran for ${timeoutMs} ms`, hint);
}

export function withNotes(result: CommandResult, notes: string[]): CommandResult {
  return notes.length > 0 ? { ...result, notes } : result;
}

/** Runs a command. Output that a result's text cannot hold is kept in the session, also that of a stopped command. */
export async function keepingOutput(
  context: BuiltInContext,
  run: () => Promise<CommandResult>,
): Promise<CommandResult> {
  const keep = async (streams: Streams) => {
    // The user may have saved a protected file while the command ran.
    context.workspace.folders.expire();
    // Masked before it is cut into pages: half a secret would not be recognised.
    const shown = (await context.masker?.maskAll(asOnScreen(streams))) ?? asOnScreen(streams);
    const isShort = fits(shown.stdout + shown.stderr, OUTPUT_ROOM);
    return { shown, outputId: isShort ? undefined : context.session.get(SavedOutputs).add(shown) };
  };
  try {
    const result = await run();
    const { outputId } = await keep(result);
    return outputId === undefined ? result : { ...result, outputId };
  } catch (error) {
    if (!(error instanceof ToolError) || typeof error.details?.stdout !== "string") throw error;
    const { shown, outputId } = await keep(error.details as Streams);
    throw new ToolError(error.code, error.reason, { hint: error.hint, details: fitStreams(shown, outputId) });
  }
}

/** The result as a model should read it. */
export function showResult(result: CommandResult): string {
  const { exitCode, signal, notes = [] } = result;
  const sections = Object.entries(fitStreams(result, result.outputId)).filter(([, text]) => text !== "");
  const ending = exitCode === null ? `Ended by ${signal}` : `Exit code ${exitCode}`;
  const shown = sections.map(([name, text]) => `${name}:\n${text.replace(/\n$/, "")}`);
  const text = [shown.length > 0 ? ending : `${ending}, no output`, ...shown, ...showChange(result)].join("\n");
  return notes.reduce(withNote, text);
}

function showChange({ changeId, files = [] }: CommandResult): string[] {
  if (!changeId) return [];
  const lines = files.map((file) => `${file.action} ${nameFile(file)}`);
  const count = countFitting(lines, (line) => line, FILES_ROOM);
  const more = count < lines.length ? [`and ${lines.length - count} more`] : [];
  return [`[Its writes landed. changeId: ${changeId}]`, ...lines.slice(0, count), ...more];
}

/** Without colours, and with only the last frame of a progress bar: after "\r", a terminal writes over the line. */
function asOnScreen({ stdout, stderr }: Streams): Streams {
  const lastFrame = (line: string) => (line.split("\r").findLast(Boolean) ?? "") + (line.endsWith("\r") ? "\r" : "");
  const clean = (text: string) => {
    const plain = text.replace(TERMINAL_CODE, "");
    return /\r(?!\n)/.test(plain) ? plain.split("\n").map(lastFrame).join("\n") : plain;
  };
  return { stdout: clean(stdout), stderr: clean(stderr) };
}

/** Each stream may have half the room, and whatever the other leaves of its half. */
function fitStreams(streams: Streams, outputId: string | undefined): Streams {
  const { stdout, stderr } = asOnScreen(streams);
  if (outputId === undefined) return { stdout, stderr };
  const beside = (other: string): TextLimits => ({
    lines: OUTPUT_ROOM.lines - Math.min(countLineFeeds(other), OUTPUT_ROOM.lines / 2),
    bytes: OUTPUT_ROOM.bytes - Math.min(Buffer.byteLength(other), OUTPUT_ROOM.bytes / 2),
  });
  return {
    stdout: keepEnds(stdout, beside(stderr), { outputId }),
    stderr: keepEnds(stderr, beside(stdout), { outputId, stream: "stderr" }),
  };
}

/** The first error stands at the start of a log and the verdict at its end, so the middle is what goes. */
function keepEnds(text: string, room: TextLimits, call: object): string {
  if (Buffer.byteLength(text) <= room.bytes && countLineFeeds(text) <= room.lines) return text;
  const half = { lines: Math.floor(room.lines / 2), bytes: Math.floor(room.bytes / 2) };
  const head = cutText(text, half);
  const tail = endOf(text.slice(head.length), half);
  const startLine = countLineFeeds(head) + 1;
  const lastLine = countLineFeeds(text.slice(0, text.length - tail.length - 1)) + 1;
  const next = JSON.stringify({ ...call, startLine });
  return `${withNote(head, `Cut here: lines ${startLine} to ${lastLine}. To see them, call read_output with ${next}`)}\n${tail}`;
}

/** The longest end of `text` within the limits: whole lines if one fits, and never half a character. */
function endOf(text: string, { lines, bytes }: TextLimits): string {
  const start = startOfLast(text, bytes);
  const pieces = text.slice(start).split(/(?<=\n)/);
  const isFirstPartial = start > 0 && text[start - 1] !== "\n" && pieces.length > 1;
  return (isFirstPartial ? pieces.slice(1) : pieces).slice(-lines).join("");
}

type Streams = { stdout: string; stderr: string };

/** One session's long outputs. Past the size limit the oldest are dropped, but the newest is always kept. */
class SavedOutputs {
  readonly byId = new Map<string, Streams>();
  #count = 0;
  #bytes = 0;

  add(streams: Streams): string {
    const sizeOf = ({ stdout, stderr }: Streams) => Buffer.byteLength(stdout) + Buffer.byteLength(stderr);
    this.#bytes += sizeOf(streams);
    for (const [id, old] of this.byId) {
      if (this.#bytes <= LIMITS.savedOutputBytes) break;
      this.byId.delete(id);
      this.#bytes -= sizeOf(old);
    }
    const id = `out${++this.#count}`;
    this.byId.set(id, streams);
    return id;
  }
}

export const readOutputTool: ToolDefinition = defineBuiltIn({
  name: "read_output",
  effect: "read",
  description: "Read on in a command's output that was cut.",
  input: z.object({
    outputId: z.string(),
    stream: z.enum(["stdout", "stderr"]).optional(),
    startLine: positiveInteger,
    startColumn: positiveInteger,
  }),
  output: z.object({
    content: z.string(),
    totalLines: z.int(),
    nextLine: z.int().optional(),
    nextColumn: z.int().optional(),
  }),
  redact: (input) => loggable(input),
  toText({ content, totalLines, nextLine, nextColumn }, input) {
    if (content === "") return `[There is no text from here on: the output has ${totalLines} lines]`;
    const { startLine = 1 } = input;
    const held = `Lines ${startLine} to ${startLine + countLines(content) - 1} of ${totalLines}`;
    const next = JSON.stringify({ ...input, startLine: nextLine, startColumn: nextColumn });
    return withNote(content, nextLine === undefined ? held : `${held}. To go on, call again with ${next}`);
  },
  prepare({ outputId, stream = "stdout", startLine = 1, startColumn = 1 }, context) {
    const text = context.session.get(SavedOutputs).byId.get(outputId)?.[stream];
    if (text === undefined) {
      throw new ToolError("NOT_FOUND", "This session keeps no such output", { hint: "Run the command again." });
    }
    return {
      preview: "Read a command's output",
      run() {
        const { truncated: _, ...page } = windowOf(text, { line: startLine, column: startColumn }, RESULT_ROOM);
        return { ...page, totalLines: countLines(text) };
      },
    };
  },
});
