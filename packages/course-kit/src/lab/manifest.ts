// The format of lab.json.
import { z } from "zod";

export type Language = "en" | "zh";
export type Localized<T = string> = Record<Language, T>;

/** A test file of a lab: `tests/<suite>.test.ts`. Only marking and the gate run the hidden one. */
export type Suite = "lab" | "homework" | "hidden";

export interface ManifestTest {
  /** The test's title up to its first colon. */
  id: string;
  topic: Localized;
  /** The function with a gap that this test is about, if the test reaches it only through other code. */
  exercise?: string;
  /** From a nudge to nearly the answer. A hidden test may have none. */
  hints: Localized[];
}

export interface Pitfall {
  /** Names `pitfalls/<id>.diff`. */
  id: string;
  title: Localized;
  /** Exactly the tests that this wrong version fails. */
  fails: string[];
  /** Text in one of its failures, which tells apart pitfalls that fail the same tests. */
  symptom?: string;
  /** Of its failure case, in both lessons. */
  anchor: string;
}

export interface RubricRow {
  dimension: Localized;
  pass: Localized;
  commonLoss: Localized;
}

export interface Manifest {
  version: 1;
  title: Localized;
  /** What the starter's gaps throw. */
  marker: string;
  /** For one run of the tests. */
  timeoutMs: number;
  tests: ManifestTest[];
  homework: ManifestTest[];
  /** Empty for a lab that has none. */
  hidden: ManifestTest[];
  pitfalls: Pitfall[];
  rubric: RubricRow[];
}

/** How every lab's marker starts. */
export const GAP_MARKER = "EXERCISE_NOT_IMPLEMENTED";

const text = z.string().trim().min(1);
const localized = z.strictObject({ en: text, zh: text });
const id = z.string().regex(/^[a-z0-9]+(-[a-z0-9]+)*$/, "expected lower-case words joined by hyphens");

function listWithIds<T extends { id: string }>(item: z.ZodType<T>) {
  return z.array(item).superRefine((items, context) => {
    for (const [index, { id }] of items.entries()) {
      if (items.findIndex((other) => other.id === id) === index) continue;
      context.addIssue({ code: "custom", path: [index, "id"], message: `two entries have the id "${id}"` });
    }
  });
}

const hints = z.array(localized).min(1, "every test needs at least one hint");
const tests = listWithIds(z.strictObject({ id, topic: localized, exercise: text.optional(), hints }));
// No student can ask for a hint on a hidden test, so it needs none.
const hiddenTests = listWithIds(z.strictObject({ id, topic: localized, hints: z.array(localized).default([]) }));

export const manifestSchema: z.ZodType<Manifest> = z
  .strictObject({
    version: z.literal(1, "expected 1, the only version that this course kit reads"),
    title: localized,
    marker: text.startsWith(GAP_MARKER),
    timeoutMs: z.int().min(1000).max(600_000).default(30_000),
    tests: tests.min(1),
    homework: tests.min(1),
    hidden: hiddenTests.default([]),
    pitfalls: listWithIds(
      z.strictObject({ id, title: localized, fails: z.array(id).min(1), symptom: text.optional(), anchor: id }),
    ).min(1),
    rubric: z.array(z.strictObject({ dimension: localized, pass: localized, commonLoss: localized })).min(1),
  })
  .superRefine((manifest, context) => {
    // Marking lists both in one row.
    for (const [index, { id }] of manifest.hidden.entries()) {
      if (!manifest.tests.some((test) => test.id === id)) continue;
      context.addIssue({ code: "custom", path: ["hidden", index, "id"], message: `"${id}" is also in tests` });
    }
    for (const [index, pitfall] of manifest.pitfalls.entries()) {
      for (const name of pitfall.fails.filter((name) => !manifest.tests.some((test) => test.id === name))) {
        context.addIssue({ code: "custom", path: ["pitfalls", index, "fails"], message: `no test is named "${name}"` });
      }
    }
  });
