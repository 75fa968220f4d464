import { expect, test } from "vitest";
import { joinCalls, readReply } from "#lab";
import { body, call, DONE, delta, encode, event, parseAll, piece, splits } from "./support.ts";

test("other-events: other streams, cut anywhere", () => {
  const text = "retry: 5\r\ndata:数据: 𝄞\r\n:x\ndata:   \n\r\n\r\nid: 1\n\ndata: data: \n\ndata: [DONE]\n\ndata: end";
  for (const batches of splits(text)) {
    const withEmpty = batches.flatMap((bytes) => [bytes, new Uint8Array()]);
    expect(parseAll(withEmpty)).toEqual(["数据: 𝄞\n  ", "data: ", "[DONE]"]);
  }
});

test("other-calls: many calls, in another order", () => {
  const order = [10, 2, "x", 0, 7];
  const pieces = [
    ...order.map((index) => piece(index, { arguments: " ", extras: { note: "a", list: [index] } })),
    ...order.toReversed().map((index) => piece(index, { id: `id${index}`, arguments: `${index}` })),
    ...order.map((index) => piece(index, { name: "same", arguments: " ", extras: { note: "b", list: [1] } })),
    ...order.map((index) => piece(index, { id: `id${index}`, name: "same", extras: { note: null } })),
  ];
  expect(joinCalls(pieces)).toEqual(
    order.map((index) => ({ ...call(`id${index}`, "same", ` ${index} `), note: "ab", list: [index, 1] })),
  );
});

test("other-replies: text and calls in any mixture", async () => {
  const stream = [
    delta({ content: "先", tool_calls: [{ index: 1, ...call("b", "two", "[") }] }),
    event({ choices: [{ delta: { content: "先" } }], usage: { prompt_tokens: 0 } }),
    delta({ content: "\n", mood: "calm", tool_calls: [{ index: 0, ...call("a", "one", "") }] }),
    delta({ content: "0", tool_calls: [{ index: 1, function: { arguments: "]" } }] }, "end_turn"),
    delta({ content: "!" }),
    DONE,
    "data: {oops\n\n",
  ].join("");
  async function* inBatchesOf(size) {
    for (let at = 0; at < encode(stream).length; at += size) yield encode(stream).slice(at, at + size);
  }
  for (const size of [5, 10_000]) {
    const shown = [];
    const tool_calls = [call("b", "two", "[]"), call("a", "one", "")];
    expect(await readReply(inBatchesOf(size), (text) => shown.push(text))).toEqual({
      message: { role: "assistant", content: "先先\n0!", mood: "calm", tool_calls },
      usage: { prompt_tokens: 0 },
    });
    expect(shown).toEqual(["先", "先", "\n", "0", "!"]);
  }
});

test("other-ends: other ways for a reply to fail", async () => {
  const whole = delta({ content: "All done.", tool_calls: [call("a", "one", "{}")] });
  await expect(readReply(body(DONE, delta({}, "stop")))).rejects.toThrow("响应流中途断开");
  await expect(readReply(body(whole, delta({}, "")))).rejects.toThrow("响应流中途断开");
  await expect(readReply(body(delta({}, "content_filter")))).rejects.toThrow("回复被截断");
  await expect(readReply(body(whole, delta({ content: "x" }, "length"), event({ usage: {} })))).rejects.toThrow(
    "回复被截断",
  );
  await expect(readReply(body(whole, delta({}, "stop"), event({ error: "late" })))).rejects.toThrow("服务端在流中报错");

  const lost = new Error("the connection was lost");
  async function* losing() {
    yield encode(whole + delta({}, "stop"));
    throw lost;
  }
  await expect(readReply(losing())).rejects.toBe(lost);
});
