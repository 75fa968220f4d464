// Measures the tests, and tries a mutant against one of them.
import type { Worker } from "./sandbox.ts";

export interface Test {
  /** The file and the name. */
  id: string;
  file: string;
  name: string;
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

/** Runs each test with no mutant, to learn its time and which mutants it reaches. */
export async function measure(worker: Worker, files: string[]): Promise<Baseline> {
  const baseline: Baseline = { tests: [], onImport: new Set(), slow: 0 };
  for (const file of files) {
    const loaded = await worker.run({ file, measure: true }, LOAD_MS);
    if (!loaded.measured) throw new Error(`${file} does not load: ${loaded.reason}`);
    for (const id of loaded.measured.reached) baseline.onImport.add(id);
    for (const name of loaded.measured.tests) {
      const id = `${file} > ${name}`;
      const { outcome, reason, measured } = await worker.run({ file, test: name, measure: true }, SLOW_MS);
      if (outcome === "failed") throw new Error(`${id} fails with no mutant: ${reason}`);
      if (!measured) baseline.slow++;
      else
        baseline.tests.push({
          id,
          file,
          name,
          ms: measured.ms,
          hits: measured.hits,
          reached: new Set(measured.reached),
        });
    }
  }
  return baseline;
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
