// The result of a test run, read from the signed report of its process.
import { createHmac } from "node:crypto";
import { lstatSync, readFileSync } from "node:fs";
import { z } from "zod";

export interface Failure {
  message: string;
  stack?: string;
  /** Expected against received, for a failed assertion. */
  diff?: string;
  /** The stack as places in the TypeScript source, innermost first. */
  frames: { file: string; line: number; column: number }[];
}

export interface TestResult {
  /** The title up to its first colon. */
  id: string;
  title: string;
  outcome: "passed" | "failed" | "skipped";
  failures: Failure[];
  /** For a test that failed: how many of its assertions held first. */
  checksPassed?: number;
}

/** What went wrong outside any test. A run with a fault is never a pass. */
export interface Fault extends Failure {
  kind: "load" | "unhandled" | "timeout" | "overflow" | "crash" | "tampered";
}

export interface RunResult {
  tests: TestResult[];
  faults: Fault[];
  /** What the code printed. Empty when several variants shared one process. */
  output: string;
  /** The folder that the code ran from, which its frames name. A copy is gone by now. */
  ranFrom: string;
}

/** What vitest/main.mjs writes. */
export interface Report {
  files: { variant: number; tests: TestResult[]; errors: Failure[]; tampered: boolean }[];
  unhandled: Failure[];
}

const failures = z.array(
  z.object({
    message: z.string(),
    stack: z.string().optional(),
    diff: z.string().optional(),
    frames: z.array(z.object({ file: z.string(), line: z.number(), column: z.number() })),
  }),
);

// The code under test can change this count, so a bad one is dropped and decides nothing.
const checksPassed = z.int().min(0).optional().catch(undefined);

const test = z.object({ title: z.string(), state: z.string(), failures, checksPassed }).transform(
  ({ title, state, ...rest }): TestResult => ({
    id: title.replace(/:.*/s, ""),
    title,
    outcome: state === "passed" || state === "failed" ? state : "skipped",
    ...rest,
  }),
);

const reportSchema: z.ZodType<Report> = z.object({
  files: z.array(z.object({ variant: z.number(), tests: z.array(test), errors: failures, tampered: z.boolean() })),
  unhandled: failures,
});

const MAX_REPORT_BYTES = 16 * 1024 * 1024;

/** The report in `file`, unless it is missing or was written by anyone who does not hold `key`. */
export function readReport(file: string, key: string): Report | undefined {
  const [report, mac] = [file, `${file}.mac`].map((path) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MAX_REPORT_BYTES ? readFileSync(path) : undefined;
  });
  if (!report || !mac?.equals(createHmac("sha256", key).update(report).digest())) return undefined;
  return reportSchema.safeParse(JSON.parse(String(report))).data;
}

const TAMPERED: Fault = { kind: "tampered", message: "a test is reported as passed, but did not pass", frames: [] };

/** The part of a report that concerns one variant. */
export function resultOf(report: Report, variant: number): Pick<RunResult, "tests" | "faults"> {
  const file = report.files.find((each) => each.variant === variant);
  if (file?.tampered) return { tests: [], faults: [TAMPERED] };
  return {
    tests: file?.tests ?? [],
    faults: [
      ...(file?.errors ?? []).map((failure): Fault => ({ ...failure, kind: "load" })),
      ...report.unhandled.map((failure): Fault => ({ ...failure, kind: "unhandled" })),
    ],
  };
}

/** Whether one of a test's failures quotes `text`. */
export function failsWith(test: TestResult, text: string): boolean {
  return test.failures.some(({ message, diff }) => message.includes(text) || diff?.includes(text));
}
