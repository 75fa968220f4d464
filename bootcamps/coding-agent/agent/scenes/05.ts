import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Scene } from "@coding-agent/agent/scenes/scene";
import { inShop } from "./shop.ts";

export const scene = (): Scene =>
  inShop(
    "This session was killed during a call, half way through a line. Your code resumes it. The log is shown at the end.",
    "这次会话在一次调用期间被强行结束，日志最后一行只写了一半。你的代码把它恢复过来，最后会显示日志。",
    "Where were we?",
    [(_, messages) => ({ say: `You said "${messages[1]?.content}" Of my call I was told: ${messages[3]?.content}` })],
    {
      before({ session }) {
        const tool_calls = [{ id: "c1", type: "function", function: { name: "list_files", arguments: "{}" } }];
        const messages = [
          { role: "user", content: "List the files." },
          { role: "assistant", content: "", tool_calls },
        ];
        const records = [{ type: "session", version: 1 }, ...messages.map((message) => ({ type: "message", message }))];
        writeFileSync(
          join(session.dir, "log-1.jsonl"),
          records.map((record) => `${JSON.stringify(record)}\n`).join(""),
        );
        appendFileSync(join(session.dir, "log-1.jsonl"), '{"type":"message","mess');
      },
      after: ({ session }) => readFileSync(join(session.dir, "log-1.jsonl"), "utf8"),
    },
  );

export const shows: RegExp = /You said "List the files.".*may or may not have run/;
