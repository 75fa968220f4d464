// Finds work that is nearly the same as a classmate's, for a person to look at. It never changes a mark.
// Each piece of work becomes a set of n-grams: every run of a few syntax nodes, or of a few letters.
import { readSource, type SourceFiles } from "../lab/files.ts";
import { sourceDir } from "../lab/lab.ts";
import type { Starter } from "./input/starters.ts";
import { syntaxOf } from "./syntax.ts";

export type Grams = Set<string>;

export interface Work {
  student: string;
  team?: string;
  grams: Grams;
}

export interface SimilarGroup {
  students: string[];
  /** Of the most alike pair, in percent of the shorter one. */
  overlap: number;
}

export interface NearCopies extends SimilarGroup {
  kind: "code" | "answers";
}

const MIN_OVERLAP = 0.8;
/** Two short right answers are alike by nature. A match needs this many n-grams that few others wrote… */
const MIN_UNUSUAL = 60;
/** …or must be too long for chance. */
const TOO_LONG_FOR_CHANCE = 180;

/** The groups of near-identical code, then those of near-identical written answers, in one lab. */
export function findNearCopies(
  { lab, files, questions }: Starter,
  works: (Omit<Work, "grams"> & { code?: SourceFiles; answers?: string })[],
): NearCopies[] {
  const solutions = (["solution", "homework-solution"] as const).map((side) => readSource(sourceDir(lab, side)));
  const expected = new Set(solutions.flatMap((solution) => [...codeGrams(solution)]));
  const code = works.flatMap((work) => (work.code ? { ...work, grams: codeGrams(work.code) } : []));
  const answers = works.flatMap((work) => (work.answers ? { ...work, grams: textGrams(work.answers) } : []));
  return [
    ...findSimilar(code, codeGrams(files), expected).map((group) => ({ kind: "code" as const, ...group })),
    ...findSimilar(answers, textGrams(questions), new Set()).map((group) => ({ kind: "answers" as const, ...group })),
  ];
}

/** Of the structure, so renaming and reformatting change nothing, and of the comments' wording. */
export function codeGrams(files: SourceFiles): Grams {
  const { nodes, comments } = syntaxOf(files);
  const shapes = nodes.map(({ shape }) => shape);
  // Doc comments and TODOs come with the starter, perhaps in an older wording than today's.
  const own = comments.filter((comment) => !/^(\*|TODO)/.test(comment));
  return new Set([...runsOf(shapes, 8), ...own.flatMap((comment) => [...textGrams(comment)].map(asComment))]);
}

export function textGrams(text: string): Grams {
  return new Set(runsOf(text.toLowerCase().match(/\p{Script=Han}|[\p{Script=Latin}\p{N}]+|\p{L}/gu) ?? [], 4));
}

/**
 * Groups of near-identical work. `given` is what everyone was handed, and is left out. `expected` is the solution,
 * to which the hints lead, so sharing it is weak evidence.
 * @example findSimilar(works, codeGrams(starter), codeGrams(solution)); // [{ students: ["ana", "bo"], overlap: 96 }]
 */
export function findSimilar(works: Work[], given: Grams, expected: Grams): SimilarGroup[] {
  const own = works.map((work) => {
    const grams = new Set([...work.grams].filter((gram) => !given.has(gram)));
    return { ...work, grams, body: [...grams].filter((gram) => !isComment(gram)) };
  });
  const holders = new Map<string, number>();
  for (const { grams } of own) for (const gram of grams) holders.set(gram, (holders.get(gram) ?? 0) + 1);
  const common = Math.max(5, works.length / 4);
  const isUnusual = (gram: string) => !expected.has(gram) && (holders.get(gram) ?? 0) <= common;

  const groups = new Map<string, SimilarGroup>();
  for (const [index, a] of own.entries()) {
    for (const b of own.slice(index + 1)) {
      if (a.team !== undefined && a.team === b.team) continue;
      // Against the shorter, so that padding hides nothing. Comments are left out, so that deleting them does not.
      const [shorter, longer] = a.body.length <= b.body.length ? [a, b] : [b, a];
      const shared = shorter.body.filter((gram) => longer.grams.has(gram)).length;
      if (shared === 0 || shared < MIN_OVERLAP * shorter.body.length) continue;
      const unusual = [...shorter.grams].filter((gram) => longer.grams.has(gram) && isUnusual(gram)).length;
      if (unusual < MIN_UNUSUAL && shared < TOO_LONG_FOR_CHANCE) continue;
      join(groups, [a.student, b.student], Math.floor((100 * shared) / shorter.body.length));
    }
  }
  return [...new Set(groups.values())];
}

/** Puts a pair, and everyone already grouped with either of them, in one group. */
function join(groups: Map<string, SimilarGroup>, pair: string[], overlap: number): void {
  const earlier = pair.map((student) => groups.get(student) ?? { students: [student], overlap });
  const group = {
    students: [...new Set(earlier.flatMap(({ students }) => students))],
    overlap: Math.max(overlap, ...earlier.map((each) => each.overlap)),
  };
  for (const student of group.students) groups.set(student, group);
}

function runsOf(items: string[], length: number): string[] {
  return items.slice(length - 1).map((_, start) => items.slice(start, start + length).join(" "));
}

const asComment = (gram: string) => `//${gram}`;
const isComment = (gram: string) => gram.startsWith("//");
