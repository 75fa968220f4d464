// Guesses which tests will kill a mutant. A wrong guess costs time or a kill; it never makes one up.
import type { Mutant } from "./instrument.ts";
import type { Baseline, Test } from "./trial.ts";

const NEARBY_LINES = 4;
const tableOf = (testId: string) => `table ${testId.replace(/ #\w+/g, "")}`;

/** The tests that may kill `mutant`, the likeliest for their time first. `siblings` are the mutants of its file. */
export function likeliestTests(
  mutant: Mutant,
  siblings: Mutant[],
  { tests, onImport }: Baseline,
  killerOf: (mutant: Mutant) => string | undefined,
  isNew: (test: Test) => boolean,
): Test[] {
  const distance = ({ line }: Mutant) => Math.abs(line - mutant.line);
  const kills = new Map<string, number>();
  for (const other of siblings) {
    const killer = killerOf(other);
    if (!killer) continue;
    add(kills, killer, 1 / (1 + distance(other)));
    add(kills, tableOf(killer), 0.2 / (1 + distance(other)));
  }
  const isOnImport = onImport.has(mutant.id);
  const nearby = siblings.filter((other) => isOnImport || distance(other) <= NEARBY_LINES);
  const [words = ""] = (mutant.original.match(/[\w ]{10,}/g) ?? []).sort((a, b) => b.length - a.length);

  const candidates = isOnImport ? tests : disturbedBy(mutant, tests);
  const seen = new Map<string, number>();
  return candidates
    .toSorted((a, b) => a.ms - b.ms)
    .map((test) => {
      // Tests that take the same way through the nearby code tend to agree, as do the rows of a table.
      const way = nearby
        .map(({ id }) => [id, `${id} true`, `${id} false`].map((mark) => +test.reached.has(mark)))
        .join();
      const table = tableOf(test.id);
      const chance =
        0.1 +
        1 / add(seen, way, 1) +
        0.5 / add(seen, table, 1) +
        8 * Math.sqrt(Math.min(1, kills.get(test.id) ?? 0)) +
        Math.min(1, kills.get(table) ?? 0) +
        (isNew(test) ? 2 : 0) +
        (words && test.text.includes(words.trim()) ? 10 : 0);
      const worth = chance / (Math.max(0, test.ms) + 1);
      return { test, worth: test.id === killerOf(mutant) ? Number.MAX_VALUE : worth };
    })
    .sort((a, b) => b.worth - a.worth)
    .map(({ test }) => test);
}

/** `true` in place of a condition that was always true changes only its side effects, so two such tests will do. */
function disturbedBy({ id, replacement }: Mutant, tests: Test[]): Test[] {
  const opposite = { true: "false", false: "true" }[replacement];
  const isSame = ({ reached }: Test) =>
    opposite && reached.has(`${id} ${replacement}`) && !reached.has(`${id} ${opposite}`);
  const reaching = tests.filter(({ reached }) => reached.has(id));
  const disturbed = reaching.filter((test) => !isSame(test));
  return [...disturbed, ...reaching.filter(isSame).slice(0, disturbed.length > 0 ? 0 : 2)];
}

function add<Key>(sums: Map<Key, number>, key: Key, amount: number): number {
  const sum = (sums.get(key) ?? 0) + amount;
  sums.set(key, sum);
  return sum;
}
