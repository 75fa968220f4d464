import { expect, test } from "vitest";
import { createEventParser, joinCalls, readReply } from "#lab";
import { body, call, DONE, delta, encode, event, parseAll, piece, splits } from "./support.ts";

test("events: gives the data of each finished event", () => {
  const parse = (text) => parseAll([encode(text)]);

  expect(parse('data: {"a":"data: b"}\n\ndata: two\r\n\r\n')).toEqual(['{"a":"data: b"}', "two"]);
  expect(parse("data:no space\n\ndata:  indented \n\ndata:\n\n")).toEqual(["no space", " indented ", ""]);
  expect(parse("data: one\nid: 7\ndata:\ndata: two\n\n")).toEqual(["one\n\ntwo"]);
  expect(parse(": data: a comment\n\n\nevent: ping\ndatabase: x\n\ndata: real\n\n\n")).toEqual(["real"]);
  expect(parse("data: whole\n\ndata: not yet\n")).toEqual(["whole"]);
  expect(parse("data: a\n \ndata: b\n\n"), "a line that holds a space is not empty").toEqual(["a\nb"]);
  expect(parse(" data: a\nDATA: b\ndata\n\n"), 'lines that do not start with "data:"').toEqual([]);
  expect(parse("data:\ta\u2028b\n\n"), "only a space is removed, and only LF ends a line").toEqual(["\ta\u2028b"]);
});

test("split-event: an event may be cut anywhere", () => {
  for (const batches of splits("data: one\n\n: ping\r\n\r\ndata: two\r\ndata: lines\r\n\r\n")) {
    expect(parseAll(batches), "events that came in several batches").toEqual(["one", "two\nlines"]);
  }

  // Two streams at once, and each event as soon as it is whole.
  const [left, right] = [createEventParser(), createEventParser()];
  expect([left(encode("data: l\ndata: L")), right(encode("data: r\n"))]).toEqual([[], []]);
  expect([right(encode("\n")), left(encode("\n\n"))]).toEqual([["r"], ["l\nL"]]);
});

test("split-character: a character may be cut anywhere", () => {
  for (const batches of splits("data: 你好 é 😀\n\n")) expect(parseAll(batches)).toEqual(["你好 é 😀"]);

  const [left, right] = [createEventParser(), createEventParser()];
  const bytes = encode("data: 你\n\n");
  left(bytes.slice(0, 7));
  expect([right(bytes), left(bytes.slice(7))], "two streams at once").toEqual([["你"], ["你"]]);
});

test("calls: joins the pieces of each call, and keeps calls apart", () => {
  const calls = joinCalls([
    piece(3, { id: "a", name: "read_file" }),
    piece(1, { name: "read_file", arguments: '{"path":' }),
    piece(3, { arguments: '{ "path": "a' }),
    piece(1, { id: "b", arguments: '"b.ts"' }),
    piece(3, { id: "a", name: "read_file", arguments: ' a.ts" }' }),
    piece(1, {}),
    piece("c", { id: "c", name: "list_files" }),
  ]);

  expect(calls.length, "calls made from the pieces of three").toBe(3);
  // The second call's JSON is broken. That is for the tool to say, so it passes as it is.
  expect(calls).toEqual([
    call("a", "read_file", '{ "path": "a a.ts" }'),
    call("b", "read_file", '{"path":"b.ts"'),
    call("c", "list_files", ""),
  ]);
  expect(joinCalls([])).toEqual([]);

  const late = [piece(0, { id: "a", arguments: "[" }), piece(0, { arguments: "[" }), piece(0, { name: "late" })];
  expect(joinCalls(late), "a name that comes last, and two equal pieces").toEqual([call("a", "late", "[[")]);
  const blanks = ['"a', " ", 'b"'].map((text) => piece(0, { arguments: text }));
  expect(joinCalls(blanks)[0].function.arguments, "a piece that is only a space").toBe('"a b"');
  const noIds = [piece(0, { name: "one" }), piece(1, { name: "one" })];
  expect(joinCalls(noIds), "calls with no id").toEqual([call("", "one", ""), call("", "one", "")]);
});

test("text: shows text as it comes, and gives the whole reply", async () => {
  // Some servers send no [DONE], and no usage.
  expect(await readReply(body(delta({ content: "Hi" }, "stop")))).toEqual({
    message: { role: "assistant", content: "Hi" },
  });
  await readReply(body(delta({ content: "Hi" }, "stop"), delta({}), DONE)).catch((error) => {
    const cause = "The finish reason came, but a later chunk without one overwrote it (结束原因被后面的数据块覆盖了)";
    throw error.message.includes("响应流中途断开") ? new Error(cause) : error;
  });

  const order = [];
  async function* slowly() {
    yield encode(delta({ role: "assistant", content: "" }) + delta({ content: "Hello" }));
    await new Promise(setImmediate);
    order.push("(more bytes)");
    yield encode(delta({ content: " " }) + event({ choices: [], usage: { completion_tokens: 1 } }));
    yield encode(delta({ content: "[DONE]" }, "stop") + event({ choices: [], usage: { completion_tokens: 3 } }));
    yield encode(delta({ content: null }) + DONE + delta({ content: "too late" }));
    throw new Error("read on after [DONE]");
  }

  const { message, usage } = await readReply(slowly(), (text) => order.push(text));

  expect(order).toEqual(["Hello", "(more bytes)", " ", "[DONE]"]);
  expect(message).toEqual({ role: "assistant", content: "Hello [DONE]" });
  expect(usage).toEqual({ completion_tokens: 3 });

  // One chunk may hold everything at once.
  const tool_calls = [{ index: 0, ...call("a", "list_files", "{}") }];
  const choices = [{ delta: { content: "Let me look.", tool_calls }, finish_reason: "tool_calls" }];
  const shown = [];
  const early = event({ usage: { prompt_tokens: 9 } });
  const all = await readReply(body(early, event({ choices, usage: { completion_tokens: 4 } })), (t) => shown.push(t));
  expect(all.message.tool_calls, "a call that came in one chunk with text").toEqual([call("a", "list_files", "{}")]);
  expect([all.message.content, shown], "text that came with a call").toEqual(["Let me look.", ["Let me look."]]);
  expect(all.usage, "the last usage alone, from a chunk with text").toEqual({ completion_tokens: 4 });

  const after = await readReply(body(delta({ content: "a" }, "stop"), delta({ content: "b" })));
  expect(after.message.content, "text that came after the finish reason").toBe("ab");
  const none = await readReply(body(delta({ content: " Hi\n" }, "tool_calls")));
  expect(none.message, "no calls came, whatever the reason says").toEqual({ role: "assistant", content: " Hi\n" });
  expect((await readReply(body(delta({}, "stop")))).message, "an empty reply").toEqual({
    role: "assistant",
    content: "",
  });
});

test("provider-fields: keeps what a provider wants back, on the message and on a call", async () => {
  const extra_content = { google: { thought_signature: "c2ln" } };
  const shown = [];

  const { message } = await readReply(
    body(
      delta({ role: "assistant", content: null, reasoning_content: "I should " }),
      delta({ reasoning_content: "look." }),
      delta({ reasoning_content: null, tool_calls: [{ index: 0, ...call("a", "read_file", "{"), note: "one " }] }),
      delta({
        tool_calls: [
          { index: 0, function: { arguments: "}" }, note: "two", extra_content },
          { index: 1, ...call("b", "list_files", "{}") },
        ],
      }),
      delta({}, "tool_calls"),
      DONE,
    ),
    (text) => shown.push(text),
  );

  expect(message.reasoning_content, "the message's reasoning_content").toBe("I should look.");
  expect(message).toEqual({
    role: "assistant",
    content: "",
    reasoning_content: "I should look.",
    tool_calls: [{ ...call("a", "read_file", "{}"), note: "one two", extra_content }, call("b", "list_files", "{}")],
  });
  expect(shown).toEqual([]);

  const mixed = [
    delta({ content: "Hi", reasoning_content: "a", details: [1] }),
    delta({ reasoning_content: "b", details: [2], tool_calls: [call("a", "list_files", "{}")] }),
    delta({ reasoning_content: "c" }, "stop"),
  ];
  expect((await readReply(body(...mixed))).message, "extras beside text, a call or the finish reason").toMatchObject({
    content: "Hi",
    reasoning_content: "abc",
    details: [1, 2],
  });

  const one = await readReply(body(delta({ tool_calls: [call("a", "list_files", "{}")] }, "stop")));
  expect(one.message.tool_calls, "one whole call, with no index").toEqual([call("a", "list_files", "{}")]);
});

test("cut-stream: never takes part of a reply for the whole", async () => {
  const start = delta({ content: "It is safe to delete" });
  const calling = delta({ tool_calls: [{ index: 0, ...call("a", "list_files", "{}") }] });

  for (const events of [[start], [], [calling], [start, DONE], [start, delta({}, "stop").slice(0, -1)]]) {
    await expect(readReply(body(...events))).rejects.toThrow("响应流中途断开");
  }
  for (const reason of ["length", "content_filter"]) {
    await expect(readReply(body(start, delta({}, reason), DONE))).rejects.toThrow("回复被截断");
    await expect(readReply(body(calling, delta({}, reason), delta({})))).rejects.toThrow("回复被截断");
  }
  expect((await readReply(body(start, delta({}, "end_turn")))).message.content).toBe("It is safe to delete");

  const end = delta({}, "stop");
  await expect(readReply(body(start, "data: {oops\n\n", end))).rejects.toThrow("无法解析的数据块");
  await expect(readReply(body(start, event({ error: { message: "overloaded" } }), end))).rejects.toThrow("overloaded");
  async function* reset() {
    yield encode(start);
    throw new Error("connection reset");
  }
  await expect(readReply(reset())).rejects.toThrow("connection reset");
  await expect(readReply(body(start, end, "data: {oops\n\n")), "after the reason").rejects.toThrow("无法解析的数据块");
  await expect(readReply(body(start, event({ usage: {} }), DONE)), "usage is no reason").rejects.toThrow(
    "响应流中途断开",
  );
});
