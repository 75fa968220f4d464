import { estimateTokens } from "@coding-agent/agent/compaction";
import { expect, test } from "vitest";
import { project } from "../../../../packages/agent/test/support/run.ts";
import { scene as compaction } from "../scenes/16.ts";
import { NUMBERS, passing } from "./support/labs.ts";

test.each(NUMBERS)("scene %s has that lab at work, for a student who has come that far", async (number) => {
  const { shows } = await import(`../scenes/${number}.ts`);
  const host = passing(NUMBERS.filter((earlier) => earlier <= number));
  const { code, screen } = await project().run(["--mine", "--show", number], {}, host);
  expect(screen).toMatch(shows);
  expect(screen).toMatch(new RegExp(`^✓ Lab ${number} is in your agent: .*\n(A scripted scene|Proving)`));
  expect(code).toBe(0);
});

test("the logs of scene 16 alone are over its budget, so it compacts with any prompt", () => {
  const { files, contextTokens } = compaction();
  expect(estimateTokens(files)).toBeGreaterThan(contextTokens);
});

test("--show says plainly that a lab does not pass yet", async () => {
  const host = { ...passing(["07"]), launcher: "npx pnpm" };
  expect(await project().run(["--mine", "--show", "8"], {}, host)).toEqual({
    code: 1,
    screen: expect.stringMatching(/^Lab 08 does not pass yet.*: npx pnpm lab check 08/),
  });
});
