import { expect, test } from "vitest";
import { CUT, childScope, delegate, failed, MAX_REPORT, notYours, runSubagent, UNFINISHED } from "#lab";
import { calls, outcomeOf, says, scopeOf, scriptedHost } from "./scripted-host.ts";

test("narrowing: a grandchild cannot win back what its parent was not given", async () => {
  const { host, asked, ran } = scriptedHost([
    calls("", ["delegate", { task: "Inner.", tools: ["push", "grep", "delegate", "gre"] }]),
    calls("", "push", "grep_all", "constructor", "grep"),
    says("Inner report."),
    says("Outer report."),
  ]);
  const parent = scopeOf({ tools: ["push", "delegate", "grep_all", "grep"] });
  expect(await delegate(host, parent, { task: "Outer.", tools: ["grep", "delegate"] })).toBe("Outer report.");
  expect(asked.map(({ scope }) => scope.tools.join())).toEqual(["delegate,grep", "grep", "grep", "delegate,grep"]);
  expect(ran).toEqual(["grep"]);
  expect(asked[2].messages[2].content).toBe(notYours("push"));
  expect(asked[3].messages.map(({ content }) => content)).toEqual(["Outer.", "", "Inner report."]);
  expect(childScope(scopeOf({ depth: 4 })).tools).toEqual(["read", "edit"]);

  const bare = scriptedHost([calls("", "read")]);
  await delegate(bare.host, scopeOf(), { task: "Think.", tools: [] });
  expect(bare.ran).toEqual([]);
});

test("wide-tree: many children together stay within the budget", async () => {
  const fanOut = (_, { depth }) =>
    calls(`At ${depth}.`, ...Array(3).fill(depth < 2 ? ["delegate", { task: "More." }] : "read"));
  for (const steps of [0, 3, 4, 11]) {
    const { host, asked } = scriptedHost(fanOut);
    const parent = scopeOf({ budget: { steps } });
    expect(await delegate(host, parent, { task: "All of it." })).toBe(UNFINISHED + (steps ? "At 1." : ""));
    expect([asked.length, parent.budget.steps]).toEqual(steps ? [steps - 1, 1] : [0, 0]);
  }

  const { host, asked } = scriptedHost(() => calls("", "read"));
  const parent = scopeOf({ budget: { steps: 8 } });
  await Promise.all(["A", "B", "C"].map((task) => delegate(host, parent, { task })));
  expect([asked.length, parent.budget.steps]).toEqual([7, 1]);
  for (const { messages } of asked) expect(messages.filter(({ role }) => role === "user")).toHaveLength(1);
});

test("other-endings: other texts, other errors and other reasons to stop", async () => {
  const report = (script, onRun?, more?) =>
    outcomeOf(delegate(scriptedHost(script, onRun).host, scopeOf(more), { task: "Go." }));
  const fits = `${"中".repeat(MAX_REPORT - 1)}𠮷`;
  expect(await report([says(fits)])).toBe(fits);
  expect(await report([says(`${fits}𠮷`)])).toBe(fits + CUT);
  expect(await report([calls("Earlier words.", "read"), says("")])).toBe("");

  // The provider's own timeout is a failure of the child, although it is named like an abort.
  const timeout = Object.assign(new Error("The request timed out"), { name: "AbortError" });
  expect(await report([timeout])).toBe(failed(timeout));
  const broken = new Error("The disk is full");
  const breaks = () => {
    throw broken;
  };
  expect(await report([calls("", "edit")], breaks)).toBe(failed(broken));

  const stop = new AbortController();
  const stopped = await report([calls("", "edit", "read")], () => stop.abort("enough"), { signal: stop.signal });
  expect(stopped).toEqual({ rejected: "enough" });
  const late = runSubagent(scriptedHost([]).host, scopeOf({ signal: stop.signal }), "Go.");
  expect(await outcomeOf(late)).toEqual({ rejected: "enough" });
});
