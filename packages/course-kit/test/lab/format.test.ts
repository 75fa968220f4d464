import { expect, test } from "vitest";
import { verifyLab } from "../../src/gate/verify-lab.ts";
import { derivePitfall } from "../../src/lab/pitfall.ts";
import { deriveStarter } from "../../src/lab/starter.ts";
import {
  both,
  type Changes,
  MARKER,
  makeLab,
  manifestWith,
  NAME,
  pitfallEntry,
  SOLUTION,
  testEntry,
} from "../support/fixture-lab.ts";

const solution = (text: string): Changes => ({ "solution/src/index.ts": text });
const diff = (text: string | null): Changes => ({ "pitfalls/subtracts.diff": text });
const hints = (hints: unknown) => manifestWith({ tests: [{ ...testEntry("add"), hints }] });

test.for<[string, Changes, RegExp]>([
  ["no manifest", { "lab.json": null }, /lab\.json is missing/],
  ["broken JSON", { "lab.json": '{ "version": 1' }, /lab\.json is not valid JSON/],
  ["a later version", manifestWith({ version: 2 }), /expected 1, the only version/],
  ["a misspelled key", manifestWith({ timeoutMS: 5000 }), /Unrecognized key: "timeoutMS"/],
  ["another marker", manifestWith({ marker: "TODO" }), /must start with "EXERCISE_NOT_IMPLEMENTED"/],
  ["no tests", manifestWith({ tests: [] }), /at tests$/m],
  ["a repeated id", manifestWith({ tests: [testEntry("add"), testEntry("add")] }), /two entries have the id "add"/],
  ["a test with no hints", hints([]), /at least one hint\n.*tests\[0\]\.hints/],
  ["a hint in one language", hints([both("Think.", " ")]), /tests\[0\]\.hints\[0\]\.zh/],
  ["a pitfall for no test", manifestWith({ pitfalls: [pitfallEntry("x", ["sub"])] }), /no test is named "sub"/],
  ["no homework suite", { "tests/homework.test.ts": null }, /^tests\/homework\.test\.ts is missing$/],
  ["no exercise", solution("export {};\n"), /has no "\/\/ #region exercise"/],
  [
    "an unclosed region",
    solution(SOLUTION.replace("  // #endregion\n", "")),
    /"\/\/ #region exercise" is unknown, unp/,
  ],
  ["an unknown region", solution(`${SOLUTION}// #region answer\n// #endregion\n`), /"\/\/ #region answer" is unknown/],
  ["no diff", diff(null), /subtracts\.diff is missing/],
  ["a diff with no hunk", diff("-  return a + b;\n"), /it has no hunk/],
  ["a diff for no file", diff("@@ other.ts\n-x\n"), /has no file "other\.ts"/],
  ["a diff with a bare line", diff("@@ index.ts\nreturn\n"), /"return" must start with a space, \+ or -/],
  ["an outdated hunk", diff("@@ index.ts\n-  return b + a;\n"), /fits 0 places/],
  ["an ambiguous hunk", diff("@@ index.ts\n-  // #endregion\n"), /fits 2 places/],
  [
    "a hunk that fits twice in a row",
    { ...solution(`${SOLUTION}f();\nf();\n`), ...diff("@@ index.ts\n-f();") },
    /fits 2/,
  ],
])("%s is refused before anything runs", async ([, changes, cause]) => {
  const verdict = await verifyLab(makeLab(changes).courseDir, NAME, { published: true });
  expect(verdict).toEqual({ lesson: NAME, ok: false, problems: [expect.stringMatching(cause)] });
});

test.for(["  ", "\t"])("a starter keeps the leading TODOs and none of the answer, indented by %j", (indent) => {
  const helper = "\n// #region solution-only\nconst secret = 1;\n// #endregion";
  const lab = makeLab(solution(`${SOLUTION}${helper}`.replaceAll("  ", indent))).load();
  const gap = `${indent}throw new Error("${MARKER}");\n}\n`;
  expect(deriveStarter(lab).get("index.ts")).toBe(
    `export function add(a: number, b: number): number {\n${indent}// TODO: add them.\n${gap}\n` +
      `export function double(a: number): number {\n${indent}// TODO: replace the throw with your code.\n${gap}`,
  );
});

test("a hunk is placed by its context, and its text is taken literally", () => {
  const lab = makeLab(diff('A comment.\n@@ index.ts\n   return a * 2;\n-  // #endregion\n+  "$&";\n }\n\n')).load();
  expect(derivePitfall(lab, "subtracts").get("index.ts")).toBe(
    SOLUTION.replace("a * 2;\n  // #endregion", () => 'a * 2;\n  "$&";'),
  );
});
