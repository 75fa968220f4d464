// A conversation on disk: a header, then a line of JSON for each message. Lines are only ever added.
import { appendFileSync, readFileSync, truncateSync } from "node:fs";
import * as z from "zod";
import { AgentError } from "./errors.ts";
import { type Message, parseJson } from "./messages.ts";

export interface SessionLog {
  /** What the log held when it was opened. */
  messages: Message[];
  append(message: Message): void;
}

const HEADER = JSON.stringify({ type: "session", version: 1 });
const recordSchema = z.object({
  type: z.literal("message"),
  message: z.looseObject({ role: z.enum(["system", "user", "assistant", "tool"]), content: z.string() }),
});

/** Starts a log, or goes on with one. None of `secrets` is written. */
export function openLog(file: string, secrets: readonly string[]): SessionLog {
  appendFileSync(file, "", { mode: 0o600 });
  const bytes = readFileSync(file);
  // A kill can tear the last line. It does not count, and is cut off so that it cannot swallow the next.
  const whole = bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
  const [header = HEADER, ...lines] = new TextDecoder().decode(whole).split(/\r?\n/).slice(0, -1);
  if (header !== HEADER) {
    throw new AgentError(`${file} is not a session log of version 1.`, `${file} 不是版本 1 的会话日志。`);
  }
  const messages = lines.map((line, index) => {
    const record = recordSchema.safeParse(parseJson(line));
    if (record.success) return record.data.message as Message;
    throw new AgentError(
      `Line ${index + 2} of ${file} is damaged. Remove it and the lines after it to go on from there.`,
      `${file} 的第 ${index + 2} 行已损坏。删去这一行及之后的各行，即可从那里继续。`,
    );
  });
  truncateSync(file, whole.length);
  if (whole.length === 0) appendFileSync(file, `${HEADER}\n`);

  const hide = (text: string) => secrets.reduce((rest, secret) => rest.split(secret).join("[secret]"), text);
  function append(message: Message): void {
    const line = JSON.stringify({ type: "message", message }, (_, item) =>
      typeof item === "string" ? hide(item) : item,
    );
    appendFileSync(file, `${line}\n`, { flush: true });
  }
  return { messages, append };
}
