// Guesses which tests will kill a mutant. A wrong guess costs time or a kill; it never makes one up.
import type { Mutant } from "./instrument.ts";
import type { Baseline, Test } from "./trial.ts";

const NEARBY_LINES = 12;

/** The tests that reach `mutant`, the likeliest for their time first. `siblings` are the mutants of its file. */
export function likeliestTests(
  mutant: Mutant,
  siblings: Mutant[],
  { tests, onImport }: Baseline,
  killerOf: (mutant: Mutant) => string | undefined,
): Test[] {
  const kills = new Map<string | undefined, number>();
  for (const other of siblings) {
    const killer = killerOf(other);
    kills.set(killer, (kills.get(killer) ?? 0) + 1 / (1 + Math.abs(other.line - mutant.line)));
  }
  const isOnImport = onImport.has(mutant.id);
  const nearby = siblings.filter(({ line }) => isOnImport || Math.abs(line - mutant.line) <= NEARBY_LINES);
  // Tests that take the same way through the nearby code tend to agree, as do the rows of a table.
  const counts = new Map<string, number>();
  const novelty = (kind: string) => 1 / (counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind) as number);
  return tests
    .filter(({ reached }) => isOnImport || reached.has(mutant.id))
    .sort((a, b) => a.ms - b.ms)
    .map((test) => {
      const way = nearby.map(({ id }) => Number(test.reached.has(id))).join("");
      const table = test.id.replace(/ #\w+/g, "");
      const chance = novelty(way) + novelty(table) / 2 + 10 * Math.min(1, kills.get(test.id) ?? 0);
      return { test, worth: test.id === killerOf(mutant) ? Number.MAX_VALUE : chance / (test.ms + 10) };
    })
    .sort((a, b) => b.worth - a.worth)
    .map(({ test }) => test);
}
