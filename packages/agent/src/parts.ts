// The parts that the agent is built from. Each has its lab's signature, and with --mine the lab takes its place.
import { compact } from "./compaction.ts";
import { runAgent } from "./loop.ts";
import type { Message } from "./messages.ts";
import { withRetry } from "./model/retry.ts";
import { readReply } from "./model/stream.ts";
import { buildMessages, buildSystemPrompt } from "./prompt.ts";
import { openSession } from "./session-log.ts";
import { openTools } from "./tools.ts";

export interface Parts {
  runAgent: typeof runAgent;
  buildSystemPrompt: typeof buildSystemPrompt;
  userMessage(text: string): Message;
  buildMessages: typeof buildMessages;
  readReply: typeof readReply;
  withRetry: typeof withRetry;
  openLog: typeof openSession;
  openTools: typeof openTools;
  compact: typeof compact;
}

export const PRODUCT: Parts = {
  runAgent,
  buildSystemPrompt,
  userMessage: (content) => ({ role: "user", content }),
  buildMessages,
  readReply,
  withRetry,
  openLog: openSession,
  openTools,
  compact,
};
