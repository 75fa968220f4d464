// The parts that the agent is built from. With --mine, a student's labs take their places one by one.
import { compact } from "./compaction.ts";
import { runLoop } from "./loop.ts";
import type { Message } from "./messages.ts";
import { withRetry } from "./model/retry.ts";
import { readReply } from "./model/stream.ts";
import { systemPrompt } from "./prompt.ts";
import { openLog } from "./session-log.ts";
import { openTools } from "./tools.ts";

export interface Parts {
  runLoop: typeof runLoop;
  systemPrompt: typeof systemPrompt;
  userMessage(text: string): Message;
  requestMessages(prompt: string, history: Message[]): Message[];
  readReply: typeof readReply;
  withRetry: typeof withRetry;
  openLog: typeof openLog;
  openTools: typeof openTools;
  compact: typeof compact;
}

export const PRODUCT: Parts = {
  runLoop,
  systemPrompt,
  userMessage: (content) => ({ role: "user", content }),
  requestMessages: (content, history) => [{ role: "system", content }, ...history],
  readReply,
  withRetry,
  openLog,
  openTools,
  compact,
};
