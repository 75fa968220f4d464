// Gives each submission to its student on the roster. What could be two students' is given to neither.
import { accountOf, type Match, RosterIndex } from "./identify.ts";
import type { Person } from "./names.ts";
import type { RosterEntry } from "./roster.ts";
import type { Submission } from "./submissions.ts";

/** The owners of each submission. With `inGroups`, one member's work also counts for those who handed in none. */
export function matchSubmissions<Entry extends RosterEntry>(
  submissions: Submission[],
  roster: Entry[],
  inGroups = false,
): Map<Submission, Match<Entry>> {
  const index = new RosterIndex(roster);
  // A column called just "id" holds the system's numbers if, for some student, both that number and the name agree.
  const idsAreAccounts = submissions.some((each) => {
    const { students, exact } = index.ownerOf(each);
    return each.system === "canvas" && exact && students.length === 1 && students[0]?.id === each.systemId;
  });
  const first = submissions.map((each) => [each, index.ownerOf(each, idsAreAccounts)] as const);
  const claims = new Map<Entry, Submission[]>();
  for (const [submission, { students }] of first)
    for (const student of students) claims.set(student, [...(claims.get(student) ?? []), submission]);

  // Two accounts are two people, so a name cannot decide for either of them.
  const hasRival = (submission: Submission, student: Entry) =>
    claims
      .get(student)
      ?.some((other) => accountOf(other) !== accountOf(submission) || other.email !== submission.email);
  const matches = new Map<Submission, Match<Entry>>();
  for (const [submission, match] of first) {
    const isDisputed = !match.exact && match.students.some((student) => hasRival(submission, student));
    if (match.hasOtherName && !inGroups) {
      submission.notes.push({
        en: `Handed in as "${submission.name}". If that is a group, add a Group column to the roster.`,
        zh: `以“${submission.name}”的名义提交。如果这是小组名，请在名单里加一列“小组”。`,
      });
    }
    const group = inGroups ? match.students[0]?.group : undefined;
    const others = roster.filter((entry) => group && entry.group === group && !claims.has(entry));
    matches.set(submission, { ...match, students: isDisputed ? [] : [...match.students, ...others] });
  }
  return matches;
}

/**
 * One entry for each student, in the roster's order, then one for each submission that could not be placed.
 * @example matchRoster([], [{ name: "Ana", aliases: [] }]); // [{ name: "Ana", absent: true, … }]
 */
export function matchRoster(submissions: Submission[], roster: RosterEntry[], inGroups = false): Submission[] {
  const matches = [...matchSubmissions(submissions, roster, inGroups)];
  const unplaced = matches.filter(([, { students }]) => students.length === 0);
  const listed = roster.map((entry): Submission => {
    const { name, id, email } = entry;
    const own = matches.filter(([, { students }]) => students.includes(entry));
    if (own.length > 0) {
      const joined = joinSubmissions(own.map(([submission]) => submission));
      const isShared = own.some(([, { students }]) => students.length > 1);
      return { ...entry, ...joined, name, id: id ?? joined.id, email, team: isShared ? entry.group : joined.team };
    }
    const names = unplaced.flatMap(([each, { candidates }]) => (candidates.includes(entry) ? labelOf(each) : []));
    const doubt = {
      en: `May have handed in as ${names.join(", ")}.`,
      zh: `以 ${names.join("、")} 名义的提交可能是这位学生的。`,
    };
    return { ...entry, nodes: [], absent: true, notes: names.length > 0 ? [doubt] : [] };
  });
  return [
    ...listed,
    ...unplaced.map(([submission, { candidates }]) => {
      const names = candidates.map(labelOf).join(", ");
      const note = names
        ? { en: `Not matched to the roster. May be ${names}.`, zh: `无法与名单对应，可能是 ${names}。` }
        : { en: "Not on the roster.", zh: "不在名单上。" };
      return { ...submission, unlisted: true, notes: [...submission.notes, note] };
    }),
  ];
}

/** All that one student handed in under several names, as one submission. */
export function joinSubmissions(own: Submission[]): Submission {
  return { ...(own[0] as Submission), nodes: own.flatMap(({ nodes }) => nodes), late: own.some(({ late }) => late) };
}

/** A name, with a number that tells it from a namesake's. */
export function labelOf({ name, id, system, systemId }: Person): string {
  const number = id ?? (system === "blackboard" ? undefined : systemId);
  return number && !name.includes(number) ? `${name} (${number})` : name;
}
