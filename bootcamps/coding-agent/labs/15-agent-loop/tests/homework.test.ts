import { expect, test } from "vitest";
import { forgetOldResults, giveUpWhenStuck, runAgent } from "#lab";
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
