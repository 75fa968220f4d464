import { mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { writeText } from "../../src/lab/files.ts";
import { loadLab } from "../../src/lab/lab.ts";
import { syncLab } from "../../src/lab/sync.ts";

export const REPOSITORY = fileURLToPath(new URL("../../../..", import.meta.url));
export const NAME = "01-arithmetic";
export const MARKER = "EXERCISE_NOT_IMPLEMENTED：算术";

export const both = (en: string, zh = en) => ({ en, zh });
export const testEntry = (id: string, zh = id) => ({ id, topic: both(id, zh), hints: [both("Think.", "想一想。")] });
export const pitfallEntry = (id: string, fails: string[], symptom?: string) => ({
  id,
  title: both(id),
  fails,
  symptom,
  anchor: "pitfall",
});

export const MANIFEST = {
  version: 1,
  title: both("Arithmetic", "算术"),
  marker: MARKER,
  timeoutMs: 240_000,
  tests: [testEntry("add", "加法"), testEntry("double", "加倍")],
  homework: [testEntry("halve")],
  pitfalls: [pitfallEntry("subtracts", ["add"], "expected -1")],
  rubric: [{ dimension: both("Sums"), pass: both("Right"), commonLoss: both("Wrong") }],
};

export const SOLUTION = `export function add(a: number, b: number): number {
  // #region exercise
  // TODO: add them.
  return a + b;
  // #endregion
}

export function double(a: number): number {
  // #region exercise
  return a * 2;
  // #endregion
}
`;

const IMPORTS = 'import { expect, test } from "vitest";\nimport * as lab from "#lab";\n';
export const suite = (...tests: string[]) => `${IMPORTS}${tests.join("\n")}\n`;
export const ADD_TEST = 'test("add: sums", () => expect(lab.add(1, 2)).toBe(3));';
export const DOUBLE_TEST = 'test("double: doubles", () => expect(lab.double(4)).toBe(8));';
export const LESSON = '# Arithmetic\n\n<a id="pitfall"></a>\n\nMake [2 tests](tests/lab.test.ts) pass.\n';

/** A pitfall that puts `code` in the place of the body of `add`. */
export const pitfallDiff = (code: string) => `@@ index.ts\n-  return a + b;\n+  ${code}\n`;

const FILES = {
  "lab.json": JSON.stringify(MANIFEST, null, 2),
  "README.md": LESSON,
  "README.zh-CN.md": LESSON,
  "solution/src/index.ts": SOLUTION,
  "homework-solution/src/index.ts":
    'export * from "../../solution/src/index.ts";\nexport const halve = (a) => a / 2;\n',
  "tests/lab.test.ts": suite(ADD_TEST, DOUBLE_TEST),
  "tests/homework.test.ts": suite('test("halve: halves", () => expect(lab.halve(4)).toBe(2));'),
  "pitfalls/subtracts.diff": pitfallDiff("return a - b;"),
};

/** Text by path within the lab; null removes the file. */
export type Changes = Record<string, string | null>;

export const manifestWith = (fields: object): Changes => ({ "lab.json": JSON.stringify({ ...MANIFEST, ...fields }) });

/** A course of one sound lab, to which `changes` are then made. Its path is as awkward as a real download's. */
export function makeLab(changes: Changes = {}) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "我的 课程 (1) ")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  const courseDir = join(root, "bootcamps", "coding-agent");
  writeText(join(courseDir, "package.json"), '{ "type": "module" }');
  symlinkSync(join(REPOSITORY, "node_modules"), join(courseDir, "node_modules"), "junction");

  const dir = join(courseDir, "labs", NAME);
  const change = (files: Changes) => {
    for (const [path, text] of Object.entries(files)) {
      if (text === null) rmSync(join(dir, path));
      else writeText(join(dir, path), text);
    }
  };
  change(FILES);
  syncLab(loadLab(courseDir, NAME));
  change(changes);
  return { root, courseDir, dir, load: () => loadLab(courseDir, NAME) };
}
