// Gives each submission to its student on the roster. Where two students fit, it says so and guesses at neither.
import type { RosterEntry } from "./roster.ts";
import type { Submission } from "./submissions.ts";

/**
 * One entry for each student, in the roster's order, then one for each submission that could not be placed.
 * @example matchRoster([], [{ name: "Ana", aliases: [] }]); // [{ name: "Ana", absent: true, … }]
 */
export function matchRoster(submissions: Submission[], roster: RosterEntry[]): Submission[] {
  const index = roster.map(keysOf);
  const fits = new Map(submissions.map((submission) => [submission, studentsWhoFit(submission, index)]));
  const placed = new Set<Submission>();
  const listed = roster.map((entry): Submission => {
    const { name, id, email } = entry;
    const possible = submissions.filter((submission) => fits.get(submission)?.includes(entry));
    const own = possible.filter((submission) => fits.get(submission)?.length === 1);
    // Two accounts are two people, of whom the roster may list only one.
    if (own.length > 0 && new Set(own.map(({ systemId }) => systemId)).size === 1) {
      for (const submission of own) placed.add(submission);
      const [nodes, late] = [own.flatMap((each) => each.nodes), own.some((each) => each.late)];
      return { ...(own[0] as Submission), name, id: id ?? own[0]?.id, email, nodes, late };
    }
    const names = possible.map(describe).join(", ");
    const doubt = { en: `May have handed in as ${names}.`, zh: `以 ${names} 名义的提交可能是这位学生的。` };
    return { name, id, email, nodes: [], absent: true, notes: names ? [doubt] : [] };
  });
  const unplaced = submissions.filter((submission) => !placed.has(submission));
  return [
    ...listed,
    ...unplaced.map((submission) => {
      const names = fits.get(submission)?.map(describe).join(", ");
      const note = names
        ? { en: `Not matched to the roster. May be ${names}.`, zh: `无法与名单对应，可能是 ${names}。` }
        : { en: "Not on the roster.", zh: "不在名单上。" };
      return { ...submission, unlisted: true, notes: [...submission.notes, note] };
    }),
  ];
}

interface Keys {
  entry: RosterEntry;
  /** What only this student has. */
  unique: string[];
  aliases: string[];
  /** The name as written, then with its words in each other rotation. */
  names: string[];
}

function keysOf(entry: RosterEntry): Keys {
  const { id, email, aliases, name } = entry;
  const unique = [id, email].flatMap((text) => (text ? keyOf(text) : []));
  return { entry, unique, aliases: [...aliases, email?.split("@")[0] ?? ""].map(keyOf), names: rotationsOf(name) };
}

function studentsWhoFit({ name, id, email, systemId }: Submission, index: Keys[]): RosterEntry[] {
  const where = (keys: string[], field: (each: Keys) => string[], among = index) =>
    among.filter((each) => field(each).some((key) => key !== "" && keys.includes(key)));
  // "20240123-张伟-实验八" holds a number and a name among other words.
  const parts = name.normalize("NFKC").match(/\p{Script=Han}+|[A-Za-z]*\d{4,}[A-Za-z]?/gu) ?? [];
  const bareName = name
    .normalize("NFKC")
    .replace(/\(\d+\)/, "")
    .replace(id ?? "", "");
  const [written = "", ...rotated] = rotationsOf(bareName);

  const byNumber = where([id ?? "", email ?? "", name, ...parts].map(keyOf), (each) => each.unique);
  const byName = firstFound([
    where([written], (each) => each.names.slice(0, 1)),
    where([written, ...rotated, ...parts.map(keyOf)], (each) => each.names),
  ]);
  const byAccount = where([keyOf(systemId ?? "")], (each) => each.aliases, byName);
  // A login, perhaps after the assignment's name as in "lab08-ana-lee", or Moodle's "Participant 812".
  const endings = name.split("-").map((_, start, words) => keyOf(words.slice(start).join("")));
  const byLogin = endings.map((ending) =>
    where([ending, ending + (systemId ?? "")].filter(hasLetter), (e) => e.aliases),
  );

  // A number and a name that disagree are a typing mistake, or someone who is not on the roster.
  const agreed = byNumber.filter((each) => byName.length === 0 || byName.includes(each));
  const disputed = byNumber.length > 0 ? [...byNumber, ...byName] : [];
  return firstFound([agreed, disputed, byAccount, byName, ...byLogin]).map(({ entry }) => entry);
}

/** Canvas writes Ana María Lee as "leeanamaria", and Moodle may write 张伟 as "伟 张". */
function rotationsOf(name: string): string[] {
  const words = name.split(/[\s,_]+/).filter(Boolean);
  return words.map((_, start) => keyOf([...words.slice(start), ...words.slice(0, start)].join("")));
}

/** Without letter case, accents or punctuation, and without the leading zeros that Excel drops. */
function keyOf(text: string): string {
  const plain = text.normalize("NFKD").toLowerCase();
  return plain.includes("@") ? plain.trim() : plain.replace(/[^\p{L}\p{N}]/gu, "").replace(/^0+(?=\d)/, "");
}

function describe({ name, id, systemId }: { name: string; id?: string; systemId?: string }): string {
  const number = id ?? systemId;
  return number && !name.includes(number) ? `${name} (${number})` : name;
}

const firstFound = (lists: Keys[][]) => lists.find((list) => list.length > 0) ?? [];
const hasLetter = (text: string) => /\p{L}/u.test(text);
