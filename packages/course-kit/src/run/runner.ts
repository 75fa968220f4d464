// Runs a lab's tests against versions of its code. The gate, `lab check` and marking all come through here.
import type { Lab } from "../lab/lab.ts";
import type { RunResult } from "./report.ts";
import { type RunOptions, TestProcess, type Variant } from "./test-process.ts";

export type { RunOptions, Variant };

/**
 * Runs one suite against one source. Whatever the code does, the result says so and its processes are ended.
 * @example const { tests, faults } = await runTests(lab, { source: sourceDir(lab, "solution"), suite: "lab" });
 */
export async function runTests(lab: Lab, variant: Variant, options: RunOptions = {}): Promise<RunResult> {
  const [result] = await new TestProcess(lab, options).run([variant]);
  return result as RunResult;
}

/** Runs several variants for the price of one vitest start-up. Results are in the order given. */
export async function runVariants(lab: Lab, variants: Variant[], options: RunOptions = {}): Promise<RunResult[]> {
  const shared = new TestProcess(lab, options);
  const together = await shared.run(variants);
  // An unhandled error, a crash or a flood is the whole process's, so find its owner by running apart.
  const hasOwners = together.every(({ faults }) => faults.every(({ kind }) => kind === "load" || kind === "tampered"));
  const loops = together[0]?.faults.some(({ kind }) => kind === "timeout" || kind === "overflow");
  const allFail = options.failTogether && (shared.stage === "loading" || (shared.stage === "first" && loops));
  if (hasOwners || allFail || variants.length === 1) return together;
  // Variants that share a worker run in turn, so a loop in the first is its own.
  if (options.shareWorker && loops && shared.stage !== "later") {
    return [...together.slice(0, 1), ...(await runVariants(lab, variants.slice(1), options))];
  }
  const apart: RunResult[] = [];
  for (const variant of variants) apart.push(await runTests(lab, variant, options));
  return apart;
}
