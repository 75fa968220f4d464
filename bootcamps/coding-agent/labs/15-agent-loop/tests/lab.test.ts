import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { endpointModel, mendingPolicy, mendProject, PROJECT, runAgent, scriptedModel, toWire } from "#lab";
import { serveEndpoint } from "./endpoint.ts";
import { call, calling, openWorkspace, replying, resultsOf, saying } from "./support.ts";

const task = "Do the thing.";
const read = (id: string, path = "a.txt") => call(id, "read_file", { path });
const edit = (id: string, path = "a.txt", oldText = "old") =>
  call(id, "edit_file", { path, edits: [{ oldText, newText: "new" }] });

test("answer: gives the model the task and the tools, and stops at its answer", async () => {
  const { executor } = await openWorkspace();
  const { model, requests } = replying(saying("Nothing to do."));

  const run = await runAgent({ model, executor, task });

  expect(requests).toMatchObject([
    { messages: [{ role: "system" }, { role: "user", content: task }], tools: executor.describe() },
  ]);
  expect(run).toEqual({ stop: "answered", messages: [...requests[0].messages, saying("Nothing to do.")] });
  // A model that cannot be reached has not answered.
  for (const signal of [undefined, new AbortController().signal]) {
    await expect(runAgent({ model, executor, task, signal })).rejects.toThrow("asked once too often");
  }
  // Such as the request's own timeout. The user has not cancelled.
  const timedOut = () => Promise.reject(new DOMException("the request timed out", "AbortError"));
  await expect(runAgent({ model: timedOut, executor, task })).rejects.toThrow("the request timed out");
  const silent = replying(saying(""));
  expect(await runAgent({ model: silent.model, executor, task }), "an empty answer").toMatchObject({
    stop: "answered",
  });
});

test("tool-calls: runs calls one after another, and answers each by its id", async () => {
  const { executor, records } = await openWorkspace(undefined, { approve: () => true });
  const providerFields = { message: { reasoning_content: "Edit, then look." }, calls: [{}, {}] };
  const reply = {
    ...calling(edit("first"), read("second")),
    content: "Text beside calls is no answer.",
    providerFields,
  };
  const { model, requests } = replying(reply, saying("Done."));
  const [heard, recordsWhenHeard] = [[], []];
  const onMessage = (message) => heard.push(message) && recordsWhenHeard.push(records.length);

  const run = await runAgent({ model, executor, task, onMessage });

  const phases = records.map(({ phase }) => phase).join(" ");
  expect(phases, "one call at a time").toBe("requested completed requested completed");
  expect(requests[1].messages.slice(2)).toEqual([
    reply,
    { role: "tool", callId: "first", content: expect.stringContaining("+new") },
    { role: "tool", callId: "second", content: "new" },
  ]);
  expect(heard).toEqual(run.messages.slice(2));
  expect(recordsWhenHeard[0], "calls that ran before their reply was added").toBe(0);
  expect(requests[1].tools, "every request has the tools").toEqual(executor.describe());

  // The executor has already cut a result to its budget. The loop passes on all of it, as often as it is asked for.
  const long = await openWorkspace({ "a.txt": `  ${"a line of some length, one of many\n".repeat(900)}\n`, empty: "" });
  const calls = [read("1"), read("2"), read("3", "empty")];
  const texts = [];
  const execute = async (...args) => {
    const outcome = await long.executor.execute(...args);
    texts.push(outcome.text);
    return outcome;
  };
  const reader = replying(calling(...calls), saying("Done."));
  await runAgent({ model: reader.model, executor: { describe: () => long.executor.describe(), execute }, task });
  const results = resultsOf(reader.requests[1].messages);
  expect(results.map(({ callId }) => callId)).toEqual(["1", "2", "3"]);
  expect(
    results.map(({ content }, index) => content === texts[index]),
    "each result is the outcome's whole text",
  ).toEqual([true, true, true]);
});

test("tool-errors: tells the model what went wrong, and goes on", async () => {
  const { executor, records } = await openWorkspace(undefined, { approve: () => false });
  const mistakes = [read("1", "missing.txt"), call("2", "read_file", '{"path": '), call("3", "bash", {}), edit("4")];
  const { model, requests } = replying(calling(...mistakes), calling(read("5")), saying("Done."));

  expect(await runAgent({ model, executor, task })).toMatchObject({ stop: "answered" });

  const [missing, broken, unknown, denied, good] = resultsOf(requests[2].messages).map(({ content }) => content);
  expect(missing, "the model must see the error").toMatch(/NOT_FOUND|目标不存在/);
  expect(missing).toMatch(/^NOT_FOUND/);
  expect(broken).toMatch(/^INVALID_INPUT.*not valid JSON/);
  expect(unknown).toMatch(/^UNKNOWN_TOOL.*Hint: .*read_file/s);
  expect(denied).toMatch(/^APPROVAL_DENIED/);
  expect(good).toBe("old");
  const failures = records.filter(({ phase }) => phase === "failed");
  expect(failures, "every mistake is in the audit log").toHaveLength(4);
});

test("step-limit: stops a model that never finishes", async () => {
  const { executor } = await openWorkspace();
  const busy = Array.from({ length: 10 }, (_, step) => calling(read(`${step}a`), read(`${step}b`)));
  const { model, requests } = replying(...busy);

  const run = await runAgent({ model, executor, task, maxSteps: 3 });

  expect(run.stop).toBe("step-limit");
  expect(requests).toHaveLength(3);
  expect(resultsOf(run.messages), "the last step's calls are answered too").toHaveLength(6);

  const justInTime = replying(busy[0], saying("Done."));
  expect(await runAgent({ model: justInTime.model, executor, task, maxSteps: 2 })).toMatchObject({ stop: "answered" });

  const long = replying(...Array.from({ length: 21 }, (_, step) => calling(call(`${step}`, "bash", {}))));
  expect(await runAgent({ model: long.model, executor, task })).toMatchObject({ stop: "step-limit" });
  expect(long.requests, "the default limit; a refused call is a step too").toHaveLength(20);
  const never = replying();
  expect(await runAgent({ model: never.model, executor, task, maxSteps: 0 })).toMatchObject({ stop: "step-limit" });
});

test("cancel: stops when the user does, and leaves no call unanswered", async () => {
  const user = new AbortController();
  const approve = () => {
    user.abort();
    return true;
  };
  const { root, executor } = await openWorkspace(undefined, { approve });
  const { model, requests } = replying(calling(edit("1"), read("2")), saying("Done."));

  const run = await runAgent({ model, executor, task, signal: user.signal });

  expect(run.stop).toBe("aborted");
  expect(requests).toHaveLength(1);
  expect(resultsOf(run.messages).map(({ callId }) => callId)).toEqual(["1", "2"]);
  expect(readFileSync(join(root, "a.txt"), "utf8"), "the edit ran after the abort").toBe("old");

  // Cancelled while the model is thinking, a request throws: the signal's reason, or an error of the client's own.
  for (const reason of [undefined, new Error("No answer from the endpoint"), "Ctrl+C"]) {
    const later = new AbortController();
    const thinking = async ({ signal }) => {
      later.abort(reason);
      signal?.throwIfAborted();
      return saying("I was never told to stop.");
    };
    const stopped = await runAgent({ model: thinking, executor, task, signal: later.signal });
    expect(stopped).toEqual({ stop: "aborted", messages: run.messages.slice(0, 2) });
  }

  // A model may ignore the signal, and reply all the same. Its calls still need results.
  const ignored = new AbortController();
  const deaf = async () => {
    ignored.abort();
    return calling(read("1"), read("2"));
  };
  const unheard = await runAgent({ model: deaf, executor, task, signal: ignored.signal });
  const answered = resultsOf(unheard.messages).map(({ callId }) => callId);
  const asked = unheard.messages.flatMap(({ calls = [] }) => calls.map(({ id }) => id));
  expect([unheard.stop, answered], "a reply that came after the abort").toEqual(["aborted", asked]);

  const early = await runAgent({ model, executor, task, signal: AbortSignal.abort() });
  expect([early.stop, requests.length], "cancelled before the first step").toEqual(["aborted", 1]);

  const last = new AbortController();
  const onMessage = ({ role }) => role === "tool" && last.abort();
  const oneStep = { model: replying(calling(read("1"))).model, maxSteps: 1, signal: last.signal, onMessage };
  expect((await runAgent({ ...oneStep, executor, task })).stop, "cancelled in the last step").toBe("aborted");
});

test("policy: grants what the task needs, and not the test itself", async () => {
  const [inside, outside] = [
    ["src/lib/deep/a.mjs", "src/notes.txt"],
    ["package.json", "src-old/a.mjs", "test/src/a.mjs"],
  ];
  const files = { ...PROJECT, ...Object.fromEntries([...inside, ...outside].map((path) => [path, "old"])) };
  const policy = mendingPolicy([process.execPath, "-p", "'the given' + ' argv'"]);
  const { executor } = await openWorkspace(files, { policy, approve: () => true });
  const execute = ({ name, arguments: input }) => executor.execute({ tool: name, input });
  const codeOf = async (request) => (await execute(request)).error?.code;

  // read_output comes with run_command, and only pages through its output.
  const granted = executor.describe().filter(({ name }) => name !== "read_output");
  expect(Object.fromEntries(granted.map(({ name, mode }) => [name, mode]))).toEqual({
    list_files: "allow",
    search_files: "allow",
    read_file: "allow",
    edit_file: "ask",
    run_command: "allow",
  });
  expect(await codeOf(edit("1", "test/pages.mjs", "? 0 : 1")), "editing the test").toBe("PATH_NOT_ALLOWED");
  for (const path of outside) expect(await codeOf(edit("2", path)), `editing ${path}`).toBe("PATH_NOT_ALLOWED");
  for (const path of inside) expect(await codeOf(edit("3", path)), `editing ${path}`).toBeUndefined();
  for (const path of outside) expect(await codeOf(read("4", path)), `reading ${path}`).toBeUndefined();
  expect((await execute(call("5", "list_files", { path: "test" }))).text).toContain("pages.mjs");
  expect((await execute(call("6", "search_files", { pattern: "exitCode" }))).text).toContain("test/pages.mjs");

  const { actions } = policy.tools.run_command;
  expect(Object.keys(actions), "the actions").toEqual(["test"]);
  expect(actions.test.timeoutMs, "the time limit").toBe(30_000);
  expect((await execute(call("7", "run_command", { command: "test" }))).text).toContain("the given argv");
  expect(await codeOf(call("8", "run_command", { command: "test", args: ["a.txt"] })), "more arguments").toBeDefined();
});

test("mend: the scripted model mends a failing test", async () => {
  const run = await mendProject({ model: scriptedModel, approve: () => true });

  const results = resultsOf(run.messages).map(({ content }) => content);
  expect(results[0]).toContain("FAIL pageCount");
  expect(results[4]).toContain("PASS pageCount");
  expect(run).toMatchObject({ stop: "answered", passes: true });

  // An answer is not a success.
  const boast = replying(saying("All fixed!"));
  expect(await mendProject({ model: boast.model, approve: () => true })).toMatchObject({ passes: false });
});

test("endpoint: the same loop works through an OpenAI-compatible endpoint", async () => {
  const input = JSON.stringify({ path: "src/pages.mjs", edits: [{ oldText: "floor", newText: "ceil" }] });
  const tool_calls = [{ id: "call_7", type: "function", function: { name: "edit_file", arguments: input } }];
  const completion = (message, finish_reason) => ({ body: { choices: [{ message, finish_reason }] } });
  const { url, requests } = await serveEndpoint(
    completion({ role: "assistant", content: null, tool_calls }, "tool_calls"),
    completion({ role: "assistant", content: "修好了" }, "stop"),
  );
  const model = endpointModel({ AGENT_MODEL_URL: url, AGENT_MODEL: "stand-in", AGENT_MODEL_KEY: "test-key" });

  const run = await mendProject({ model, approve: () => true });

  expect(run).toMatchObject({ stop: "answered", passes: true });
  expect(requests[1]).toMatchObject({ url: "/v1/chat/completions", authorization: "Bearer test-key" });
  expect(requests[1].body.tools).toContainEqual({
    type: "function",
    function: { name: "edit_file", description: expect.any(String), parameters: expect.any(Object) },
  });
  expect(requests[1].body.messages).toEqual([
    ...run.messages.slice(0, 2),
    { role: "assistant", content: "", tool_calls },
    { role: "tool", tool_call_id: "call_7", content: expect.stringContaining("Math.ceil") },
  ]);

  // As JSON, which is what is sent. Frozen, because the conversation goes on after it is translated.
  const sent = (message) => JSON.parse(JSON.stringify(toWire(Object.freeze(message))));
  expect(sent(saying("修好了")), "no empty tool_calls").toEqual({ role: "assistant", content: "修好了" });
  const calls = [call("b", "read_file", '{"path": '), call("a", "list_files", "{ }")].map(Object.freeze);
  expect(sent({ role: "assistant", content: "Two calls.", calls })).toEqual({
    role: "assistant",
    content: "Two calls.",
    tool_calls: [
      { id: "b", type: "function", function: { name: "read_file", arguments: '{"path": ' } },
      { id: "a", type: "function", function: { name: "list_files", arguments: "{ }" } },
    ],
  });
  expect(sent({ role: "tool", callId: "a", content: "" })).toEqual({ role: "tool", tool_call_id: "a", content: "" });
});
