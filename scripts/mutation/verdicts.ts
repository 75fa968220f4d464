// Keeps what earlier runs found, in a git-ignored file.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import type { Mutant } from "./instrument.ts";

export interface Verdict {
  outcome?: "killed" | "timeout";
  killer?: string;
  /** The tests that a survivor has passed. */
  passed: string[];
}

export interface Verdicts {
  of(mutant: Mutant): Verdict;
  save(): void;
}

export function openVerdicts(path: string, mutants: Mutant[]): Verdicts {
  const earlier: Record<string, Verdict> = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
  const byKey: Record<string, Verdict> = {};
  const byId = new Map<string, Verdict>();
  for (const { id, file, original, replacement } of mutants) {
    // No line number, so that an edit elsewhere in the file keeps the verdict.
    let key = `${file}: ${original} → ${replacement}`;
    while (key in byKey) key += "'";
    const verdict = earlier[key] ?? { passed: [] };
    byKey[key] = verdict;
    byId.set(id, verdict);
  }
  return {
    of: ({ id }) => byId.get(id) as Verdict,
    save() {
      writeFileSync(`${path}.new`, JSON.stringify({ ...earlier, ...byKey }));
      renameSync(`${path}.new`, path);
    },
  };
}
