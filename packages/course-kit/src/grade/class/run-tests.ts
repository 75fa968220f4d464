// Runs the tests on each piece of a class's code that has no result yet for today's tests.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { contentHash } from "../../lab/edition.ts";
import { listFiles } from "../../lab/files.ts";
import type { Lab } from "../../lab/lab.ts";
import type { Starter } from "../input/starters.ts";
import { mark } from "../mark.ts";
import type { ClassMarking } from "../mark-class.ts";
import type { Mark, Part } from "../results.ts";
import type { ClassFolder } from "./folder.ts";
import type { StoredMark } from "./records.ts";
import { shortHash } from "./shelf.ts";

/** The code of one lab that is to be run. */
export interface Run {
  starter: Starter;
  parts: Part[];
  /** The keys of the students who handed in each piece of code, by its hash. */
  owners: Map<string, string[]>;
}

/** Tells whether a piece of code needs a run. A timeout may have been the machine's fault, so it is always tried again. */
export function outdatedCode(folder: ClassFolder, lab: Lab, parts: Part[]): (code: string) => boolean {
  const [results, tests] = [folder.resultsByCode(lab.name), hashOfTests(lab)];
  return (code) => {
    const result = results.get(code);
    const marks = parts.map((part) => result?.marks.find((each) => each.part === part));
    return result?.tests !== tests || marks.some((each) => !each || isInDoubt(each));
  };
}

/** Each result is saved as it comes, so a run that is stopped goes on from there. */
export async function runTests(
  folder: ClassFolder,
  { starter, parts, owners }: Run,
  marking: Omit<ClassMarking, "parts">,
  onRun: (students: string[], marks: Mark[]) => void,
): Promise<void> {
  const [limit, tests] = [pLimit(marking.jobs), hashOfTests(starter.lab)];
  const run = async (code: string, students: string[]) => {
    const marks = await mark(starter, { code: folder.readFiles(code), source: "" }, { ...marking, parts });
    const stored = marks.map((each) => ({
      ...each,
      tests: each.tests.map(({ id, hidden, passed, problem }) => ({ id, hidden, passed, problem })),
      pitfalls: each.pitfalls.map(({ id }) => id),
    }));
    folder.saveResult(starter.lab.name, code, { tests, marks: stored });
    onRun(students, marks);
  };
  await Promise.all([...owners].map(([code, students]) => limit(run, code, students)));
}

/** A stored result, with the manifest's present wording of each test and pitfall. */
export function withWording({ manifest }: Lab, stored: StoredMark): Mark {
  const known = stored.part === "lab" ? [...manifest.tests, ...manifest.hidden] : manifest.homework;
  const tests = stored.tests.map((test) => {
    const { topic = { en: test.id, zh: test.id }, hints = [] } = known.find(({ id }) => id === test.id) ?? {};
    return { ...test, topic, hints };
  });
  return { ...stored, tests, pitfalls: manifest.pitfalls.filter(({ id }) => stored.pitfalls.includes(id)) };
}

/** Stored code has been read already, so `unreadable` means that the run itself could not start. */
function isInDoubt({ status, tests }: StoredMark): boolean {
  const ranOutOfTime = tests.some(({ problem }) => /^(Stopped after|Test timed out)/.test(problem?.message.en ?? ""));
  return status === "timeout" || status === "unreadable" || ranOutOfTime;
}

/** Of all that decides a result. Rewording a hint or a lesson changes nothing. */
function hashOfTests({ dir, courseDir, manifest }: Lab): string {
  const files = [join(dir, "tests"), join(courseDir, "test-support")].flatMap((folder) =>
    listFiles(folder).map((path) => [path, contentHash(readFileSync(join(folder, path)))]),
  );
  const ids = [manifest.tests, manifest.hidden, manifest.homework].map((tests) => tests.map(({ id }) => id));
  const pitfalls = manifest.pitfalls.map(({ id, fails, symptom }) => [id, fails, symptom]);
  return shortHash(JSON.stringify([files, ids, pitfalls]));
}
