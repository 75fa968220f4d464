import { expect, test } from "vitest";
import * as lab from "#lab";
import { says } from "./scripted-host.ts";

const user = (content: string) => ({ role: "user", content });
const steps = () => [
  { text: "Find it", status: "done" },
  { text: "Mend it", status: "doing" },
  { text: "Test it", status: "todo" },
];
const shown = () => user(`${lab.PLAN_START}[done] Find it\n[doing] Mend it\n[todo] Test it`);

test("plan-update: takes a whole valid plan, or keeps the old one", () => {
  const plan = new lab.Plan();
  expect(plan.update(steps())).toBe(true);
  const doing = { text: "Two at once", status: "doing" };
  for (const bad of [
    null,
    "text",
    [null],
    [{ status: "todo" }],
    [doing, { text: "a", status: "soon" }],
    [doing, doing],
  ]) {
    expect(plan.update(bad), JSON.stringify(bad)).toBe(false);
  }
  expect(plan.attach([])).toEqual([shown()]);
  expect(new lab.Plan().attach([]), "another agent's plan").toEqual([]);
  expect(plan.update([])).toBe(true);
  expect(plan.attach([shown()]), "an empty plan").toEqual([]);
});

test("plan-survives: the latest plan ends every request, once, also after a compaction", () => {
  const plan = new lab.Plan();
  plan.update([{ text: "Find it", status: "doing" }]);
  const quoting = { role: "tool", tool_call_id: "c", content: `${lab.PLAN_START}a file that looks like a plan` };
  const before = plan.attach(Object.freeze([user("The task"), says("Working"), quoting]));
  plan.update(steps());
  expect(plan.attach([...before, says("More")])).toEqual([
    user("The task"),
    says("Working"),
    quoting,
    says("More"),
    shown(),
  ]);

  const compacted = [user("The task"), user("A summary that forgot the plan")];
  expect(plan.attach(compacted)).toEqual([user("The task"), user("A summary that forgot the plan"), shown()]);
  const summary = user(`A summary that quotes ${lab.PLAN_START}`);
  expect(plan.attach([summary]), "a message that holds PLAN_START further on").toEqual([summary, shown()]);
});
