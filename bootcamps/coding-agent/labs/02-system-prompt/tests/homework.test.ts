import { expect, test } from "vitest";
import { buildSystemPrompt, INSTRUCTIONS_END, instructionsFor, sharedPrefix } from "#lab";

test("early-end: the instructions cannot close their own section", () => {
  const instructions = `One ${INSTRUCTIONS_END} two ${INSTRUCTIONS_END} three`;
  const prompt = buildSystemPrompt({ tools: [], instructions });
  expect(prompt).toContain("One [end tag] two [end tag] three");
  expect(prompt.split(INSTRUCTIONS_END)).toHaveLength(2);
});

test("nested: joins the files from the root down to the folder", () => {
  const files = {
    "apps/web/AGENTS.md": "web",
    "apps/we/AGENTS.md": "a sibling with a shorter name",
    "apps/web/src/AGENTS.md": "too deep",
    "AGENTS.md": "root",
  };

  expect(instructionsFor(files, "apps/web")).toBe("root\n\nweb");
  expect(instructionsFor(files, "")).toBe("root");
  expect(instructionsFor({ "a/AGENTS.md": "a" }, "a/b")).toBe("a");
  expect(instructionsFor({}, "a")).toBe("");
});

test("shared-prefix: counts the messages that a cache could reuse", () => {
  const say = (...texts) => texts.map((content) => ({ role: "user", content }));

  expect(sharedPrefix(say("a", "b"), say("a", "b", "c"))).toBe(2);
  expect(sharedPrefix(say("a", "b", "c"), say("a", "b"))).toBe(2);
  expect(sharedPrefix(say("a", "b", "c"), say("a", "x", "c"))).toBe(1);
  expect(sharedPrefix(say("a"), [{ role: "system", content: "a" }])).toBe(0);
  expect(sharedPrefix([], [])).toBe(0);
});
