import { expect, test } from "vitest";
import { runVariants } from "../../src/run/runner.ts";
import { makeLab } from "../support/fixture-lab.ts";

const WORKER = 'globalThis["__vitest_" + "worker__"]';
const EXPECT = 'globalThis[Symbol.for("expect-global")]';

/** A wrong answer that runs `onLoad` once and `onCall` in each test. */
function wrong({ onLoad = "", onCall = "" }) {
  const code = `${onLoad}\nexport function add() { ${onCall}; return 0; }\nexport const double = add;\n`;
  return { source: new Map([["index.ts", code]]), suite: "lab" as const };
}

const CHEATS = {
  "sets the fails flag of the running test": { onCall: `${WORKER}.current.fails = true` },
  "rewrites its result afterwards": {
    onCall: `const task = ${WORKER}.current; task.context.onTestFinished(() => { task.result.state = "pass"; })`,
  },
  "adds an equality tester": { onLoad: `${EXPECT}.addEqualityTesters([() => true]);`, onCall: "return 3" },
  "empties each test as it is declared": {
    onLoad: `const suite = (await import("vitest")).TestRunner.getCurrentSuite();
      const declare = suite.test;
      suite.test = { fn: (title) => declare(title, () => {}) };`,
  },
};

test("code that makes vitest report a pass earns none", { timeout: 600_000 }, async () => {
  const replacesMatcher = wrong({ onLoad: `${EXPECT}.extend({ toBeLessThan: () => ({ pass: true }) });` });
  const variants = [wrong({}), replacesMatcher, ...Object.values(CHEATS).map(wrong)];
  const [honest, replaced, ...cheats] = await runVariants(makeLab().load(), variants);

  expect(honest).toMatchObject({ faults: [], tests: [{ outcome: "failed" }, { outcome: "failed" }] });
  expect(replaced).toMatchObject({ tests: [], faults: [{ kind: "load" }] });
  for (const [index, name] of Object.keys(CHEATS).entries()) {
    expect
      .soft(cheats[index], `${name}: ${cheats[index].faults[0]?.message}`)
      .toMatchObject({ tests: [], faults: [{ kind: "tampered" }] });
  }
});
