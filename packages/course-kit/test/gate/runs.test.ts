import { existsSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { verifyLab } from "../../src/gate/verify-lab.ts";
import {
  ADD_TEST,
  type Changes,
  DOUBLE_TEST,
  MANIFEST,
  MARKER,
  makeLab,
  manifestWith,
  NAME,
  pitfallDiff,
  pitfallEntry,
  SOLUTION,
  suite,
  testEntry,
} from "../support/fixture-lab.ts";

const STARTER = "starter/src/index.ts";
const DRIFT = expect.stringContaining("starter: differs from the starter as it ships (index.ts)");
const matching = (pattern: RegExp) => expect.stringMatching(pattern);

async function refuse(changes: Changes) {
  const { courseDir, dir } = makeLab(changes);
  const verdict = await verifyLab(courseDir, NAME);
  expect(verdict.ok).toBe(false);
  return { ...verdict, dir };
}

/** A starter that starts a server process, notes its port in the lab, and then runs `code`. */
function starterWithChild(code: string): string {
  const server = "const s = net.createServer().listen(0, '127.0.0.1', () => console.log(s.address().port))";
  return `
    import { spawn } from "node:child_process";
    import { once } from "node:events";
    import { appendFileSync, writeSync } from "node:fs";
    const [port] = await once(spawn(process.execPath, ["-e", ${JSON.stringify(server)}]).stdout, "data");
    appendFileSync(new URL("../../ports", import.meta.url), port);
    ${code}`;
}

/** A port, unlike a process id, is given up by a killed process that no one has reaped. */
async function expectChildrenEnded(dir: string) {
  for (const port of readFileSync(join(dir, "ports"), "utf8").trim().split("\n").map(Number)) {
    const knock = () =>
      new Promise((resolve) => {
        const socket = connect(port, "127.0.0.1", () => resolve(socket.destroy() && "open"));
        socket.on("error", (error: NodeJS.ErrnoException) => resolve(error.code));
      });
    await expect.poll(knock, { timeout: 30_000 }).toBe("ECONNREFUSED");
  }
}

// Each lab costs a start of vitest, so it holds as many faults as can be told apart.
describe("the gate names", { timeout: 600_000 }, () => {
  test("each fault of the starter, the homework and the pitfalls", async () => {
    const verdict = await refuse({
      ...manifestWith({
        tests: [
          { ...testEntry("add"), exercise: "sum" },
          { ...testEntry("double"), exercise: "double" },
        ],
        pitfalls: [
          ...MANIFEST.pitfalls,
          pitfallEntry("harmless", ["add"]),
          pitfallEntry("mistyped", ["add"]),
          pitfallEntry("other-symptom", ["add"], "expected -1"),
          pitfallEntry("too-wide", ["add"]),
        ],
      }),
      [STARTER]: "export const add = () => 3;\nexport const double = () => missing;\n",
      "solution/src/index.ts": `${SOLUTION}export const halve = (a) => a / 2;\n`,
      "homework-solution/src/index.ts": "export const add = () => 3, double = () => 0, halve = () => 0;\n",
      "pitfalls/harmless.diff": pitfallDiff("return b + a;"),
      "pitfalls/mistyped.diff": pitfallDiff("return a +;"),
      "pitfalls/other-symptom.diff": pitfallDiff("return a * b;"),
      "pitfalls/too-wide.diff": `${pitfallDiff("return 0;")}@@ index.ts\n-  return a * 2;\n+  return 0;\n`,
      "pitfalls/forgotten.diff": pitfallDiff("return 0;"),
      "solution/package.json": null,
    });
    expect(verdict.problems).toEqual([
      'starter: test "add" passes, but every starter test must fail',
      `starter: test "double" fails without the lab's marker: missing is not defined`,
      matching(/^homework solution: test "halve" fails: expected \+0 to be 2/),
      matching(/^homework solution, on the lab's tests: test "double" fails: expected \+0 to be 8/),
      "solution, on the homework: the lab's solution already passes all the homework",
      'pitfall harmless: survives: test "add" did not fail',
      matching(/^pitfall mistyped: the tests could not be loaded/),
      matching(/^pitfall other-symptom: no failure shows its symptom "expected -1": expected 2 to be 3/),
      matching(/^pitfall too-wide: also fails "double"/),
      'the exercise of test "add", sum, is not a function with a gap',
      `solution/package.json is missing; run "pnpm lab sync ${NAME}"`,
      matching(/^pitfalls\/forgotten.diff is not in lab.json/),
      DRIFT,
    ]);
    expect(verdict).toMatchObject({ starter: { passed: 1, failed: 1 }, pitfalls: { caught: 1, total: 5 } });
  });

  test("a starter's syntax error, even beside the marker, and a failing solution", async () => {
    const verdict = await refuse({
      [STARTER]: `export function add( { throw new Error("${MARKER}"); }\n`,
      "solution/src/index.ts": SOLUTION.replace("a * 2", "a * 3"),
    });
    expect(verdict.problems).toEqual([
      matching(/^starter: the tests could not be loaded or set up: .*index\.ts/s),
      matching(/^solution: test "double" fails: expected 12 to be 8/),
      DRIFT,
    ]);
    expect(verdict).toMatchObject({ solution: { passed: 1, failed: 1 }, covers: { en: ["add"], zh: ["加法"] } });
  });

  test("a starter's bad import, and a missing, extra, repeated or skipped test", async () => {
    const verdict = await refuse({
      ...manifestWith({ tests: [...MANIFEST.tests, testEntry("unwritten")] }),
      [STARTER]: 'export * from "./nowhere.ts";\n',
      "tests/lab.test.ts": suite(
        ADD_TEST,
        ADD_TEST,
        DOUBLE_TEST.replace("test(", "test.skip("),
        ADD_TEST.replace("add:", "surplus:"),
      ),
    });
    expect(verdict.problems).toEqual([
      matching(/^starter: the tests could not be loaded or set up: .*nowhere\.ts/),
      'solution: test "unwritten" is in lab.json but missing from the run',
      'solution: extra test "surplus" is not in lab.json',
      'solution: test "add" ran more than once',
      'solution: test "double" was skipped',
      DRIFT,
    ]);
    expect(verdict).toMatchObject({ solution: { passed: 3, failed: 0, skipped: 1 }, observedTests: 4 });
  });

  test("a suite with no tests", async () => {
    const empty = await refuse({ "tests/lab.test.ts": suite() });
    expect(empty.problems).toEqual(["starter: no tests ran", "solution: no tests ran"]);
    expect(empty).toMatchObject({ observedTests: 0, pitfalls: { caught: 0 } });
  });

  test("endless output and an unhandled rejection, each with its owner", async () => {
    const verdict = await refuse({
      [STARTER]: starterWithChild('for (;;) try { writeSync(1, "x".repeat(4096)); } catch {}'),
      "pitfalls/subtracts.diff": pitfallDiff('Promise.reject(new Error("forgotten")); return a - b;'),
    });
    expect(verdict.problems).toEqual([
      matching(/^starter: too much output/),
      "pitfall subtracts: unhandled error or rejection: forgotten",
      DRIFT,
    ]);
    expect(verdict).toMatchObject({ solution: { passed: 2 }, pitfalls: { caught: 0 } });
    await expectChildrenEnded(verdict.dir);
  });

  test("an endless loop, and ends all its processes", async () => {
    // On a busy machine the deadline can come before the loop begins, which would prove nothing.
    for (let timeoutMs = 1500; ; timeoutMs *= 2) {
      const verdict = await refuse({ ...manifestWith({ timeoutMs }), [STARTER]: starterWithChild("for (;;);") });
      expect(verdict.problems[0]).toMatch(/^starter: timed out: .*endless loop/);
      if (existsSync(join(verdict.dir, "ports"))) return expectChildrenEnded(verdict.dir);
    }
  });
});
