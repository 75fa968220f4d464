import { expect, test } from "vitest";
// "#lab" is the code under test: src/index.ts of the starter or the solution.
import { answerCall, EMPTY_FOLDER, listFolderTool, runAgent, scriptedModel } from "#lab";
import { makeWorkspace, writeFiles } from "../../../test-support/workspace.ts";

const question = { role: "user", content: "What is here?" };
const tool = (name, run) => ({ name, description: `The tool ${name}`, inputSchema: { type: "object" }, run });
const echo = tool("echo", async (args) => `got ${args}`);
const call = (id, name, args = "{}") => ({ id, type: "function", function: { name, arguments: args } });
const calling = (...calls) => ({ role: "assistant", content: "", tool_calls: calls });
const result = (id, content) => ({ role: "tool", tool_call_id: id, content });
const lines = (text) => text.trimEnd().split("\n").sort();

/** A model that gives `replies` in order, and keeps a copy of each request. */
function playing(...replies) {
  const requests = [];
  async function model({ messages, tools }) {
    requests.push({ messages: structuredClone(messages), tools });
    if (requests.length > replies.length) throw new Error(`The model was asked more than ${replies.length} times`);
    return structuredClone(replies[requests.length - 1]);
  }
  return { model, requests };
}

test("list-folder: gives the names in its one folder", async () => {
  const { root, outside } = makeWorkspace();
  const list = listFolderTool(root);
  expect(await list.run("{}")).toBe(EMPTY_FOLDER);

  writeFiles(root, { LICENSE: "" });
  expect(lines(await list.run("{}"))).toEqual(["LICENSE"]);

  writeFiles(root, { ".gitignore": "", "my 笔记.md": "", "v1.0/deep.ts": "" });
  const names = [".gitignore", "LICENSE", "my 笔记.md", "v1.0/"];
  expect(lines(await list.run("{}"))).toEqual(names);
  for (const args of [JSON.stringify({ path: outside, folder: outside }), "not JSON"]) {
    expect(lines(await list.run(args)), "the arguments must be ignored").toEqual(names);
  }
});

test("answer-call: runs the named tool, and answers under the call's id", async () => {
  const ran = [];
  const tools = ["echo_all", "echo", "last"].map((name) =>
    tool(name, async (args) => {
      ran.push(name);
      return ` ${name} got ${args}\n`;
    }),
  );

  const answer = await answerCall(tools, call("call_7", "echo", '{ "a": 1 }'));
  expect(answer.tool_call_id, "the id of the result").toBe("call_7");
  expect(answer).toEqual(result("call_7", ' echo got { "a": 1 }\n'));
  expect(ran).toEqual(["echo"]);
  expect(await answerCall([tool("quiet", async () => "")], call("c", "quiet", "{oops"))).toEqual(result("c", ""));
});

test("failed-call: turns an unknown tool or a throw into a result", async () => {
  const broken = tool("broken", async () => {
    throw new Error("the disk is on fire");
  });

  expect(await answerCall([echo], call("a", "teleport"))).toEqual(
    result("a", expect.stringMatching(/^Error: .*teleport/s)),
  );
  expect(await answerCall([broken], call("b", "broken"))).toEqual(
    result("b", expect.stringMatching(/^Error: .*the disk is on fire/s)),
  );
});

test("loop: sends the whole conversation, until a reply has no calls", async () => {
  const before = [{ role: "system", content: "Be brief." }, question];
  // Text beside a call is no answer yet, and a provider's own fields must go back to it.
  const first = { ...calling(call("a", "echo", "1")), content: "Let me look.", reasoning_content: "I need data." };
  const second = calling({ ...call("b", "echo", "2"), extra_content: { signature: "xyz" } });
  const answer = { role: "assistant", content: "Done." };
  const { model, requests } = playing(first, second, answer);
  const told = [];

  const run = await runAgent({ model, tools: [echo], messages: before, onMessage: (message) => told.push(message) });

  const roles = requests[1]?.messages.map(({ role }) => role).join(" ");
  expect(roles, "the roles in the second request").toBe("system user assistant tool");
  expect(requests[1].messages[2].reasoning_content, "the provider's own field").toBe("I need data.");
  const added = [first, result("a", "got 1"), second, result("b", "got 2"), answer];
  expect(requests).toMatchObject(
    [0, 2, 4].map((n) => ({ messages: [...before, ...added.slice(0, n)], tools: [echo] })),
  );
  expect(run).toEqual({ stop: "answered", messages: [...before, ...added] });
  expect(told).toEqual(added);
  expect(before, "the caller's array").toHaveLength(2);

  const emptyList = playing(calling());
  expect((await runAgent({ model: emptyList.model, tools: [], messages: [question] })).stop).toBe("answered");
  const down = () => Promise.reject(new Error("the model is down"));
  await expect(runAgent({ model: down, tools: [], messages: [question] })).rejects.toThrow("the model is down");
});

test("several-calls: answers every call of a reply, one after another", async () => {
  const steps = [];
  const slow = tool("slow", async (args) => {
    steps.push(`start ${args}`);
    await new Promise(setImmediate);
    steps.push(`end ${args}`);
    return args;
  });
  const reply = calling(call("a", "slow", "1"), call("b", "missing"), call("c", "slow", "2"));
  const { model } = playing(reply, { role: "assistant", content: "Done." });

  const { stop, messages } = await runAgent({ model, tools: [slow], messages: [question] });

  const results = messages.filter(({ role }) => role === "tool");
  expect(results.length, "results for three calls").toBe(3);
  expect(results).toEqual([result("a", "1"), result("b", expect.any(String)), result("c", "2")]);
  expect(steps).toEqual(["start 1", "end 1", "start 2", "end 2"]);
  expect(stop).toBe("answered");
});

test("step-limit: stops a model that never answers", async () => {
  const again = calling(call("a", "echo"));
  const endless = playing(...Array(20).fill(again));
  const run = await runAgent({ model: endless.model, tools: [echo], messages: [question], maxSteps: 3 });

  expect(run.stop).toBe("step-limit");
  expect(endless.requests.length, "times that the model was asked").toBe(3);
  expect(run.messages.filter(({ role }) => role === "tool")).toHaveLength(3);

  // A step is a reply, however many calls it holds. An answer in the last step is still an answer.
  const justInTime = playing(calling(call("a", "echo"), call("b", "echo")), { role: "assistant", content: "Done." });
  const last = await runAgent({ model: justInTime.model, tools: [echo], messages: [question], maxSteps: 2 });
  expect(last.stop).toBe("answered");
});

test("first-question: answers a question about a real folder", async () => {
  const { root } = makeWorkspace({ "a.txt": "", "b.txt": "", "src/c.ts": "" });

  const { messages } = await runAgent({ model: scriptedModel, tools: [listFolderTool(root)], messages: [question] });

  expect(messages.at(-1)).toEqual({ role: "assistant", content: "Files: 2. Subfolders: 1." });
});
