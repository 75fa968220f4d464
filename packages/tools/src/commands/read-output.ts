// The tool `read_output`: pages through command output that was too long for one result.

import * as z from "zod";
import { countLines, RESULT_ROOM, withNote } from "../core/cut.ts";
import { ToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { windowOf } from "../read/line-window.ts";
import type { ToolDefinition } from "../tool.ts";
import { defineBuiltIn, loggable, positiveInteger } from "../tool-parts.ts";

export type Streams = { stdout: string; stderr: string };

/** One session's long outputs. Past the size limit the oldest are dropped, but the newest is always kept. */
export class SavedOutputs {
  readonly #outputs = new Map<string, Streams>();
  #count = 0;
  #bytes = 0;

  add(streams: Streams): string {
    const sizeOf = ({ stdout, stderr }: Streams) => Buffer.byteLength(stdout) + Buffer.byteLength(stderr);
    this.#bytes += sizeOf(streams);
    for (const [id, old] of this.#outputs) {
      if (this.#bytes <= LIMITS.savedOutputBytes) break;
      this.#outputs.delete(id);
      this.#bytes -= sizeOf(old);
    }
    const id = `out${++this.#count}`;
    this.#outputs.set(id, streams);
    return id;
  }

  get(id: string): Streams | undefined {
    return this.#outputs.get(id);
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
    const text = context.session.get(SavedOutputs).get(outputId)?.[stream];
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
