import { expect, test } from "vitest";
import * as z from "zod";
import { createReadNote, defineTool, ToolError } from "#lab";
import { makeWorkspace } from "../../../test-support/workspace.ts";

test("other-schemas: derives the schema and the checks of another tool", async () => {
  const input = z.looseObject({
    mode: z.enum(["fast", "safe"]).default("safe"),
    files: z.array(z.object({ title: z.string() })),
    depth: z.int().optional(),
  });
  const tool = defineTool({ name: "scan", description: "Scans.", input, run: (parsed) => parsed });

  expect(tool.inputSchema).toMatchObject({ required: ["files"], additionalProperties: false });
  expect(await tool.call({ files: [], depth: 0 })).toEqual({ ok: true, result: { mode: "safe", files: [], depth: 0 } });
  const { error } = await tool.call({ mode: null, files: [{ title: "a" }, {}], depth: 1.5, Mode: "", extra: 0 });
  expect(error.code).toBe("INVALID_INPUT");
  for (const key of [/\bmode\b/, /files\W1\W+title/, /depth/, /Mode/, /extra/]) expect(error.message).toMatch(key);
});

test("other-failures: keeps calls that run side by side apart", async () => {
  const wrapped = new Error("hunter2", { cause: new ToolError("LOCKED", "hunter2") });
  const endings = {
    fine: () => new Error("returned, not thrown").message,
    coded: () => Promise.reject(new ToolError("INVALID_INPUT", "Too late", "")),
    wrapped: () => Promise.reject(wrapped),
    zero: () => Promise.reject(0),
  };
  const input = z.object({ ending: z.string() });
  const tool = defineTool({ name: "end", description: "Ends.", input, run: ({ ending }) => endings[ending]() });
  const reported = [];
  const outcomes = await Promise.all(
    Object.keys(endings).map((ending) => tool.call({ ending }, (error) => reported.push([ending, error]))),
  );

  expect(outcomes.map(({ ok, error }) => ok || error.code)).toEqual([
    true,
    "INVALID_INPUT",
    "TOOL_FAILED",
    "TOOL_FAILED",
  ]);
  expect(outcomes[1].error.message).toBe("Too late");
  expect(JSON.stringify(outcomes)).not.toContain("hunter2");
  expect(Object.fromEntries(reported)).toEqual({ wrapped, zero: 0 });
});

test("other-notes: reads up to the limits, and names every note", async () => {
  const names = Array.from({ length: 30 }, (_, n) => `note-${n}-x`);
  const files = Object.fromEntries(names.map((name) => [`${name}.md`, ""]));
  const tool = createReadNote(makeWorkspace({ ...files, "007.md": "x\n".repeat(201) }).root);

  expect(tool.inputSchema.required).toEqual(["name"]);
  expect((await tool.call({ name: "007", maxLines: 200 })).result).toEqual({
    text: "x\n".repeat(200),
    truncated: true,
  });
  expect((await tool.call({ name: names[0] })).result).toEqual({ text: "", truncated: false });
  for (const input of [
    { name: "007\n" },
    { name: 7 },
    { name: "笔记" },
    { name: "007", maxLines: null },
    { name: "007", lines: 1 },
  ]) {
    expect((await tool.call(input)).error?.code, JSON.stringify(input)).toBe("INVALID_INPUT");
  }
  const { error } = await tool.call({ name: "note" });
  expect(error.code).toBe("NOT_FOUND");
  for (const name of names) expect(error.hint).toContain(name);
});
