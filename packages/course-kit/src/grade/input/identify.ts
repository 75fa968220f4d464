// Says which student on a roster a name or number means. An exact id, email or login decides. A name decides only
// when it can mean one person.
import type { Person } from "./names.ts";
import type { RosterEntry } from "./roster.ts";

export interface Match<Entry> {
  /** One student, or the members of a group. Empty if a person has to decide. */
  students: Entry[];
  /** Those whom it may mean. */
  candidates: Entry[];
  /** Whether something more exact than a name decided. */
  exact: boolean;
  /** The number decided, and the name is not that student's. */
  hasOtherName?: boolean;
}

/** How the class folder and the roster write a learning system's number for a student, such as `canvas:812`. */
export function accountOf({ system, systemId }: Person): string | undefined {
  return system && systemId ? `${system}:${systemId}` : undefined;
}

export class RosterIndex<Entry extends RosterEntry> {
  readonly #entries = new Map<string, Entry[]>();

  constructor(roster: Entry[]) {
    for (const entry of roster) {
      const { name, id, email, aliases, accounts = [], group } = entry;
      const keys = [
        `id ${numberKey(id)}`,
        `email ${exactKey(email)}`,
        `mailbox ${nameKey(email?.split("@")[0])}`,
        `group ${nameKey(group)}`,
        ...aliases.map((login) => `login ${exactKey(login)}`),
        ...accounts.map((account) => `account ${account}`),
        ...nameKeys(name).map((key) => `name ${key}`),
      ];
      for (const key of new Set(keys)) this.#entries.set(key, [...(this.#entries.get(key) ?? []), entry]);
    }
  }

  /** The owner of a submission. Set `idsAreAccounts` if the roster's id column holds the learning system's numbers. */
  ownerOf(person: Person, idsAreAccounts = false): Match<Entry> {
    const { name, id, email, system, systemId } = person;
    if (system === "blackboard") return this.#byLoginAtEnd(systemId ?? "", "_") ?? decide([], true);
    const named = this.#named(person);
    const account = this.#find("account", accountOf(person));
    const members = this.#find("group", nameKey(name));
    // Canvas names a group's work for the group and one member's number, and Moodle for the group and its own number.
    const isGroup = system === "canvas" && account.length > 0 ? members.includes(account[0] as Entry) : !named.length;
    if (members.length > 0 && isGroup) return { students: members, candidates: members, exact: true };

    if (account.length > 0) {
      // Moodle numbers groups and students separately, so its number needs a name that does not contradict it.
      const isPossible = system !== "moodle" || account.some((entry) => mayBeCalled(entry, name));
      const hasOtherName = system === "canvas" && !named.includes(account[0] as Entry);
      return isPossible ? { ...decide(account, true), hasOtherName } : undecided([...account, ...named]);
    }
    const byId = this.#find("id", numberKey(systemId));
    if (byId.length > 0 && (idsAreAccounts || byId.some((entry) => named.includes(entry)))) return decide(byId, true);

    const numbers = [id, ...(system ? [] : [name, ...partsOf(name)])];
    const exact = [
      ...numbers.flatMap((each) => this.#find("id", numberKey(each))),
      ...this.#find("email", exactKey(email ?? name)),
      ...this.#find("login", exactKey(system ? email : name)),
    ];
    // Students type their own numbers. One that belongs to a classmate, beside their own name, is a typing mistake.
    const isDisputed = !system && id !== undefined && named.length > 0 && !exact.some((each) => named.includes(each));
    if (exact.length > 0) return isDisputed ? undecided([...exact, ...named]) : decide(exact, true);

    const candidates = [...named, ...(system ? [] : this.#find("mailbox", nameKey(name)))];
    if (candidates.length > 0) return this.#byName(candidates, { ...person, accounts: [accountOf(person) ?? ""] });
    // A repository's name may start with the assignment's, as in "lab08-ana-lee".
    const inRepository = !system && /^[^-]*\d[^-]*-|^(lab|hw|homework|lesson)\b/i.test(name);
    return (inRepository && this.#byLoginAtEnd(name, "-")) || decide([], false);
  }

  /** The student who has this row in another list, such as a newer roster or a learning system's export. */
  sameAs(row: RosterEntry): Match<Entry> {
    const [exact] = [
      this.#find("id", numberKey(row.id)),
      (row.accounts ?? []).flatMap((account) => this.#find("account", account)),
      this.#find("email", exactKey(row.email)),
      row.aliases.flatMap((login) => [
        ...this.#find("login", exactKey(login)),
        ...this.#find("email", exactKey(login)),
      ]),
    ].filter((found) => found.length > 0);
    return exact ? decide(exact, true) : this.#byName(this.#named(row), row);
  }

  #find(kind: string, key: string | undefined): Entry[] {
    return key ? (this.#entries.get(`${kind} ${key}`) ?? []) : [];
  }

  /** Everyone with these words for a name, in any order: "Li Yang" may be Yang Li. */
  #named({ name, id }: Person): Entry[] {
    const bare = name
      .normalize("NFKC")
      .replace(/\(\d+\)/, "")
      .replace(id ?? "", "");
    const keys = [...nameKeys(bare), ...(id ? partsOf(name).map(nameKey) : [])];
    return keys.flatMap((key) => this.#find("name", key));
  }

  /** A namesake with another student number, email or Canvas account may well be another person. */
  #byName(candidates: Entry[], other: Pick<RosterEntry, "id" | "email" | "accounts">): Match<Entry> {
    const canvas = ({ accounts }: typeof other) => accounts?.find((account) => account.startsWith("canvas:"));
    const differs = (entry: Entry) =>
      [
        [numberKey(entry.id), numberKey(other.id)],
        [exactKey(entry.email), exactKey(other.email)],
        [canvas(entry), canvas(other)],
      ].some(([known, given]) => known && given && known !== given);
    return candidates.some(differs) ? undecided(candidates) : decide(candidates, false);
  }

  /** The longest login, student number or email's first part with which `text` ends. */
  #byLoginAtEnd(text: string, separator: string): Match<Entry> | undefined {
    const words = text.split(separator);
    const endings = words.slice(1).map((_, start) => words.slice(start + 1).join(separator));
    const [found] = endings
      .flatMap((ending) => [
        this.#find("login", exactKey(ending)),
        this.#find("id", numberKey(ending)),
        this.#find("email", exactKey(ending)),
        this.#find("mailbox", nameKey(ending)),
      ])
      .filter((each) => each.length > 0);
    // If the text can be cut in several places, a shorter ending may be only part of a stranger's login.
    return found && decide(found, endings.length === 1);
  }
}

function decide<Entry>(found: Entry[], exact: boolean): Match<Entry> {
  const candidates = [...new Set(found)];
  return { students: candidates.length === 1 ? candidates : [], candidates, exact };
}

function undecided<Entry>(found: Entry[]): Match<Entry> {
  return { students: [], candidates: [...new Set(found)], exact: false };
}

/** Anonymous marking in Moodle calls everyone "Participant", in the site's language. */
function mayBeCalled(entry: RosterEntry, name: string): boolean {
  const words = name.match(/\p{Script=Han}|[\p{L}\p{M}]+/gu)?.map(nameKey) ?? [];
  const known = [entry.name, ...entry.aliases].map(nameKey);
  return nameKey(name) === known[0] || words.some((word) => known.some((each) => each.includes(word)));
}

/** "20240123-张伟-实验八" holds a number and a name among other words. */
function partsOf(name: string): string[] {
  return name.normalize("NFKC").match(/\p{Script=Han}+|[A-Za-z]*\d{4,}[A-Za-z]?/gu) ?? [];
}

/** Canvas writes Ana María Lee as "leeanamaria", and Moodle may write 张伟 as "伟 张". */
function nameKeys(name: string): string[] {
  const words = /^\p{Script=Han}{2,4}$/u.test(name) ? [...name] : name.split(/[\s,_]+/).filter(Boolean);
  return words.map((_, start) => nameKey([...words.slice(start), ...words.slice(0, start)].join("")));
}

/** Without letter case, accents or punctuation. A name that has nothing else, such as an emoji, is kept whole. */
function nameKey(text = ""): string {
  const plain = text.normalize("NFKD").toLowerCase();
  return plain.replace(/[^\p{L}\p{N}]/gu, "") || plain.trim();
}

/** Without the leading zeros that Excel drops. */
function numberKey(text = ""): string {
  return nameKey(text).replace(/^0+(?=\d)/, "");
}

function exactKey(text = ""): string {
  return text.normalize("NFKC").toLowerCase().trim();
}
