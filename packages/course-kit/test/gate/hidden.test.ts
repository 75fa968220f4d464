import { expect, test } from "vitest";
import { verifyLab } from "../../src/gate/verify-lab.ts";
import { sourceDir } from "../../src/lab/lab.ts";
import { assessSuites } from "../../src/run/assess.ts";
import { checkoutAt, IN_LAB } from "../support/edition.ts";
import {
  ADD_TEST,
  DOUBLE_TEST,
  makeLab,
  manifestWith,
  NAME,
  SOLUTION,
  suite,
  testEntry,
} from "../support/fixture-lab.ts";

const PATIENT = { timeout: 600_000 };
const LISTED = manifestWith({ hidden: [testEntry("negative")] });
const hidden = (body: string) => ({ "tests/hidden.test.ts": suite(`test("negative: x", () => ${body});`) });
const SOUND = hidden("expect(lab.add(-1, -2)).toBe(-3)");

test("the gate proves hidden tests, and check does not run them", PATIENT, async () => {
  const { root, load } = makeLab({ ...LISTED, ...SOUND });
  const checkout = checkoutAt(root);
  // Written answers are the student's to change.
  checkout.write(`${IN_LAB}/starter/ANSWERS.md`, Buffer.from([0xc4, 0xe3]));
  expect((await checkout.lab("sync")).output).toContain("up to date");
  expect(await checkout.gate("1")).toMatchObject({
    code: 0,
    output: expect.stringContaining("hidden: 1 passed, 0 failed\nobservedTests: 2"),
  });

  checkout.write(`${IN_LAB}/starter/src/index.ts`, SOLUTION.replace("a + b", "3"));
  expect(await checkout.lab("check", "1")).toMatchObject({ code: 0, output: expect.not.stringContaining("negative") });
  const marked = await assessSuites(load(), ["lab", "hidden"], sourceDir(load(), "starter"));
  expect(marked).toMatchObject([{ status: "passed" }, { status: "failed", tests: [{ id: "negative" }] }]);
});

test("the gate names a hidden test that the solution fails, and questions that were not synced", PATIENT, async () => {
  const { courseDir } = makeLab({ ...LISTED, ...hidden("expect(1).toBe(2)"), "answers.md": "Why?" });
  expect((await verifyLab(courseDir, NAME)).problems).toEqual([
    expect.stringMatching(/^starter, on the hidden tests: .* without the lab's marker/),
    expect.stringMatching(/^solution, on the hidden tests: test "negative" fails/),
    expect.stringMatching(/^homework solution, on the hidden tests: test "negative" fails/),
    expect.stringContaining("answers.md has changed"),
  ]);
});

test.for([
  [LISTED, "tests/hidden.test.ts is missing"],
  [{ "../02-other/tests/hidden.test.ts": "" }, "Once one lab of a course has hidden tests, each needs them"],
  [SOUND, 'lab.json has no "hidden" list'],
  [{ ...manifestWith({ hidden: [testEntry("add")] }), ...SOUND }, '"add" is also in tests'],
] as const)("hidden tests and their list must agree: %#", async ([changes, problem]) => {
  expect((await verifyLab(makeLab(changes).courseDir, NAME)).problems).toEqual([expect.stringContaining(problem)]);
});

test("a test that lab.json does not know spoils a student's pass", PATIENT, async () => {
  const extra = suite(ADD_TEST, DOUBLE_TEST, ADD_TEST.replace("add:", "surplus:"));
  const { root } = makeLab({ "starter/src/index.ts": SOLUTION, "tests/lab.test.ts": extra });
  const result = await checkoutAt(root).lab("check", "1");
  expect(result).toMatchObject({ code: 1, output: expect.stringContaining('"surplus" that lab.json does not list') });
});
