import { expect, test } from "vitest";
import { createEventParser, joinCalls, limitBytes, readReply } from "#lab";
import { body, call, DONE, delta, encode, piece } from "./support.ts";

const first = (id, name, args) => piece(0, { id, name, arguments: args });

test("lone-cr: a carriage return alone ends a line too", () => {
  const bytes = encode("data: a\r\rdata: b\r\ndata: c\r\n\ndata: d\n\r");
  for (const at of bytes.keys()) {
    const parse = createEventParser();
    const batches = [bytes.slice(0, at), new Uint8Array(), bytes.slice(at)];
    const events = batches.flatMap((batch) => parse(batch));
    expect(events, `cut after ${at} bytes`).toEqual(["a", "b\nc", "d"]);
  }
});

test("same-index: a new id at a used index starts a new call", () => {
  const calls = joinCalls([first("a", "one", "{"), first("a", "", "}"), first("b", "two", "["), first("", "", "]")]);

  expect(calls).toEqual([
    { id: "a", type: "function", function: { name: "one", arguments: "{}" } },
    { id: "b", type: "function", function: { name: "two", arguments: "[]" } },
  ]);
});

test("size-limit: stops a body that goes on and on", async () => {
  let closed = false;
  async function* batches(count) {
    try {
      for (let n = 0; n < count; n++) yield encode("你");
    } finally {
      closed = true;
    }
  }
  let passed = 0;
  async function drain(source) {
    for await (const bytes of source) passed += bytes.length;
  }

  await expect(drain(limitBytes(batches(1000), 8))).rejects.toThrow("too large");
  expect({ passed, closed }).toEqual({ passed: 6, closed: true });
  await drain(limitBytes(batches(3), 9));
  expect(passed).toBe(15);
});

test("new-ids: a piece with no name goes on with its call, whatever its id", () => {
  const pieces = [first("a", "one", "{"), first("b", "", '"n":1'), first("c", "", "}"), first("d", "one", "{}")];
  expect(joinCalls(pieces)).toEqual([call("a", "one", '{"n":1}'), call("d", "one", "{}")]);
});

test("ended-well: only a reason that is known to be good makes a reply whole", async () => {
  const writing = delta({ content: "Half", tool_calls: [call("a", "write_file", "{}")] });
  for (const reason of ["error", "insufficient_system_resource", "never_seen_before"]) {
    await expect(readReply(body(writing, delta({}, reason), DONE)), reason).rejects.toThrow("服务端在流中报错");
  }
  const mended = body(writing, delta({}, "error"), delta({}, "stop"));
  await expect(readReply(mended), "an error, and then a stop").rejects.toThrow("服务端在流中报错");
  for (const reason of ["stop", "tool_calls", "function_call", "end_turn"]) {
    expect((await readReply(body(writing, delta({}, reason)))).message.content).toBe("Half");
  }
});
