import { expect, test } from "vitest";
import { isRetryable } from "../src/model/retry.ts";
import { readReply } from "../src/model/stream.ts";

const read = (...chunks: object[]) =>
  readReply(new Response(chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")).body);
const pieces = (...tool_calls: object[]) => ({ choices: [{ delta: { tool_calls } }] });
const END = { choices: [{ finish_reason: "stop", usage: { prompt_tokens: 3, completion_tokens: 4 } }] };

test.each([
  ["no index and no id", {}, {}],
  ["no index", { id: "a" }, { id: "b" }],
  ["one index", { id: "a", index: 0 }, { id: "b", index: 0 }],
])("whole calls with %s stay apart, also with arguments as an object", async (_, first, second) => {
  const { message, usage } = await read(
    pieces({ ...first, function: { name: "read_file", arguments: { path: "a" } } }),
    pieces({ ...second, function: { name: "read_file", arguments: '{"path":"b"}' } }),
    END,
  );
  expect(message.tool_calls?.map((call) => call.function.arguments)).toEqual(['{"path":"a"}', '{"path":"b"}']);
  expect(usage).toEqual({ prompt_tokens: 3, completion_tokens: 4 });
});

test("an error in the stream is quoted, and worth another try", async () => {
  const error = await read({ error: { message: "overloaded" } }).catch((error) => error);
  expect([error.message, isRetryable(error)]).toEqual([expect.stringContaining("overloaded"), true]);
});
