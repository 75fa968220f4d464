import { join } from "node:path";
import { createExecutor } from "@coding-agent/tools";
import { onTestFinished } from "vitest";
import { makeWorkspace } from "../../../test-support/workspace.ts";

export const call = (id: string, name: string, input: object | string) => ({
  id,
  name,
  arguments: typeof input === "string" ? input : JSON.stringify(input),
});
export const calling = (...calls) => ({ role: "assistant", content: "", calls });
export const saying = (content: string) => ({ role: "assistant", content, calls: [] });
export const resultsOf = (messages) => messages.filter(({ role }) => role === "tool");

/** A model that gives `replies` in turn, and keeps a copy of each request. */
export function replying(...replies) {
  const requests = [];
  async function model({ messages, tools }) {
    requests.push(structuredClone({ messages, tools }));
    return replies[requests.length - 1] ?? Promise.reject(new Error("the model was asked once too often"));
  }
  return { model, requests };
}

/** The real executor on a temporary workspace. `records` is its audit log. */
export async function openWorkspace(files = { "a.txt": "old" }, options = {}) {
  const { root, outside } = makeWorkspace(files);
  const records = [];
  const executor = await createExecutor({
    root,
    stateDir: join(outside, "state"),
    audit: { write: (record) => void records.push(record) },
    policy: { version: 1, tools: { read_file: "allow", edit_file: "ask" } },
    ...options,
  });
  onTestFinished(() => executor.close());
  return { root, executor, records };
}
