// Measures the tests, and tries a mutant against one of them.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE } from "./bundle.ts";
import type { Worker } from "./sandbox.ts";

export interface Test {
  /** The file and the name. */
  id: string;
  file: string;
  name: string;
  text: string;
  ms: number;
  hits: number;
  reached: Set<string>;
}

export interface Baseline {
  tests: Test[];
  /** The mutants in code that runs on import. */
  onImport: Set<string>;
  /** How many tests were too slow to measure. */
  slow: number;
}

const LOAD_MS = 120_000;
const SLOW_MS = 4_000;

/** What `measureFile` found, as it is stored. */
interface Measured {
  tests: (Omit<Test, "reached"> & { reached: string[] })[];
  onImport: string[];
  slow: number;
}

/** Runs each test with no mutant, to learn its time and which mutants it reaches. */
async function measureFile(worker: Worker, file: string): Promise<Measured> {
  const loaded = await worker.run({ file, measure: true }, LOAD_MS);
  if (!loaded.measured) throw new Error(`${file} does not load: ${loaded.reason}`);
  const tests: Measured["tests"] = [];
  for (const { name, text } of loaded.measured.tests) {
    const id = `${file} > ${name}`;
    const { outcome, reason, measured } = await worker.run({ file, test: name, measure: true }, SLOW_MS);
    if (outcome === "failed") throw new Error(`${id} fails with no mutant: ${reason}`);
    if (measured) tests.push({ id, file, name, text, ms: measured.ms, hits: measured.hits, reached: measured.reached });
  }
  return { tests, onImport: loaded.measured.reached, slow: loaded.measured.tests.length - tests.length };
}

/** A file's measurements are kept in `folder` for as long as it and the mutated `source` stay the same. */
export async function measure(worker: Worker, files: string[], source: string, folder: string): Promise<Baseline> {
  const all: Measured[] = [];
  for (const file of files) {
    const key = createHash("sha256")
      .update(source)
      .update(readFileSync(join(PACKAGE, file)))
      .digest("hex");
    const path = join(folder, `${file.replaceAll("/", "-")}.json`);
    let stored = existsSync(path) && JSON.parse(readFileSync(path, "utf8"));
    if (stored.key !== key) {
      stored = { key, ...(await measureFile(worker, file)) };
      writeFileSync(path, JSON.stringify(stored));
    }
    all.push(stored);
  }
  return {
    tests: all.flatMap(({ tests }) => tests.map((test) => ({ ...test, reached: new Set(test.reached) }))),
    onImport: new Set(all.flatMap(({ onImport }) => onImport)),
    slow: all.reduce((sum, { slow }) => sum + slow, 0),
  };
}

/** A failure counts only if the test then passes, and in good time, with the mutant off. */
export async function attempt(worker: Worker, mutant: string, test: Test): Promise<"killed" | "timeout" | undefined> {
  const request = { file: test.file, test: test.name, maxHits: 1_000_000 + 20 * test.hits };
  const timeoutMs = SLOW_MS + 10 * test.ms;
  for (let tries = 0; tries < 2; tries++) {
    const { outcome } = await worker.run({ ...request, mutant }, timeoutMs);
    if (outcome === "passed") return undefined;
    const control = await worker.run(request, timeoutMs / 2);
    if (control.outcome === "passed") return outcome === "failed" ? "killed" : "timeout";
    // Something was left behind in the process, or the machine is busy.
    worker.stop();
  }
  return undefined;
}
