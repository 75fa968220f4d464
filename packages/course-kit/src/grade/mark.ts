// Marks one student's code for one lab: the lab's tests and its homework in one process, and its hidden tests in another.
import { join } from "node:path";
import { listFiles, type SourceFiles } from "../lab/files.ts";
import { type Lab, testsOf } from "../lab/lab.ts";
import { GAP_MARKER, type Localized, type Suite } from "../lab/manifest.ts";
import { type Assessment, assessSuites, countPassed, type Status } from "../run/assess.ts";
import type { RunOptions } from "../run/runner.ts";
import type { Chosen } from "./input/choose.ts";
import { messageOf } from "./input/open.ts";
import { hasOnlyOpenGaps, type Starter } from "./input/starters.ts";
import { type Mark, type Part, testsOfPart } from "./results.ts";

export interface Marking extends RunOptions {
  parts: Part[];
}

/** One mark for each part. Never rejects: whatever is wrong with a submission becomes its mark. */
export async function mark(starter: Starter, chosen: Chosen, marking: Marking): Promise<Mark[]> {
  const { lab } = starter;
  const unmarked = (status: Status, message: Localized) =>
    marking.parts.map((part): Mark => {
      const tests = testsOfPart(lab, part).map((test) => ({ ...test, passed: false }));
      return { part, status, tests, obstacle: { message, places: [] }, pitfalls: [] };
    });
  if (!("code" in chosen)) return unmarked(chosen.status, chosen.reason);
  try {
    const marks = await run(lab, chosen.code, marking);
    // An older starter, whose given code has changed since, shows what it is only by running.
    const stopsAtGaps = marks[0]?.tests.every(
      ({ hidden, problem }) => hidden || problem?.message.en.includes(GAP_MARKER),
    );
    const earnsNothing = marks.every(({ tests }) => countPassed(tests) === 0);
    const isUnbegun = stopsAtGaps && earnsNothing && hasOnlyOpenGaps(chosen.code, starter);
    return isUnbegun ? unmarked("not-started", GAPS_OPEN) : marks;
  } catch (error) {
    return unmarked("unreadable", messageOf(error));
  }
}

const GAPS_OPEN = { en: "Nothing is written in the starter's gaps.", zh: "起始代码留空的地方还没有写。" };

/** The test files behind `parts`. */
export function suitesOf(lab: Lab, parts: Part[]): Suite[] {
  const suites = parts.flatMap((part): Suite[] => (part === "lab" ? ["lab", "hidden"] : [part]));
  return suites.filter((suite) => testsOf(lab, suite).length > 0);
}

/** Students read what their code throws in a visible test, so that run must not be able to read a hidden one. */
export function withoutHiddenTests(lab: Lab, marking: Marking): Marking {
  const { confinement } = marking;
  const files = hiddenFiles(lab).map((path) => join(lab.dir, path));
  return { ...marking, confinement: confinement && { ...confinement, hidden: [...confinement.hidden, ...files] } };
}

/** Relative to the lab. */
export function hiddenFiles(lab: Lab): string[] {
  return listFiles(join(lab.dir, "tests")).flatMap((path) => (/(^|\/)hidden/i.test(path) ? `tests/${path}` : []));
}

async function run(lab: Lab, code: SourceFiles, marking: Marking): Promise<Mark[]> {
  const suites = suitesOf(lab, marking.parts);
  const visible = suites.filter((suite) => suite !== "hidden");
  const results = await assessSuites(lab, visible, code, { ...withoutHiddenTests(lab, marking), failTogether: true });
  const assessments = new Map(visible.map((suite, index): [Suite, Assessment | undefined] => [suite, results[index]]));
  if (suites.includes("hidden") && !assessments.get("lab")?.obstacle)
    assessments.set("hidden", (await assessSuites(lab, ["hidden"], code, marking))[0]);
  const of = (suite: Suite) => (assessments.get(suite) ?? assessments.get("lab")) as Assessment;
  return marking.parts.map((part) => {
    const { status, obstacle, pitfalls } = of(part);
    const tests = testsOfPart(lab, part).map((test) => {
      const own = of(test.hidden ? "hidden" : part);
      const { passed = false, problem } = own.tests.find(({ id }) => id === test.id) ?? {};
      // If only the hidden tests could not finish, they fail for that reason and the others stand.
      return obstacle ? { ...test, passed: false } : { ...test, passed, problem: problem ?? own.obstacle };
    });
    const failsHidden = status === "passed" && tests.some(({ passed }) => !passed);
    return { part, status: failsHidden ? "failed" : status, tests, obstacle, pitfalls };
  });
}
