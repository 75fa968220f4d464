import { expect, test } from "vitest";
import * as lab from "#lab";
import { frozen, HEAD, names, step, summarizer, user } from "./support.ts";

test("clear-results: old results give way to a note, and every call keeps its result", () => {
  const short = { ...step("b", 50)[1], content: "ok" };
  const messages = frozen([...HEAD, ...step("a", 50, 50), step("b", 50)[0], short, ...step("c", 50)]);
  const CLEARED = "[old result cleared]";
  const clearing = (...places) => messages.map((old, at) => (places.includes(at) ? { ...old, content: CLEARED } : old));
  expect(lab.clearOldResults(messages, 0)).toEqual(clearing(3, 4, 8));
  expect(lab.clearOldResults(messages, 1)).toEqual(clearing(3, 4));
  expect(lab.clearOldResults(messages, 3)).toEqual(clearing(3));
  expect(lab.clearOldResults(messages, 5)).toEqual(messages);
});

test("latest-request: the user's newest request stays word for word", async () => {
  const compact = (messages, text?: string) =>
    lab.compactKeepingRequest(frozen([...HEAD, ...messages]), { budget: 2000, ...summarizer(text) });
  const long = step("a", 3000);
  expect(names(await compact([user("x"), user("y"), ...long, ...step("b", 50)]))).toBe("prompt task summary y b b0");
  expect(names(await compact([user("x"), ...long, user("y")]))).toBe("prompt task summary y");
  expect(names(await compact([lab.summaryMessage("earlier"), ...long]))).toBe("prompt task summary");
  expect(names(await compact([user("x"), lab.summaryMessage("earlier"), ...long]))).toBe("prompt task summary x");
  expect(names(await compact([user("x"), ...step("b", 1500)]))).toBe("prompt task x b b0");

  const tight = await compact([user("big", 900), ...long, ...step("b", 400)], "long ".repeat(2000));
  expect(tight).toContainEqual(user("big", 900));
  expect(lab.sizeOf(tight)).toBeLessThanOrEqual(2000);
});

test("overflow: when the server says that it does not fit, compacts further and asks again", async () => {
  const messages = frozen([...HEAD, ...["a", "b", "c", "d", "e", "f"].flatMap((name) => step(name, 900))]);
  const tooLong = new Error("the prompt is too long");
  function serverOf(window: number, error = tooLong) {
    const sizes = [];
    async function ask(sent) {
      if (sizes.push(lab.sizeOf(sent)) > 20) throw new Error("asked 20 times");
      return sizes.at(-1) <= window ? names(sent) : Promise.reject(error);
    }
    const summarize = async () => "summary";
    return { sizes, options: { budget: 60_000, summarize, ask, isOverflow: (thrown) => thrown === tooLong } };
  }

  expect(await lab.askCompacting(messages, serverOf(6100).options), "it fits").toBe(names(messages));
  const small = serverOf(3000);
  expect(await lab.askCompacting(messages, small.options)).toBe("prompt task summary f f0");
  expect(small.sizes).toHaveLength(2);
  expect(await lab.askCompacting(messages, { ...serverOf(9000).options, budget: 2000 })).toBe("prompt task summary");

  await expect(lab.askCompacting(messages, serverOf(10).options), "nothing fits").rejects.toThrow("预算过小");
  const down = serverOf(0, new Error("the model is down"));
  await expect(lab.askCompacting(messages, down.options)).rejects.toThrow("the model is down");
  expect(down.sizes).toHaveLength(1);
});
