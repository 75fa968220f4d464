// A conversation on disk: a header, then a line of JSON for each message. Lines are only ever added.
import { appendFileSync, readFileSync, truncateSync } from "node:fs";
import * as z from "zod";
import { AgentError } from "./errors.ts";
import { closeOpenCalls, type Message, parseJson } from "./messages.ts";

export interface SessionLog {
  /** What the log held when it was opened, with a result for each call that had none. */
  messages: Message[];
  append(message: Message): void;
}

export const HEADER = '{"type":"session","version":1}\n';
export const MASK = "[secret]";
/** A shorter key is a placeholder, such as "ollama", and masking it would spoil ordinary text. */
export const MIN_SECRET_LENGTH = 8;

const content = z.string();
const call = z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) });
const recordSchema = z.object({
  type: z.literal("message"),
  message: z.union([
    z.object({ role: z.enum(["system", "user"]), content }),
    z.object({ role: z.literal("assistant"), content, tool_calls: z.array(call).optional() }),
    z.object({ role: z.literal("tool"), content, tool_call_id: z.string() }),
  ]),
});

/** Starts a log, or goes on with one. None of `secrets` is written. */
export function openSession(file: string, secrets: readonly string[] = []): SessionLog {
  appendFileSync(file, "", { mode: 0o600 });
  const bytes = readFileSync(file);
  const messages = closeOpenCalls(parseLog(new TextDecoder().decode(bytes), file));
  // A kill can leave half a line at the end. Cut it off, or the next message would be joined to it.
  const whole = bytes.lastIndexOf("\n") + 1;
  truncateSync(file, whole);
  if (whole === 0) appendFileSync(file, HEADER);
  return { messages, append: (message) => appendFileSync(file, encodeMessage(message, secrets), { flush: true }) };
}

export function encodeMessage(message: Message, secrets: readonly string[] = []): string {
  const real = secrets.filter((secret) => secret.length >= MIN_SECRET_LENGTH);
  const mask = (_key: string, value: unknown) =>
    typeof value === "string" ? real.reduce((text, secret) => text.replaceAll(secret, MASK), value) : value;
  return `${JSON.stringify({ type: "message", message }, mask)}\n`;
}

/** The messages in a log's text. A last line with no line end is ignored. `file` is for the errors. */
export function parseLog(saved: string, file = "the log"): Message[] {
  const text = saved.replaceAll("\r\n", "\n");
  if (!text.startsWith(HEADER) && !HEADER.startsWith(text)) {
    throw new AgentError(`${file} is not a session log of version 1.`, `${file} 不是版本 1 的会话日志。`);
  }
  const lines = text.split("\n").slice(1, -1);
  return lines.map((line, index) => {
    const record = parseJson(line);
    // The record itself is returned and not zod's copy, which lacks the provider's own fields.
    if (recordSchema.safeParse(record).success) return (record as { message: Message }).message;
    throw new AgentError(
      `Line ${index + 2} of ${file} is damaged. Remove it and the lines after it to go on from there.`,
      `${file} 的第 ${index + 2} 行已损坏。删去这一行及之后的各行，即可从那里继续。`,
    );
  });
}
