import { expect, test } from "vitest";
import {
  compact,
  fitSummary,
  planCompaction,
  SUMMARY_ROOM,
  SUMMARY_START,
  sizeOf,
  splitSteps,
  summaryMessage,
} from "#lab";
import { answer, frozen, HEAD, names, step, summarizer, user } from "./support.ts";

function planOf(messages, budget: number) {
  const { head, old, recent } = planCompaction(frozen(messages), budget);
  expect([...head, ...old, ...recent], "the three parts must be the whole conversation").toEqual(messages);
  return { head: names(head), old: names(old), recent: names(recent) };
}

test("steps: a reply and all its results are one step", () => {
  const steps = [[HEAD[0]], [HEAD[1]], step("a", 50, 50), step("b", 50), [answer("done")], [user("x")], [user("y")]];
  const split = splitSteps(frozen(steps.flat()));
  expect(split.map(names)).toEqual(["prompt", "task", "a a0 a1", "b b0", "done", "x", "y"]);
  expect(split).toEqual(steps);
  expect(splitSteps([])).toEqual([]);

  const [reply, result] = step("c", 50);
  const odd = [[answer("one")], [answer("two"), result], [HEAD[0]], [user("z"), result, result], [reply]];
  expect(splitSteps(frozen(odd.flat())), "only the role decides").toEqual(odd);
});

test("head: the task stays, wherever it stands, and the budget must hold it", () => {
  const rest = [...step("a", 900), user("later"), ...step("b", 900)];
  expect(planOf([...HEAD, ...rest], 1000).head, "with one system message").toBe("prompt task");
  expect(planOf([HEAD[0], answer("hello"), HEAD[1], ...rest], 1050).head).toBe("prompt hello task");
  expect(planOf([HEAD[1], ...rest], 1000).head, "with no system message").toBe("task");
  expect(planOf([...HEAD, HEAD[0], ...rest], 1000).head, "a later system message").toBe("prompt task");
  expect(planOf([...HEAD, ...rest], 900).recent, "a room of exactly 0").toBe("");
  expect(() => planCompaction([...HEAD, ...rest], 899)).toThrow("预算过小");
});

test("recent: keeps the newest whole steps that fit in half the room", () => {
  const messages = [...HEAD, answer("a"), ...step("b", 50, 50), ...step("c", 100), user("d")];
  expect(planOf(messages, 900 + 900).recent, "450 tokens in a room of 900").toBe("b b0 b1 c c0 d");
  // The results of b would fit without their call, and a would fit if b were skipped.
  expect(planOf(messages, 900 + 899).recent, "450 tokens in a room of 899").toBe("c c0 d");
  expect(planOf(messages, 900 + 99).recent, "50 tokens in a room of 99").toBe("");
  expect(planOf(messages, 100_000)).toEqual({ head: "prompt task", old: "", recent: "a b b0 b1 c c0 d" });
});

test("summary-limit: a summary is cut to its room, between characters", () => {
  expect(fitSummary(" short\n")).toEqual(summaryMessage(" short\n"));
  // In JSON these take 1, 2, 3, 4, 6 and 2 bytes. The last is an accent, which is a code point like any other.
  for (const character of ["a", "\n", "中", "😀", "\u0001", "\u0301"]) {
    for (const start of ["x", "xx", "xxx"]) {
      const text = `${start}${character.repeat(5000)}z`;
      const message = fitSummary(text);
      const kept = message.content.slice(SUMMARY_START.length);
      expect(message).toEqual(summaryMessage(kept));
      expect(sizeOf([message]), "the size of the message").toBeLessThanOrEqual(SUMMARY_ROOM);
      expect(text.startsWith(kept) && kept.isWellFormed(), "a beginning, of whole characters").toBe(true);
      expect(sizeOf([summaryMessage(kept + character)]), "one more must not fit").toBeGreaterThan(SUMMARY_ROOM);
      expect(fitSummary(kept)).toEqual(message);
    }
  }
  const words = fitSummary("Some words. ".repeat(500));
  expect(sizeOf([words]), "the cut need not fall between words").toBe(SUMMARY_ROOM);
});

test("compact: summarizes the old part, and only when over the budget", async () => {
  const [old, recent] = [[...step("a", 1200), user("also")], step("b", 150)];
  const messages = frozen([...HEAD, ...old, ...recent]);
  const { asked, summarize } = summarizer();
  expect(await compact(messages, { budget: 1700, summarize }), "exactly at the budget").toEqual(messages);
  expect(await compact(frozen(HEAD), { budget: 100, summarize }), "it fits, so no summary needs room").toEqual(HEAD);
  expect(asked).toEqual([]);

  const compacted = await compact(messages, { budget: 1450, summarize });
  expect(names(compacted)).toBe("prompt task summary b b0");
  expect(compacted).toEqual([...HEAD, summaryMessage("summary"), ...recent]);
  expect(asked).toEqual([old]);
  expect(names(await compact(messages, { budget: 1699, ...summarizer() }))).toBe("prompt task summary also b b0");
  const spaced = await compact(messages, { budget: 1450, ...summarizer(" as it came\n") });
  expect(spaced[2], "the answer is not trimmed").toEqual(summaryMessage(" as it came\n"));
});

test("always-ends: one request is enough, however long the summary or the last result", async () => {
  let messages = HEAD;
  for (const round of [1, 2, 3]) {
    const { asked, summarize } = summarizer(`round ${round} ${"and so on ".repeat(2000)}`);
    const before = messages;
    messages = await compact(frozen([...before, ...step("huge", 5000)]), { budget: 2000, summarize });
    expect(sizeOf(messages), "the size after compacting").toBeLessThanOrEqual(2000);
    expect(messages.slice(2).map(({ content }) => content.match(/round \d/)?.[0])).toEqual([`round ${round}`]);
    expect(asked[0].slice(0, -2), "the earlier summary goes into the next").toEqual(before.slice(2));
  }
});

test("failure: without a summary nothing is lost", async () => {
  const messages = frozen([...HEAD, ...step("a", 5000), answer("b")]);
  let tries = 0;
  const down = () => Promise.reject(new Error(`the model is down, try ${++tries}`));
  await expect(compact(messages, { budget: 2000, summarize: down })).rejects.toThrow("the model is down");
  expect(tries, "requests for a summary that fails").toBe(1);
  for (const blank of ["", " \n"]) {
    await expect(compact(messages, { budget: 2000, ...summarizer(blank) })).rejects.toThrow("摘要为空");
  }
  const { asked, summarize } = summarizer();
  await expect(compact(messages, { budget: 500, summarize })).rejects.toThrow("预算过小");
  expect(asked).toEqual([]);
});
