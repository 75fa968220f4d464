import { describe, expect, test } from "vitest";
import { starterOf } from "../../src/grade/input/starters.ts";
import { mark } from "../../src/grade/mark.ts";
import { scoreOf } from "../../src/grade/results.ts";
import { PATIENT } from "../support/checkout.ts";
import { makeLab, manifestWith, pitfallEntry, suite, testEntry } from "../support/fixture-lab.ts";

const HIDDEN = {
  ...manifestWith({
    hidden: [testEntry("negative")],
    pitfalls: [pitfallEntry("subtracts", ["add"], "expected -1"), pitfallEntry("any-minus", ["add"], "expected -")],
  }),
  "tests/hidden.test.ts": suite('test("negative: doubles", () => expect(lab.double(-4)).toBe(-8));'),
};

async function marksFor(bodies: { add?: string; double?: string; halve?: string }, timeoutMs?: number) {
  const { add = "a + b", double = "a * 2", halve = "a / 2" } = bodies;
  const code = Object.entries({ add, double, halve }).map(
    ([name, body]) => `export const ${name} = (a, b) => ${body};`,
  );
  const chosen = { code: new Map([["index.ts", code.join("\n")]]), source: "src" };
  const marks = await mark(starterOf(makeLab(HIDDEN).load()), chosen, { parts: ["lab", "homework"], timeoutMs });
  return marks.map((each) => [scoreOf(each), each.status, ...each.pitfalls.map(({ id }) => id)].join(" "));
}

describe("one student's marks", PATIENT, () => {
  test("count hidden tests towards the lab", async () => {
    expect(await marksFor({ double: "Math.abs(a * 2)" })).toEqual(["2/3 failed", "1/1 passed"]);
  });

  test("keep the lab's mark when only the homework or a hidden test crashes", async () => {
    const crash = "process.reallyExit(0)";
    expect(await marksFor({ halve: crash, double: `a < 0 ? ${crash} : a * 2` })).toEqual(["2/3 failed", "0/1 error"]);
  });

  test("keep the homework's mark when only a test of the lab crashes", async () => {
    expect(await marksFor({ add: "process.reallyExit(0)" })).toEqual(["0/3 error", "1/1 passed"]);
  });

  test("are a timeout for an endless loop in the lab", async () => {
    expect(await marksFor({ add: "{ for (;;); }" }, 1500)).toEqual(["0/3 timeout", "0/1 timeout"]);
  });

  test("name no pitfall when the failure fits two", async () => {
    expect(await marksFor({ add: "a - b" })).toEqual(["2/3 failed", "1/1 passed"]);
    expect(await marksFor({ add: "-3" })).toEqual(["2/3 failed any-minus", "1/1 passed"]);
  });
});
