// Keeps a class's list of students: takes in rosters, says whose each submission is, and remembers what a person decided.
import { CourseError } from "../../lab/files.ts";
import { accountOf, RosterIndex } from "../input/identify.ts";
import { labelOf, matchSubmissions } from "../input/match-roster.ts";
import type { RosterEntry } from "../input/roster.ts";
import type { Submission } from "../input/submissions.ts";
import type { StudentRecord } from "./records.ts";
import { isStudent, type Student } from "./scores.ts";
import { shortHash } from "./shelf.ts";

/** The records of `students/` by key. They are changed here, and written only once the whole download is accepted. */
export type People = Map<string, StudentRecord>;

/** Adds a roster's students, and what it says of those who are already there. It removes no one. */
export function addRoster(people: People, roster: RosterEntry[]): void {
  const index = new RosterIndex(studentsIn(people));
  const matches = roster.map((entry) => index.sameAs(entry));
  for (const [at, entry] of roster.entries()) {
    const { students: [known] = [], candidates = [], exact } = matches[at] ?? {};
    const isShared = matches.some(({ students }, other) => other !== at && students[0] === known);
    if (known && (exact || !isShared)) {
      const { key, ...record } = known;
      const [aliases, accounts] = [union(record.aliases, entry.aliases), union(record.accounts, entry.accounts)];
      const { id = record.id, email = record.email, group = record.group } = entry;
      // A list of numbers alone has each number for a name.
      const name = [entry.id, entry.email, ...entry.aliases].includes(entry.name) ? record.name : entry.name;
      people.set(key, { ...record, name, id, email, group, aliases, accounts, from: "roster" });
      continue;
    }
    const key = keyOf(entry.name, entry.id ?? entry.email ?? [entry.name, entry.accounts, entry.aliases].join());
    if (people.has(key)) continue;
    const twin = candidates.find(({ from, id }) => from === "roster" && !(id && entry.id));
    if (twin) {
      throw new CourseError({
        en: `Nothing was changed. The roster's ${labelOf(entry)} may be ${candidates.map(labelOf).join(" or ")} of this class. Give that row a student number, email or login that the class already has.`,
        zh: `未作任何改动。名单里的 ${labelOf(entry)} 可能是班级里的 ${candidates.map(labelOf).join(" 或 ")}。请给这一行写上班级里已有的学号、邮箱或用户名。`,
      });
    }
    people.set(key, { ...entry, from: "roster", handles: [] });
  }
}

export interface Placed {
  /** The students who get this work. */
  owners: string[];
  /** The record that keeps it, if it is or was unmatched. */
  via?: string;
}

/** Places each submission. `scope` names the assignment, since a name that two students share is settled only for it. */
export function placeSubmissions(
  people: People,
  submissions: Submission[],
  scope: string,
  inGroups = false,
): Map<Submission, Placed> {
  const students = studentsIn(people);
  const hasRoster = students.some(({ from }) => from === "roster");
  const matches = matchSubmissions(submissions, students, inGroups);
  const byHandle = new Map(
    [...people].flatMap(([key, { handles }]) => handles.map((handle) => [handle, key] as const)),
  );
  const placed = new Map<Submission, Placed>();

  for (const [submission, match] of matches) {
    const { name, id, email } = submission;
    const isCommonName = [students, submissions].some((list) => list.filter((each) => each.name === name).length > 1);
    const handles = handlesOf(submission, isCommonName ? scope : "");
    const remembered = handles.map((handle) => byHandle.get(handle)).find(Boolean);
    const record = people.get(remembered ?? "");
    const account = submission.system === "blackboard" ? undefined : accountOf(submission);
    const owners = match.students.map(({ key }) => key);

    if (record?.givenTo) placed.set(submission, { owners: record.givenTo, via: remembered });
    else if (
      remembered &&
      record &&
      isStudent(record) &&
      !(match.exact && record.from === "download" && owners.length > 0)
    )
      placed.set(submission, { owners: [remembered] });
    else if (owners.length > 0) {
      // A better roster has placed what was unmatched before.
      if (remembered && record?.from === "unmatched") people.set(remembered, { ...record, givenTo: owners });
      placed.set(submission, { owners });
      const [only] = owners.length === 1 ? owners : [];
      const own = people.get(only ?? "");
      // Moodle gives a student a new number in each assignment.
      if (only && own && account && submission.system !== "moodle")
        people.set(only, { ...own, accounts: union(own.accounts, [account]) });
    } else {
      const isNew = !hasRoster && match.candidates.length === 0;
      const key = remembered ?? keyOf(name, handles.join());
      const candidates = isNew ? undefined : match.candidates.map((each) => each.key);
      const accounts = account ? [account] : [];
      people.set(key, {
        name,
        id,
        email,
        aliases: submission.system === "blackboard" ? [name] : [],
        accounts,
        from: isNew ? "download" : "unmatched",
        handles,
        candidates,
      });
      placed.set(submission, isNew ? { owners: [key] } : { owners: [], via: key });
    }
  }
  return placed;
}

/** The one student whom an instructor means by a student number, email, login or name. */
export function findStudent(students: Student[], typed: string): Student {
  const exact = students.filter(({ key, label }) => key === typed || (label === typed && / \(.+\)$/.test(label)));
  const match = new RosterIndex(students).ownerOf({ name: typed });
  const [student] = exact.length > 0 ? exact : match.students;
  if (student && match.students.length <= 1) return student;
  const names = match.candidates.map(({ label, key }) => `${label} [${key}]`).join(", ");
  throw new CourseError(
    names
      ? {
          en: `"${typed}" may be ${names}. Give a student number, or the key in brackets.`,
          zh: `“${typed}”可能是 ${names}。请改用学号，或方括号里的标识。`,
        }
      : { en: `No student of this class is "${typed}".`, zh: `班级里没有“${typed}”这位学生。` },
  );
}

/** What a later download will again call this work's owner. */
function handlesOf(submission: Submission, scope: string): string[] {
  const { name, email, system } = submission;
  const [account, byName] = [accountOf(submission), `name:${scope}:${name.normalize()}`];
  if (email) return [`email:${email.toLowerCase()}`];
  // Blackboard's account holds the assignment's title, and Moodle's changes with each assignment.
  if (!account || system === "blackboard") return [byName];
  return system === "moodle" ? [`${account}:${name}`, ...(scope ? [] : [byName])] : [account];
}

/** A file name that every system accepts, and that two people who add the same student both arrive at. */
function keyOf(name: string, identity: string): string {
  const words = name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .match(/[a-z0-9]+/g) ?? ["student"];
  return `${words.join("-").slice(0, 30)}-${shortHash(identity).slice(0, 10)}`;
}

function studentsIn(people: People): (StudentRecord & { key: string })[] {
  return [...people].flatMap(([key, record]) => (isStudent(record) ? { ...record, key } : []));
}

function union(a: string[] = [], b: string[] = []): string[] {
  return [...new Set([...a, ...b])];
}
