import { expect, test } from "vitest";
import { compact, fitSummary, planCompaction, SUMMARY_ROOM, sizeOf, splitSteps, summaryMessage } from "#lab";
import { answer, frozen, HEAD, names, step, summarizer, user } from "./support.ts";

test("other-plans: one conversation at every budget", () => {
  const head = [HEAD[0], ...step("h", 40), user("task", 61)];
  const steps = [
    step("a", 41),
    [user("x", 33)],
    step("b", 35, 300, 35),
    [answer("c", 37)],
    [user("y", 31)],
    step("d", 45),
  ];
  const messages = frozen([...head, ...steps.flat()]);
  expect(splitSteps(messages).slice(3)).toEqual(steps);

  const least = sizeOf(head) + SUMMARY_ROOM;
  expect(() => planCompaction(messages, least - 1)).toThrow("预算过小");
  for (let room = 0; room < 1800; room += 7) {
    const cut = [0, 1, 2, 3, 4, 5, 6].find((at) => 2 * sizeOf(steps.slice(at).flat()) <= room);
    const plan = planCompaction(messages, least + room);
    expect([plan.head, plan.old, plan.recent].map(names), `a room of ${room}`).toEqual(
      [head, steps.slice(0, cut).flat(), steps.slice(cut).flat()].map(names),
    );
  }
  expect(planCompaction(frozen(head), 5000)).toEqual({ head, old: [], recent: [] });
});

test("other-summaries: mixed text, and text that just fits", () => {
  const characters = [...'a"中\\😀é\t𝄞 '.repeat(150)];
  const kept = [...fitSummary(characters.join("")).content].length - [...summaryMessage("").content].length;
  const start = (length: number) => summaryMessage(characters.slice(0, length).join(""));
  expect(fitSummary(characters.join(""))).toEqual(start(kept));
  expect([sizeOf([start(kept)]) <= SUMMARY_ROOM, sizeOf([start(kept + 1)]) > SUMMARY_ROOM]).toEqual([true, true]);

  const full = "z".repeat(3 * SUMMARY_ROOM - JSON.stringify(summaryMessage("")).length);
  for (const text of [full, `${full}z`, `${full}😀`]) expect(fitSummary(text)).toEqual(summaryMessage(full));
  expect(fitSummary("")).toEqual(summaryMessage(""));
});

test("other-compactions: no system prompt, several requests, and other failures", async () => {
  const [task, old, recent] = [
    user("task"),
    [answer("a", 2000), user("x"), ...step("b", 900)],
    [answer("c"), user("y")],
  ];
  const messages = frozen([task, ...old, ...recent]);
  const { asked, summarize } = summarizer("0");
  expect(await compact(messages, { budget: 2000, summarize })).toEqual([task, summaryMessage("0"), ...recent]);
  expect(asked).toEqual([old]);

  const tight = await compact(messages, { budget: 850, ...summarizer("很长".repeat(900)) });
  expect([tight.length, sizeOf(tight) <= 850]).toEqual([2, true]);
  await expect(compact(messages, { budget: 2000, ...summarizer("\t\r\n") })).rejects.toThrow("摘要为空");
  const stopped = new DOMException("stopped", "AbortError");
  await expect(compact(messages, { budget: 2000, summarize: () => Promise.reject(stopped) })).rejects.toBe(stopped);
});
