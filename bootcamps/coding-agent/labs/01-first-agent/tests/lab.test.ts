import { join } from "node:path";
import { expect, test } from "vitest";
// "#lab" is the code under test: src/index.ts of the starter or the solution.
import { answerCall, EMPTY_FOLDER, listFolderTool, runAgent, scriptedModel } from "#lab";
import { linkFolder, makeWorkspace, writeFiles } from "../../../test-support/workspace.ts";
import { call, calling, echo, lines, playing, question, result, tool } from "./support.ts";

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

  const other = makeWorkspace({ ".git/HEAD": "", "node_modules/a.js": "" }).root;
  expect(lines(await listFolderTool(other).run("{}")), "only subfolders").toEqual([".git/", "node_modules/"]);
  expect(lines(await list.run("{}")), "each tool has its own folder").toEqual(names);
  linkFolder(join(other, "link"), outside);
  expect(await listFolderTool(other).run("{}"), "a link has a name too").toMatch(/^link\/?$/m);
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

  expect(await answerCall([echo], call("d", "echo", "")), "empty arguments").toEqual(result("d", "got "));
  const long = "x".repeat(200_000);
  const { content } = await answerCall([tool("long", async () => long)], call("e", "long"));
  expect(content.length, "the length of a long result").toBe(long.length);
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

  for (const name of ["ECHO", "ech", "echo_all", "constructor"]) {
    const { content } = await answerCall([echo], call("c", name));
    expect(content, `no tool is named ${name}`).toMatch(new RegExp(`^Error: .*${name}`, "s"));
  }

  // A tool can throw any kind of error, and can throw before it has returned a promise.
  let runs = 0;
  const early = tool("early", () => {
    runs++;
    throw new TypeError("first line\nsecond line");
  });
  expect(await answerCall([early], call("d", "early")), "a tool that throws at once").toEqual(
    result("d", expect.stringMatching(/^Error: .*first line\nsecond line/s)),
  );
  expect(runs, "times that a failing tool was run").toBe(1);
  const rude = tool("rude", () => Promise.reject("no Error at all"));
  expect(await answerCall([rude], call("e", "rude"))).toEqual(result("e", expect.stringMatching(/^Error: /)));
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

  for (const reply of [calling(), { role: "assistant", content: "", reasoning_content: "Nothing to say." }]) {
    const quiet = await runAgent({ model: playing(reply).model, tools: [echo], messages: [question] });
    expect(quiet, "a reply with no text and no calls").toEqual({ stop: "answered", messages: [question, reply] });
  }
  // This model has one reply, and throws when it is asked again.
  const failing = playing(first);
  await expect(runAgent({ model: failing.model, tools: [echo], messages: [question] })).rejects.toThrow("asked more");
  expect(failing.requests.length, "a model that threw is not asked again").toBe(2);

  const history = Array.from({ length: 60 }, (_, n) => [{ role: "user", content: `Question ${n}` }, answer]).flat();
  const later = playing(first, answer);
  const next = await runAgent({ model: later.model, tools: [echo], messages: [...history, question] });
  expect(next.stop, "earlier replies are no steps of this run").toBe("answered");
  expect(later.requests[1].messages.length, "messages in a long conversation's request").toBe(123);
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
  const done = { role: "assistant", content: "Done." };
  const { model } = playing(reply, done);

  const { stop, messages } = await runAgent({ model, tools: [slow], messages: [question] });

  const count = (word) => steps.filter((step) => step.startsWith(word)).length;
  expect(count("start") - count("end"), "tools still running when the run ended").toBe(0);
  const results = messages.filter(({ role }) => role === "tool");
  expect(results.length, "results for three calls").toBe(3);
  expect(results).toEqual([result("a", "1"), result("b", expect.any(String)), result("c", "2")]);
  expect(steps).toEqual(["start 1", "end 1", "start 2", "end 2"]);
  expect(stop).toBe("answered");

  // Equal calls are still two calls, and the reply is in the conversation before either runs.
  const events = [];
  const counter = tool("count", async () => String(events.push("run")));
  const twice = playing(calling(call("a", "count"), call("b", "count")), calling(call("a", "count")), done);
  const onMessage = ({ role }) => role === "assistant" && events.push("reply");
  await runAgent({ model: twice.model, tools: [counter], messages: [question], onMessage });
  expect(events).toEqual(["reply", "run", "run", "reply", "run", "reply"]);

  // Whatever a result holds, it is added, in the order of the calls and not of their ids.
  const told = [];
  const lost = calling(call("z", "missing"));
  const unsorted = calling(call("9", "quiet"), call("2", "broken"), call("1", "quiet"));
  const tools = [tool("quiet", async () => ""), tool("broken", () => Promise.reject(new Error("no")))];
  const odd = playing(lost, unsorted, done);
  await runAgent({ model: odd.model, tools, messages: [question], onMessage: (message) => told.push(message) });
  const error = expect.stringMatching(/^Error: /);
  expect(told, "empty and failed results").toEqual([
    lost,
    result("z", error),
    unsorted,
    result("9", ""),
    result("2", error),
    result("1", ""),
    done,
  ]);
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
  expect(justInTime.requests[1].tools, "the tools in the last request").toEqual([echo]);

  const two = calling(call("a", "echo", "1"), call("b", "echo", "2"));
  const told = [];
  const options = { tools: [echo], messages: [question], onMessage: (message) => told.push(message) };
  const added = [two, result("a", "got 1"), result("b", "got 2")];
  expect(await runAgent({ ...options, model: playing(two).model, maxSteps: 1 }), "a limit of 1").toEqual({
    stop: "step-limit",
    messages: [question, ...added],
  });
  expect(told).toEqual(added);
  expect(await runAgent({ ...options, model: playing(two).model, maxSteps: 0 }), "0 is a limit too").toEqual({
    stop: "step-limit",
    messages: [question],
  });
});

test("first-question: answers a question about a real folder", async () => {
  const { root } = makeWorkspace({ "a.txt": "", "b.txt": "", "src/c.ts": "" });

  const { messages } = await runAgent({ model: scriptedModel, tools: [listFolderTool(root)], messages: [question] });

  expect(messages.at(-1)).toEqual({ role: "assistant", content: "Files: 2. Subfolders: 1." });
});
