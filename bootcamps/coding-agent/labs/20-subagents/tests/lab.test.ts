import { expect, test } from "vitest";
import {
  CUT,
  childScope,
  delegate,
  failed,
  MAX_REPORT,
  notYours,
  runSubagent,
  TOO_DEEP,
  takeStep,
  UNFINISHED,
} from "#lab";
import { calls, outcomeOf, says, scopeOf, scriptedHost } from "./scripted-host.ts";

test("rights: a child has no tool that its parent lacks", () => {
  const toolsOf = (requested?: string[], more = {}) => childScope(scopeOf(more), requested).tools.join(" ");
  expect(toolsOf(), "with no list").toBe("read edit delegate");
  expect(toolsOf(["read"])).toBe("read");
  expect(toolsOf(["read", "shell"]), "a tool that the parent lacks").toBe("read");
  expect(toolsOf(["shell"]), "only tools that the parent lacks").toBe("");
  expect(toolsOf([]), "with an empty list").toBe("");
  expect(toolsOf(["edit", "read", "edit"]), "in the parent's order, once each").toBe("read edit");
  expect(toolsOf(["delegate"], { tools: ["read"] }), "delegate is a tool like any other").toBe("");

  expect([0, 1].map((depth) => childScope(scopeOf({ depth })).depth)).toEqual([1, 2]);
  expect(toolsOf(undefined, { depth: 1 }), "a child at MAX_DEPTH").toBe("read edit");
  expect(toolsOf(["read", "delegate"], { depth: 1 }), "a child at MAX_DEPTH that asks for delegate").toBe("read");
  expect(toolsOf(undefined, { depth: 2 }), "a child past MAX_DEPTH").toBe("read edit");
});

test("budget: all the agents spend one budget, and leave a step for each above them", () => {
  const parent = scopeOf({ budget: { steps: 5 } });
  const child = childScope(parent);
  const grandchild = childScope(child);
  expect(takeStep(child)).toBe(true);
  expect(parent.budget.steps, "the parent's steps after the child took one").toBe(4);
  expect(takeStep(parent)).toBe(true);

  for (const scope of [grandchild, child, parent]) {
    expect([takeStep(scope), takeStep(scope)], `two tries at depth ${scope.depth}`).toEqual([true, false]);
    expect(parent.budget.steps, "a refused step costs nothing").toBe(scope.depth);
  }
});

test("fresh-context: the child starts from its task alone, and keeps its own conversation", async () => {
  const first = { ...calls("Looking.", ["read", { path: "a" }], "edit"), reasoning_content: "Hmm" };
  const { host, asked } = scriptedHost([first, says("It is in a."), { ...says(""), tool_calls: [] }]);
  const scope = scopeOf({ depth: 1 });
  expect(await runSubagent(host, scope, "Find it.")).toEqual({ finished: true, text: "It is in a." });
  expect(asked[0]).toEqual({ messages: [{ role: "user", content: "Find it." }], scope });
  expect(asked[1].messages, "each call has ended before the next starts").toEqual([
    { role: "user", content: "Find it." },
    first,
    { role: "tool", tool_call_id: "read-0", content: 'read {"path":"a"} at depth 1, 1 started' },
    { role: "tool", tool_call_id: "edit-1", content: "edit {} at depth 1, 2 started" },
  ]);

  expect(await runSubagent(host, scope, "Next."), "an empty list of calls").toEqual({ finished: true, text: "" });
  expect(asked[2].messages, "a second subagent").toEqual([{ role: "user", content: "Next." }]);
  expect(scope.budget.steps, "one step for each reply, and none for a call").toBe(17);

  const silent = await runSubagent(scriptedHost([first, says("")]).host, scope, "Go.");
  expect(silent, "the answer is the last reply, even an empty one").toEqual({ finished: true, text: "" });
});

test("refused-call: a tool that was not given is not run, though the model calls it", async () => {
  const script = [calls("", "edit", ["delegate", { task: "Edit it." }], "read"), says("I may only read.")];
  const { host, asked, ran } = scriptedHost(script);
  const outcome = await runSubagent(host, scopeOf({ tools: ["read"], depth: 1 }), "Look.");
  expect(ran.join(" "), "the tools that ran").toBe("read");
  expect(asked[1].messages.slice(2, 4)).toEqual([
    { role: "tool", tool_call_id: "edit-0", content: notYours("edit") },
    { role: "tool", tool_call_id: "delegate-1", content: notYours("delegate") },
  ]);
  expect(outcome).toEqual({ finished: true, text: "I may only read." });
});

test("out-of-steps: a child that runs out says so, with its last words", async () => {
  const script = [calls("Not in a.", "read"), calls("Not in b.", "read"), calls("", "read"), says("In d.")];
  async function withSteps(steps: number) {
    const { host, asked, ran } = scriptedHost(script);
    const outcome = await runSubagent(host, scopeOf({ depth: 1, budget: { steps } }), "Find it.");
    return { ...outcome, asked: asked.length, ran: ran.length };
  }
  expect(await withSteps(4)).toEqual({ finished: false, text: "Not in b.", asked: 3, ran: 3 });
  expect(await withSteps(5), "an answer on the last step").toEqual({ finished: true, text: "In d.", asked: 4, ran: 3 });
  expect(await withSteps(1), "no step to take").toEqual({ finished: false, text: "", asked: 0, ran: 0 });
  script[2] = calls("\n", "read");
  expect((await withSteps(4)).text, 'only "" is passed over').toBe("\n");

  const scope = scopeOf({ depth: 1 });
  const down = new Error("503");
  expect(await outcomeOf(runSubagent(scriptedHost([down]).host, scope, "Go."))).toEqual({ rejected: down });
  expect(scope.budget.steps, "the step is taken before the model is asked").toBe(19);
  const broken = { ...scriptedHost([calls("", "read")]).host, run: () => Promise.reject(down) };
  expect(await outcomeOf(runSubagent(broken, scope, "Go.")), "an error of host.run").toEqual({ rejected: down });
});

test("report: the parent reads one short text, which says how the child ended", async () => {
  const report = (script, more = {}) => delegate(scriptedHost(script).host, scopeOf(more), { task: "Go." });
  const { host, asked } = scriptedHost([calls("Looking.", "read"), says(" It is in a.\n")]);
  expect(await delegate(host, scopeOf(), { task: "Find it.", tools: ["read"] })).toBe(" It is in a.\n");
  expect(asked[0]).toMatchObject({ messages: [{ content: "Find it." }], scope: { tools: ["read"], depth: 1 } });

  const twoSteps = () => ({ budget: { steps: 2 } });
  expect(await report([calls("Half way.", "read")], twoSteps())).toBe(`${UNFINISHED}Half way.`);
  expect(await report([new Error("503 Busy")])).toBe(failed(new Error("503 Busy")));
  const timedOut = Object.assign(new Error("The request was aborted"), { name: "AbortError" });
  expect(await outcomeOf(report([timedOut])), "only parent.signal tells of an abort").toBe(failed(timedOut));

  // An emoji is one code point, and two units of a JavaScript string. The tests compare shapes, as the texts are long.
  const full = "😀".repeat(MAX_REPORT);
  const shapeOf = (text: string) => text.replace(/(😀)+/u, (run) => `<${[...run].length} emoji>`);
  expect(shapeOf(await report([says(full)])), "a text that just fits").toBe(shapeOf(full));
  expect(shapeOf(await report([says(`${full}!`)]))).toBe(shapeOf(full + CUT));
  expect(shapeOf(await report([calls(`${full}!`, "read")], twoSteps()))).toBe(shapeOf(UNFINISHED + full + CUT));
});

test("recursion: a model that always delegates comes to an end", async () => {
  const passItOn = (messages) =>
    messages.length > 1 ? says("Done.") : calls("", ["delegate", { task: "You do it." }]);
  const { host, asked } = scriptedHost(passItOn);
  await delegate(host, scopeOf({ budget: { steps: 50 } }), { task: "Do it." });
  expect(Math.max(...asked.map(({ scope }) => scope.depth)), "the deepest subagent").toBe(2);

  for (const depth of [2, 3]) {
    const deep = scriptedHost([]);
    expect(await delegate(deep.host, scopeOf({ depth }), { task: "Do it." })).toBe(TOO_DEEP);
    expect(deep.asked).toEqual([]);
  }
});

test("abort: Ctrl-C reaches every child, and stops the parent too", async () => {
  const reason = new Error("Ctrl-C");
  async function stoppedAt(moment: string, script, steps = 20) {
    const stop = new AbortController();
    const stopIf = (now: string) => now === moment && stop.abort(reason);
    const next = () => {
      stopIf("ask");
      return script.shift();
    };
    const { host, asked, ran } = scriptedHost(next, stopIf);
    const parent = scopeOf({ signal: stop.signal, budget: { steps } });
    stopIf("start");
    const outcome = await outcomeOf(delegate(host, parent, { task: "Go." }));
    expect(`ran: ${ran}`, `after an abort at ${moment}`).not.toContain("ran: read,edit");
    expect(outcome, `after an abort at ${moment}`).toEqual({ rejected: reason });
    expect(
      asked.every(({ scope }) => scope.signal.aborted),
      "the host can see the abort",
    ).toBe(true);
    return { asked: asked.length, ran: ran.length, spent: steps - parent.budget.steps };
  }
  expect(await stoppedAt("read", [calls("", "read", "edit")])).toEqual({ asked: 1, ran: 1, spent: 1 });
  expect(await stoppedAt("read", [calls("", "read")], 2)).toEqual({ asked: 1, ran: 1, spent: 1 });
  expect(await stoppedAt("start", [])).toEqual({ asked: 0, ran: 0, spent: 0 });
  expect(await stoppedAt("ask", [calls("", "read")])).toEqual({ asked: 1, ran: 0, spent: 1 });
  expect(await stoppedAt("ask", [new Error("socket closed")])).toEqual({ asked: 1, ran: 0, spent: 1 });
  const nested = [calls("", ["delegate", { task: "Deeper." }], "edit"), calls("", "read", "edit")];
  expect(await stoppedAt("read", nested)).toEqual({ asked: 2, ran: 1, spent: 2 });
});
