// Stands in for vitest's `test` and `describe`, so that one test can be called as a plain function.
import { createHash } from "node:crypto";

import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { chai, expect } from "vitest";

type Body = (...args: unknown[]) => unknown;
type Declare = (title: string, body: Body, row?: unknown[]) => void;
type Suite = { title: string; before: Body[]; after: Body[] };

/** `text` is the start of its row and of its code. */
type Collected = { text: string; run(): Promise<void> };

export interface Collector {
  /** What a test file gets for `import … from "vitest"`. */
  vitest: object;
  /** Gives the tests that `load` declares, by name. */
  collect(file: string, load: () => void): Map<string, Collected>;
}

export function createCollector(): Collector {
  let tests = new Map<string, Collected>();
  let suites: Suite[] = [];
  let cleanups: Body[] = [];

  const describe: Declare = (title, body, row = []) => {
    const outer = suites;
    suites = [...outer, { title: nameOf(title, row), before: [], after: [] }];
    body(...row);
    suites = outer;
  };
  const test: Declare = (title, body, row) => {
    const around = suites;
    let name = [...around.slice(1).map((suite) => suite.title), nameOf(title, row ?? [])].join(" > ");
    while (tests.has(name)) name += "'";
    // A test runs alone, so the hooks for all tests and for each test are the same.
    const run = async () => {
      const own = around.flatMap((suite) => suite.after);
      cleanups = own;
      runningFile = around[0]?.title as string;
      try {
        for (const hook of around.flatMap((suite) => suite.before)) await hook(CONTEXT);
        await body(...(row ?? [CONTEXT]));
      } catch (error) {
        if (error !== SKIPPED) throw error;
      } finally {
        for (const cleanup of own.reverse()) await cleanup();
      }
    };
    tests.set(name, { text: textOf(row ?? []).slice(0, 2_000) + String(body).slice(0, 4_000), run });
  };
  const before = (hook: Body) => suites.at(-1)?.before.push(hook);
  const after = (hook: Body) => suites.at(-1)?.after.push(hook);

  return {
    vitest: {
      expect,
      vi: { stubEnv, unstubAllEnvs },
      TestRunner: { getCurrentTest: () => ({ context: CONTEXT }) },
      test: withModifiers(test),
      describe: withModifiers(describe),
      beforeAll: before,
      beforeEach: before,
      afterAll: after,
      afterEach: after,
      onTestFinished: (cleanup: Body) => cleanups.push(cleanup),
    },
    collect(file, load) {
      tests = new Map();
      describe(file, load);
      return tests;
    },
  };
}

// Vitest's own forms of these helpers need its runner.
let runningFile = "";
chai.Assertion.addMethod("toMatchFileSnapshot", function (this: object, path: string) {
  expect(chai.util.flag(this, "object")).toBe(readFileSync(resolve(dirname(runningFile), path), "utf8"));
});

const realEnv = new Map<string, string | undefined>();

function stubEnv(name: string, value: string | undefined): void {
  if (!realEnv.has(name)) realEnv.set(name, process.env[name]);
  if (value === undefined) delete process.env[name];
  else process.env[name] = value;
}

function unstubAllEnvs(): void {
  for (const [name, value] of realEnv) stubEnv(name, value);
}

const SKIPPED = Symbol("skipped");
const CONTEXT = {
  skip(condition: unknown = true) {
    if (condition) throw SKIPPED;
  },
};

function withModifiers(declare: Declare): object {
  const onlyIf = (condition: unknown) => withModifiers(condition ? declare : () => {});
  return Object.assign((title: string, body: Body) => declare(title, body), {
    each: (rows: unknown[]) => (title: string, body: Body) => {
      for (const row of rows) declare(title, body, rows.every(Array.isArray) ? (row as unknown[]) : [row]);
    },
    runIf: onlyIf,
    skipIf: (condition: unknown) => onlyIf(!condition),
  });
}

/** A row is named by its content, so that the name outlives a change to the rows above it. */
function nameOf(title: string, row: unknown[]): string {
  if (row.length === 0) return title;
  return `${title} #${createHash("sha256").update(textOf(row)).digest("hex").slice(0, 6)}`;
}

function textOf(row: unknown[]): string {
  return JSON.stringify(row, (_, value) =>
    value instanceof RegExp || typeof value === "bigint" ? String(value) : value,
  );
}
