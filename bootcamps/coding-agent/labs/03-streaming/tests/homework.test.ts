import { expect, test } from "vitest";
import { createEventParser, joinCalls, limitBytes } from "#lab";

const encode = (text) => new TextEncoder().encode(text);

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
  const piece = (id, name, args) => ({ index: 0, id, name, arguments: args, extras: {} });
  const calls = joinCalls([piece("a", "one", "{"), piece("a", "", "}"), piece("b", "two", "["), piece("", "", "]")]);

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
  async function drain(body) {
    for await (const bytes of body) passed += bytes.length;
  }

  await expect(drain(limitBytes(batches(1000), 8))).rejects.toThrow("too large");
  expect({ passed, closed }).toEqual({ passed: 6, closed: true });
  await drain(limitBytes(batches(3), 9));
  expect(passed).toBe(15);
});
