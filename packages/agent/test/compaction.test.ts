import { expect, test } from "vitest";
import { estimateTokens, fitConversation, summaryRequest } from "../src/compaction.ts";
import { closeOpenCalls } from "../src/messages.ts";

test("whatever is added, the conversation fits, is valid, and holds the first and the latest request", async () => {
  let seed = 16;
  const below = (limit: number) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const text = (limit: number) => ["a", "中", "😀", 'x"\n'][below(4)].repeat(below(limit));
  const budget = 6000;
  const first = { role: "user", content: "the task" };
  let [messages, latest, summaries] = [[first], first, 0];
  async function summarize(old) {
    summaries++;
    expect(estimateTokens(summaryRequest(old, budget))).toBeLessThan(1.7 * budget);
    return `so far: ${text(9000)}`;
  }
  for (let step = 0; step < 300; step++) {
    if (below(8) === 0) messages.push((latest = { role: "user", content: `request ${step} ${text(1000)}` }));
    const tool_calls = Array.from({ length: 1 + below(3) }, (_, n) => ({
      id: `${step}-${n}`,
      function: { name: "t", arguments: "{}" },
    }));
    const results = tool_calls.map(({ id }) => ({
      role: "tool",
      tool_call_id: id,
      content: text(below(9) ? 300 : 20_000),
    }));
    messages = await fitConversation([...messages, { role: "assistant", content: "", tool_calls }, ...results], {
      budget,
      summarize,
    });

    expect(estimateTokens(messages)).toBeLessThanOrEqual(budget);
    expect([messages[0], messages.includes(latest), closeOpenCalls(messages).length]).toEqual([
      first,
      true,
      messages.length,
    ]);
    const called = messages.flatMap((message) => message.tool_calls ?? []).map(({ id }) => id);
    expect(messages.flatMap((message) => message.tool_call_id ?? [])).toEqual(called);
  }
  expect(summaries).toBeGreaterThan(20);
});
