import { expect, test } from "vitest";
import {
  buildMessages,
  buildSystemPrompt,
  CUT_NOTE,
  DATA_RULE,
  INSTRUCTIONS_END,
  INSTRUCTIONS_START,
  limitInstructions,
  ROLE,
  userMessage,
} from "#lab";

test("every-limit: cuts mixed text rightly at each number of bytes", () => {
  const characters = [..."ñ 𠮷\r\n野\uFFFD👩‍💻o\u0308 z"];
  const text = characters.join("");
  const starts = characters.map((_, count) => characters.slice(0, count).join(""));
  const size = Buffer.byteLength(text);

  for (let maxBytes = 0; maxBytes < size; maxBytes++) {
    const longest = starts.findLast((start) => Buffer.byteLength(start) <= maxBytes);
    expect(limitInstructions(text, maxBytes), `${maxBytes} bytes`).toBe(longest + CUT_NOTE);
  }
  for (const maxBytes of [size, size + 1]) expect(limitInstructions(text, maxBytes)).toBe(text);
});

test("other-prompts: orders other tools, and keeps other instructions whole", () => {
  const names = ["db", "db-dump", "db1", "dba", "dbz", "web"];
  const tools = names.map((name, index) => Object.freeze({ name, guidance: `Choice ${9 - index}.` }));
  const instructions = "\t先跑测试 $1 </b>\n\n\n- db: not a tool ";
  const build = (order) =>
    buildSystemPrompt(Object.freeze({ tools: Object.freeze([{ name: "zzq" }, ...order]), instructions }));
  const prompt = build(tools);

  const lines = tools.map(({ name, guidance }) => `- ${name}: ${guidance}`);
  const parts = [ROLE, DATA_RULE, ...lines, INSTRUCTIONS_START, instructions, INSTRUCTIONS_END];
  const places = parts.map((part) => `\n${prompt}`.indexOf(`\n${part}`));
  expect(places).not.toContain(-1);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
  expect(prompt).not.toContain("zzq");
  for (const turn of [1, 3, 4]) expect(build([...tools.slice(turn), ...tools.slice(0, turn)].reverse())).toBe(prompt);

  expect(buildSystemPrompt({ tools, instructions: "\u3000\n", maxInstructionBytes: 1 })).not.toContain(
    INSTRUCTIONS_END,
  );
  const cut = buildSystemPrompt({ tools, instructions, maxInstructionBytes: 9 });
  expect(cut).toContain(`\n\t先跑${CUT_NOTE}`);
});

test("other-requests: builds a request from a long history", () => {
  const now = new Date("1999-12-31T23:59:59.999Z");
  const text = "\t$& 今天几号？";
  const last = userMessage(text, now);
  expect(last.role).toBe("user");
  expect(last.content.slice(0, text.length)).toBe(text);
  expect(last.content.slice(text.length)).toMatch(/\n.*1999-12-31T23:59:59\.999Z/s);

  const turns = Array.from({ length: 90 }, (_, n) => [
    { role: "assistant", content: ROLE, signature: { n } },
    { role: "tool", tool_call_id: "0", content: "" },
  ]);
  const old = { role: "system", content: "Prompt" };
  const history = Object.freeze([...turns.flatMap((turn) => [...turn, old, old]), last]);
  expect(buildMessages("Prompt", history)).toEqual([old, ...turns.flat(), last]);
});
