import { expect, test } from "vitest";
import { forgetOldResults, giveUpWhenStuck, repairHistory, runAgent } from "#lab";
import { call, calling, openWorkspace, replying, resultsOf, saying } from "./support.ts";

const task = "Do the thing.";
const reading = (path: string, step: number) => calling(call(`call-${step}`, "read_file", { path }));
const contentsOf = (messages) => resultsOf(messages).map(({ content }) => content);

test("forget: sends only the latest results, and keeps every message", async () => {
  const { executor } = await openWorkspace({ a: "A", b: "B", c: "C" });

  for (const [keep, expected] of [
    [2, ["[forgotten]", "B", "C"]],
    [0, ["[forgotten]", "[forgotten]", "[forgotten]"]],
    [5, ["A", "B", "C"]],
  ]) {
    const { model, requests } = replying(...["a", "b", "c"].map(reading), saying("Done."));
    const run = await runAgent({ model: forgetOldResults(model, keep), executor, task });

    expect(contentsOf(requests[3].messages), `keep ${keep}`).toEqual(expected);
    expect(resultsOf(requests[3].messages).map(({ callId }) => callId)).toEqual(["call-0", "call-1", "call-2"]);
    expect(requests[3].messages).toHaveLength(8);
    expect(contentsOf(run.messages), "the run's own record").toEqual(["A", "B", "C"]);
  }

  const request = {
    messages: [{ role: "user", content: task }, reading("a", 0)],
    tools: executor.describe(),
    signal: new AbortController().signal,
  };
  await forgetOldResults(async (passedOn) => {
    expect(passedOn, "all but results is passed on").toEqual(request);
    return saying("Done.");
  }, 0)(request);
});

test("stuck: gives up after the same call three times running", async () => {
  const { executor } = await openWorkspace();

  const stuck = replying(...["a.txt", "x", "x", "x", "x"].map(reading));
  const run = await runAgent({ model: giveUpWhenStuck(stuck.model), executor, task });
  expect(stuck.requests).toHaveLength(4);
  expect(run.messages.at(-1)).toEqual(saying("[stuck]"));

  // Coming back to a call is not being stuck: a test is run again after each edit.
  const working = replying(...["x", "x", "a.txt", "x", "x"].map(reading), saying("Done."));
  const done = await runAgent({ model: giveUpWhenStuck(working.model), executor, task });
  expect(done.messages.at(-1)).toEqual(saying("Done."));

  const same = (id: string, name = "read_file") => call(id, name, { path: "x" });
  const request = (...replies) => ({
    messages: replies,
    tools: executor.describe(),
    signal: new AbortController().signal,
  });
  const echo = giveUpWhenStuck(async (passedOn) => passedOn);
  expect(await echo(request(calling(same("1"), same("2"), same("3")))), "three in one reply").toEqual(
    saying("[stuck]"),
  );
  for (const going of [
    request(),
    request(calling(same("1"), same("2"))),
    request(calling(same("1"), same("2", "list_files"), same("3"))),
  ]) {
    expect(await echo(going)).toEqual(going);
  }
});

test("repair: a broken call is refused once, and does not spoil every later request", async () => {
  const { executor } = await openWorkspace();
  const written = ['{"path": "a.txt', "", "[1]", "null", '{ "path": "a.txt" }'];
  const calls = written.map((input, n) => call(`call-${n}`, "read_file", input));
  const reply = { ...calling(...calls), providerFields: { message: { reasoning_content: "Look." }, calls: [] } };
  const { model, requests } = replying(structuredClone(reply), saying("Done."));

  const run = await runAgent({ model: repairHistory(model), executor, task });

  const repaired = calls.map((each, n) => (n < 4 ? { ...each, arguments: "{}" } : each));
  expect(requests[1].messages[2]).toEqual({ ...reply, calls: repaired });
  expect(contentsOf(requests[1].messages)[0], "the model is still told").toContain("not valid JSON");
  expect(requests[1].tools).toEqual(executor.describe());
  expect(run.messages[2], "the run's own record").toEqual(reply);
});
