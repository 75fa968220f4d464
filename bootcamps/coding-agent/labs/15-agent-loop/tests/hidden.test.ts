import { expect, test } from "vitest";
import { mendingPolicy, runAgent, toWire } from "#lab";
import { call, calling, openWorkspace, replying, resultsOf, saying } from "./support.ts";

const task = "做点别的。";
const read = (id: string, path: string) => call(id, "read_file", { path });

test("other-runs: ids that repeat, failures in a row, and an error in a later step", async () => {
  const { executor, records } = await openWorkspace({ a: "A", b: "B" });
  const replies = [
    calling(read("same", "b"), call("x", "read_file", ""), read("y", "a")),
    { ...calling(read("same", "a")), content: "Done." },
    calling(call("same", "", "[]")),
  ];
  const { model, requests } = replying(...replies, saying(" "));
  const run = await runAgent({ model, executor, task, maxSteps: 4 });

  expect([run.stop, requests.map(({ messages }) => messages.length)]).toEqual(["answered", [2, 6, 8, 10]]);
  expect(resultsOf(run.messages).map(({ callId, content }) => [callId, content])).toEqual([
    ["same", "B"],
    ["x", expect.stringMatching(/^INVALID_INPUT/)],
    ["y", "A"],
    ["same", "A"],
    ["same", expect.stringMatching(/^[A-Z_]{5,}/)],
  ]);
  expect(records.filter(({ phase }) => phase === "failed")).toHaveLength(2);

  const heard = [];
  const failing = { model: replying(replies[1]).model, onMessage: ({ role }) => heard.push(role) };
  await expect(runAgent({ ...failing, executor, task })).rejects.toThrow("asked once too often");
  expect(heard).toEqual(["assistant", "tool"]);
  const once = await runAgent({ model: replying(...replies).model, executor, task, maxSteps: 1 });
  expect([once.stop, once.messages.length]).toEqual(["step-limit", 6]);
});

test("other-cancels: an abort before and after the calls of each step", async () => {
  const { executor } = await openWorkspace({ a: "A" });
  const step = (n: number) => calling(read(`${n}a`, "a"), read(`${n}b`, "a"));
  for (const after of [1, 3, 4, 6]) {
    const user = new AbortController();
    const { model, requests } = replying(step(1), step(2), saying("Done."));
    let count = 0;
    const onMessage = () => ++count === after && user.abort();
    const run = await runAgent({ model, executor, task, signal: user.signal, onMessage });

    const steps = Math.ceil(after / 3);
    expect([run.stop, requests.length, run.messages.length]).toEqual(["aborted", steps, 2 + 3 * steps]);
    const later = resultsOf(run.messages.slice(2 + after));
    expect(
      later.filter(({ content }) => content === "A"),
      "calls that ran after the abort",
    ).toEqual([]);
  }
});

test("other-grants: another test command, and other paths", async () => {
  const argv = [process.execPath, "--test", "a b.mjs"];
  const policy = mendingPolicy(argv);
  expect(policy.tools.run_command.actions.test.argv).toEqual(argv);
  const paths = ["src/a", "src/数据/b.json", "src.mjs", "lib/src/a.mjs"];
  const files = Object.fromEntries(paths.map((path) => [path, "old"]));
  const { executor } = await openWorkspace(files, { policy, approve: () => false });
  const codeOf = async (tool, input) => (await executor.execute({ tool, input })).error?.code;

  const codes = [];
  for (const path of paths)
    codes.push(await codeOf("edit_file", { path, edits: [{ oldText: "old", newText: "new" }] }));
  expect(codes).toEqual(["APPROVAL_DENIED", "APPROVAL_DENIED", "PATH_NOT_ALLOWED", "PATH_NOT_ALLOWED"]);
  expect(await codeOf("write_file", { path: "src/new.mjs", content: "" })).toBe("TOOL_DENIED");
});

test("other-wire: other messages", () => {
  const sent = (message) => JSON.parse(JSON.stringify(toWire(Object.freeze(message))));
  for (const role of ["system", "user"]) expect(sent({ role, content: " 文\n" })).toEqual({ role, content: " 文\n" });
  expect(sent(saying(""))).toEqual({ role: "assistant", content: "" });
  expect(sent({ role: "tool", callId: "z", content: '{"a": 1}\n' })).toEqual({
    role: "tool",
    tool_call_id: "z",
    content: '{"a": 1}\n',
  });
  const input = '{ "路径": 1.0 }';
  expect(sent(calling(Object.freeze(call("z", "other", input))))).toEqual({
    role: "assistant",
    content: "",
    tool_calls: [{ id: "z", type: "function", function: { name: "other", arguments: input } }],
  });
});
