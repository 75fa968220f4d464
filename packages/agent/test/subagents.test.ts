import { expect, test } from "vitest";
import { EDITS_FREELY, project } from "./support/run.ts";
import { calls, says, standIn } from "./support/stand-in.ts";

const delegate = (tools?: string[]) => calls("delegate", { task: "Do the part.", tools });
const write = calls("write_file", { path: "b.txt", content: "b\n" });

test("a subagent starts afresh, asks as its parent would, and its edit is undone with the task", async () => {
  const { start, run, read } = project({ "a.txt": "a\n" });
  const model = await standIn(delegate(["write_file", "run_shell"]), write, says("Written."), says("Done."));
  const agent = start(["The user's task."], model.env);
  await agent.answer("Allow?", "y\r");
  expect((await agent.done).screen).toMatch(/│ → write_file[\s\S]*Requests: 4[\s\S]*\+b\n/);
  const [, child, , parent] = model.requests;
  expect(child.messages.slice(1)).toEqual([{ role: "user", content: "Do the part." }]);
  expect(child.tools.map((tool) => tool.function.name)).toEqual(["write_file"]);
  expect([parent.messages.length, parent.messages.at(-1).content, model.refused]).toEqual([4, "Written.", []]);

  expect(read("b.txt")).toBe("b\n");
  await run(["--undo"]);
  expect(() => read("b.txt")).toThrow("ENOENT");
});

test("the turn's 50 steps are shared, and the parent has the last", async () => {
  const refused = calls("write_file", {});
  const model = await standIn(delegate(["read_file"]), ...Array(60).fill(refused));
  const { code, screen } = await project().run(["go"], model.env);
  expect([code, model.requests.length]).toEqual([1, 50]);
  expect(model.requests.at(-1).messages.at(-1).content).toContain("ran out of steps");
  expect(screen).toContain("Stopped at the step limit");
});

test("Ctrl-C at a grandchild's question stops them all, and the session goes on", async () => {
  const model = await standIn(delegate(), delegate(), write, says("Hello."));
  const agent = project().start(["go"], model.env);
  await agent.answer("Allow?", "\x03");
  await agent.answer("Stopped.", "hi\r");
  await agent.answer("Hello.", "/exit\r");
  expect((await agent.done).screen).toMatch(/│ {3}│ → write_file[\s\S]*No file was changed/);
  expect([model.requests.length, model.refused]).toEqual([4, []]);
});

test("a long subagent is compacted by itself, and one that fails is reported", async () => {
  const read = calls("read_file", { path: "big.log" });
  const model = await standIn(delegate(["read_file"]), ...Array(5).fill(read), { status: 403 }, says("Done."));
  const { run } = project({ "big.log": "nothing to see\n".repeat(600) }, EDITS_FREELY);
  expect((await run(["go"], { ...model.env, AGENT_CONTEXT_TOKENS: "12000" })).code).toBe(0);
  expect([model.summaries.length > 0, model.refused]).toEqual([true, []]);
  expect(model.requests.at(-1).messages.slice(3)).toMatchObject([{ content: expect.stringMatching(/failed.*403/) }]);
});

test("a policy can deny it", async () => {
  const model = await standIn(delegate(), says("Done."));
  const { screen } = await project({}, { version: 1, tools: { read_file: "allow", delegate: "deny" } }).run(
    ["go"],
    model.env,
  );
  expect(screen).toContain("TOOL_DENIED");
  expect(JSON.stringify(model.requests[0].tools)).not.toContain("delegate");
});
