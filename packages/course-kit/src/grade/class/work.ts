// Turns what the search found into a stored version of a student's work, and decides what a new version replaces.
import { answersIn } from "../../lab/answers.ts";
import { MY_AGENT } from "../../lab/capstone.ts";
import type { SourceFiles } from "../../lab/files.ts";
import { fingerprint } from "../../lab/student-code.ts";
import { type Chosen, chooseAnswers, chooseCode, NOT_STARTED } from "../input/choose.ts";
import { accountOf } from "../input/identify.ts";
import { type Findings, latestOf } from "../input/search.ts";
import { A_COPY, isSolution, type Searched } from "../mark-class.ts";
import { type Assignment, itemsOf } from "./assignment.ts";
import { type ClassFolder, hashOfFiles } from "./folder.ts";
import type { Version, WorkRecord } from "./records.ts";

export const ANSWERS_FILE = "ANSWERS.md";

/** A version, and the files that its hashes name. */
export interface Arrival {
  version: Version;
  files: SourceFiles[];
}

export function arrivalOf({ submission, findings }: Searched, assignment: Assignment, isOnlyLab: boolean): Arrival {
  const { starter } = assignment;
  const chosen = chooseWork(findings, assignment, isOnlyLab);
  const written = starter ? chooseAnswers(findings, starter, isOnlyLab).join("\n\n") : "";
  const answersFile = written ? new Map([[ANSWERS_FILE, written]]) : undefined;
  const code = "code" in chosen ? chosen.code : undefined;
  const [last] = latestOf(submission.nodes);
  const leftOut = starter ? "" : latestOf(findings.capstones)[0]?.leftOut.join(", ");
  const version: Version = {
    ...("code" in chosen ? { code: hashOfFiles(chosen.code), source: chosen.source } : { problem: chosen }),
    answersFile: answersFile && hashOfFiles(answersFile),
    answers: starter ? answersIn(written, starter.questions) : {},
    notes: [
      ...submission.notes,
      ...(code && starter && isSolution(code, starter) ? [A_COPY] : []),
      ...(code ? findings.unopened.slice(0, 2) : []),
      ...(leftOut ? [{ en: `Not text, so not shown: ${leftOut}`, zh: `不是文本，未显示：${leftOut}` }] : []),
    ],
    late: Boolean(submission.late),
    at: last?.at,
    team: submission.team,
    account: accountOf(submission),
    attachment: submission.system === "canvas" ? last?.order : undefined,
  };
  return { version, files: [code, answersFile].filter((files) => files !== undefined) };
}

export function chooseWork(findings: Findings, { starter, files: given }: Assignment, isOnlyLab: boolean): Chosen {
  if (starter) return chooseCode(findings, starter, isOnlyLab);
  // Students change their agent all term, so in a whole checkout only the report shows that the capstone was begun.
  const begun = findings.capstones.filter(({ files, isInCheckout }) =>
    [...files].some(([path, text]) => given.get(path) !== text && !(isInCheckout && path.startsWith(`${MY_AGENT}/`))),
  );
  const [work, ...others] = latestOf(begun);
  if (work && others.every(({ files }) => fingerprint(files) === fingerprint(work.files)))
    return { code: work.files, source: work.route.join("/") };
  if (work) return { status: "unreadable", reason: TWO_CAPSTONES };
  if (findings.unopened[0]) return { status: "unreadable", reason: findings.unopened[0] };
  return findings.capstones.length > 0
    ? { status: "not-started", reason: NOT_STARTED }
    : { status: "missing", reason: { en: "No capstone folder was found.", zh: "没有找到 capstone 文件夹。" } };
}

const TWO_CAPSTONES = {
  en: "There are different versions of the capstone. Keep one.",
  zh: "结课项目有几个不同的版本。请只保留一个。",
};

export interface Update {
  /** `older`: the class has a later version than this one, and keeps it. `unreadable`: it keeps the earlier code. */
  outcome: "new" | "same" | "replaced" | "older" | "unreadable";
  work: WorkRecord;
}

/** What a later upload leaves out is kept from the earlier one, so that handing in one file loses nothing. */
export function updateWork(stored: WorkRecord | undefined, incoming: Version, force = false): Update {
  if (!stored) return { outcome: "new", work: { ...incoming, earlier: [] } };
  const { earlier, ...current } = stored;
  const { code, problem, source, notes } = incoming.code || !current.code ? incoming : current;
  const { answers, answersFile } = incoming.answersFile ? incoming : current;
  const next = { ...incoming, code, problem, source, notes, answers, answersFile };
  const holds = (version: Version) =>
    (!incoming.code || version.code === incoming.code) &&
    (!incoming.answersFile || version.answersFile === incoming.answersFile);

  if (holds(current)) {
    // The same work does not become late by being handed in again.
    const {
      at,
      via,
      account = current.account,
      attachment = current.attachment,
    } = { ...incoming, at: current.at, via: current.via };
    const late = current.late && (incoming.late || !incoming.account);
    const outcome = current.code && incoming.problem?.status === "unreadable" ? "unreadable" : "same";
    return { outcome, work: { ...next, late, at, via, account, attachment, earlier } };
  }
  const isKnownLater =
    (incoming.attachment ?? 0) > (current.attachment ?? Infinity) || (current.at && (incoming.at ?? "") > current.at);
  const isKnownEarlier =
    (incoming.attachment ?? Infinity) < (current.attachment ?? 0) || (incoming.at && incoming.at < (current.at ?? ""));
  if (!force && !isKnownLater && (isKnownEarlier || earlier.some(holds))) return { outcome: "older", work: stored };
  const { account = current.account, attachment = current.attachment } = incoming;
  const outcome = current.code || current.answersFile ? "replaced" : "new";
  return { outcome, work: { ...next, account, attachment, earlier: [...earlier, current] } };
}

/** Gives an unmatched record's work and marks to students. With none, it takes back what was given. */
export function giveWork(folder: ClassFolder, assignments: Assignment[], key: string, students: string[]): void {
  const record = folder.students.read(key);
  if (!record) return;
  for (const assignment of assignments) {
    const [shelf, settings] = [folder.work(assignment.name), folder.lessons.read(assignment.name)];
    const work = shelf.read(key);
    if (!work || !settings) continue;
    for (const student of (record.givenTo ?? []).filter((each) => !students.includes(each))) {
      const held = shelf.read(student);
      const own = held ? [...held.earlier, held].filter(({ via }) => via !== key) : [];
      const last = own.pop();
      if (last) shelf.write(student, { ...last, earlier: own });
      else shelf.remove(student);
    }
    const { earlier: _earlier, ...version } = work;
    const team = students.length > 1 ? key : version.team;
    for (const student of students) {
      shelf.write(student, updateWork(shelf.read(student), { ...version, team, via: key }).work);
      const copy = <T extends object>(marks: { read(key: string): T | undefined; write(key: string, mark: T): T }) => {
        const mark = marks.read(key);
        if (mark && !marks.read(student)) marks.write(student, mark);
      };
      for (const { id } of itemsOf(assignment, settings)) copy(folder.marks(assignment.name, id));
      copy(folder.overall(assignment.name));
    }
  }
  // This is written last, so that a run which was cut short shows the work as still unmatched.
  folder.students.write(key, { ...record, givenTo: students.length > 0 ? students : undefined });
}
