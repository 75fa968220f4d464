import { expect, test } from "vitest";
import * as z from "zod";
import { callWithJson, defineTool, failure, toText } from "#lab";

test("output-schema: checks the result, and passes on only what the schema names", async () => {
  const output = z.object({ user: z.string() });
  const returning = (result: unknown) =>
    defineTool({ name: "who", description: "Who?", input: z.object({}), output, run: async () => result });
  const reported: unknown[] = [];

  expect(await returning({ user: "mei", token: "t0p" }).call({})).toEqual({ ok: true, result: { user: "mei" } });
  expect(await returning({ user: 7 }).call({}, (error: unknown) => reported.push(error))).toMatchObject({
    error: { code: "TOOL_FAILED" },
  });
  expect(reported).toHaveLength(1);
  expect(JSON.stringify(await returning({ user: ["t0p"] }).call({}))).not.toContain("t0p");
  expect(await returning(undefined).call({}), "no result at all").toMatchObject({ error: { code: "TOOL_FAILED" } });

  const free = defineTool({
    name: "any",
    description: "Has no output schema.",
    input: z.object({}),
    run: () => ({ a: 1 }),
  });
  expect(await free.call({})).toEqual({ ok: true, result: { a: 1 } });
});

test("json-arguments: takes the arguments as the text that a model wrote", async () => {
  const input = z.object({ n: z.int().default(1) });
  const tool = defineTool({ name: "double", description: "Doubles.", input, run: ({ n }) => n * 2 });

  expect(await callWithJson(tool, '{"n":21}')).toEqual({ ok: true, result: 42 });
  for (const blank of ["", " \n"]) expect(await callWithJson(tool, blank)).toEqual({ ok: true, result: 2 });
  expect(await callWithJson(tool, '{"n":2')).toMatchObject({
    error: { code: "INVALID_INPUT", message: expect.stringContaining("JSON") },
  });
  for (const text of ["null", "0", '""', '{"n":"2"}']) {
    expect(await callWithJson(tool, text), text).toMatchObject({ error: { code: "INVALID_INPUT" } });
  }
});

test("to-text: words any outcome for the model", () => {
  expect(toText({ ok: true, result: 'say "hi"\n' })).toBe('say "hi"\n');
  expect(toText({ ok: true, result: { n: 1 } })).toBe('{"n":1}');
  expect(toText({ ok: true, result: 0 })).toBe("0");
  expect(toText({ ok: true, result: undefined })).toBe("null");
  expect(toText(failure("LOCKED", "It is locked"))).toBe("LOCKED: It is locked");
  expect(toText(failure("LOCKED", "It is locked", "Wait"))).toBe("LOCKED: It is locked\nHint: Wait");
  expect([false, null, "", ["a", 1]].map((result) => toText({ ok: true, result }))).toEqual([
    "false",
    "null",
    "",
    '["a",1]',
  ]);
});
