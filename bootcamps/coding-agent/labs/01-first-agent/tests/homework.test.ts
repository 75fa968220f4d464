import { join } from "node:path";
import { expect, test } from "vitest";
import { countLinesTool, listFolderTool, runAgent, scriptedModel } from "#lab";
import { linkFolder, makeWorkspace } from "../../../test-support/workspace.ts";

test("count-lines: describes its argument, and counts a file's lines", async () => {
  const files = { "two.txt": "a\nb\n", "open.txt": "a\r\n\r\nc", "blank.txt": "\n", "empty.txt": "" };
  const tool = countLinesTool(makeWorkspace(files).root);

  expect(tool).toMatchObject({
    name: "count_lines",
    description: expect.stringMatching(/\S/),
    inputSchema: { type: "object", properties: { name: { type: "string" } }, required: ["name"] },
  });
  const counts = await Promise.all(Object.keys(files).map((name) => tool.run(JSON.stringify({ name }))));
  expect(counts).toEqual(["2", "3", "1", "0"]);
});

test("only-listed: takes nothing but the name of a regular file in the folder", async () => {
  const { root, outside } = makeWorkspace({ "a.txt": "a", "src/b.ts": "b" });
  linkFolder(join(root, "link"), outside);
  const tool = countLinesTool(root);

  const names = ["../outside/secret.txt", join(outside, "secret.txt"), "link/secret.txt", "link", "src", "src/b.ts"];
  for (const name of [...names, "missing.txt", ["a.txt"], undefined]) {
    await expect(tool.run(JSON.stringify({ name })), String(name)).rejects.toThrow("no such file in the folder");
  }
});

test("follow-up: goes on from an earlier run's messages", async () => {
  const options = { model: scriptedModel, tools: [listFolderTool(makeWorkspace({ "a.txt": "" }).root)], maxSteps: 2 };
  const first = await runAgent({ ...options, messages: [{ role: "user", content: "How many files?" }] });
  const second = await runAgent({ ...options, messages: [...first.messages, { role: "user", content: "And now?" }] });

  expect(second.stop).toBe("answered");
  expect(second.messages).toHaveLength(8);
  expect(second.messages.slice(0, 4)).toEqual(first.messages);
});
