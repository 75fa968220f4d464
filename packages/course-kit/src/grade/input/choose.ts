// Picks a student's work on one lab from all that the search found, or says why there is none to run.
import { isAnswered } from "../../lab/answers.ts";
import type { SourceFiles } from "../../lab/files.ts";
import type { Localized } from "../../lab/manifest.ts";
import { fingerprint } from "../../lab/student-code.ts";
import type { Status } from "../../run/assess.ts";
import type { Candidate } from "./read-code.ts";
import { type Findings, latestOf } from "./search.ts";
import { labInPath, type Starter } from "./starters.ts";

export type Chosen =
  | {
      /** The student's files, with the starter's in place of any that were left out. */
      code: SourceFiles;
      source: string;
    }
  | { status: Status; reason: Localized };

/** If `isOnlyLab`, code that names no lab is taken to be for this one. */
export function chooseCode(findings: Findings, starter: Starter, isOnlyLab: boolean): Chosen {
  const named = findings.candidates.filter((candidate) => candidate.starter === starter);
  const unnamed = findings.candidates.filter((candidate) => isOnlyLab && !candidate.starter);
  const begun = (named.length > 0 ? named : unnamed).filter(({ untouched }) => !untouched);
  // The course's own solution, left beside an untouched starter, is not the student's work.
  const own = begun.filter((candidate) => rankOf(candidate) > 0 || begun.length === (named.length || unnamed.length));
  const latest = latestOf(own);
  const top = Math.max(...latest.map(rankOf));
  const complete = ({ code }: Candidate): SourceFiles => new Map([...starter.files, ...code]);
  const best = latest.filter((candidate) => rankOf(candidate) === top);
  const versions = [...new Map(best.map((each) => [each.error ?? fingerprint(complete(each)), each])).values()];

  const [only, second] = versions;
  if (second) {
    const some = versions.slice(0, 3).map(pathOf).join(", ");
    return unreadable({
      en: `There are ${versions.length} different versions of this lab (${some}). Keep one.`,
      zh: `这个实验有 ${versions.length} 个不同的版本（${some}）。请只保留一个。`,
    });
  }
  if (only) return only.error ? unreadable(only.error) : { code: complete(only), source: pathOf(only) };
  if (findings.unopened[0]) return unreadable(findings.unopened[0]);
  if (named.length > 0) return { status: "not-started", reason: NOT_STARTED };
  return { status: "missing", reason: whyMissing(findings) };
}

export const NOT_STARTED: Localized = { en: "The starter is unchanged.", zh: "起始代码没有改动。" };

/** The written answers that lie in this lab's folder, or beside its code, or alone in a submission of one lab. */
export function chooseAnswers({ answers, candidates }: Findings, starter: Starter, isOnlyLab: boolean): string[] {
  const all = candidates.flatMap((candidate) => candidate.starter ?? []);
  const isFor = (route: string[]) => {
    const named = labInPath(route, [starter, ...all]);
    const below = candidates.filter((candidate) => route.every((name, index) => candidate.route[index] === name));
    if (named || below.length === 0)
      return named ? named === starter : isOnlyLab && all.every((each) => each === starter);
    return below.some((candidate) => (candidate.starter ? candidate.starter === starter : isOnlyLab));
  };
  const written = answers.filter(({ route, text }) => isFor(route) && isAnswered(text, starter.questions));
  return [...new Set(latestOf(written).map(({ text }) => text))];
}

/** Students work in `starter/src`, so anything else beside it is a copy. */
function rankOf({ route }: Candidate): number {
  if (route.some((name) => /^(homework-)?solution$/.test(name))) return 0;
  return route.slice(-2).join("/") === "starter/src" ? 2 : 1;
}

function whyMissing({ candidates, otherFiles }: Findings): Localized {
  if (candidates.some(({ starter }) => !starter)) {
    return {
      en: "No code names this lab. If some is meant for it, use --lesson.",
      zh: "看不出哪份代码属于这个实验。可以用 --lesson 指定。",
    };
  }
  const labs = [...new Set(candidates.flatMap(({ starter }) => starter?.lab.name ?? []))];
  const found = (labs.length > 0 ? labs : otherFiles).slice(0, 3).join(", ");
  return {
    en: `No code for this lab was found${found && `, only ${found}`}.`,
    zh: `没有找到这个实验的代码${found && `，只有 ${found}`}。`,
  };
}

const pathOf = ({ route }: Candidate) => route.join("/") || ".";
const unreadable = (reason: Localized): Chosen => ({ status: "unreadable", reason });
