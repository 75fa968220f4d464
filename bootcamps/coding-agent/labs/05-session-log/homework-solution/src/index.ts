// The lab, with overlapping secrets and forks. 在实验的基础上，处理互相包含的机密，并支持分叉。
import { readFileSync, writeFileSync } from "node:fs";
import * as lab from "../../solution/src/index.ts";

export * from "../../solution/src/index.ts";

export function encodeMessage(message: lab.Message, secrets: readonly string[] = []): string {
  const longestFirst = secrets.toSorted((a, b) => b.length - a.length);
  return lab.encodeMessage(message, longestFirst);
}

export function forkSession(from: string, to: string, turns: number): void {
  // Not openSession: that would cut a line which the other agent may still be writing.
  const messages = lab.parseLog(readFileSync(from, "utf8"));
  const turnStarts = messages.flatMap(({ role }, index) => (role === "user" ? [index] : []));
  const lines = messages.slice(0, turnStarts[turns]).map((message) => encodeMessage(message));
  // "wx" fails if the file exists, in the same step that creates it.
  writeFileSync(to, lab.HEADER + lines.join(""), { flag: "wx", mode: 0o600 });
}
