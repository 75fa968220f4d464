// Keeps a search from telling what a mask hides. ripgrep picks its candidates by their true text, so whether a file
// with a secret is looked at, or is named as skipped, must not depend on the pattern.

import type { Skipped } from "../read/results.ts";
import type { Masker } from "../secrets/masker.ts";
import { findCandidates, NO_SURVEY, type Query, type Survey } from "./ripgrep.ts";

type MaskedQuery = Query & { masker?: Masker };
type Run = Parameters<typeof findCandidates>[2];

async function mayHoldSecrets({ masker, encoding }: MaskedQuery, paths: string[], run: Run): Promise<Set<string>> {
  if (!masker || paths.length === 0) return new Set();
  return new Set(await findCandidates({ pattern: masker.signs.join("|"), encoding }, paths, run));
}

/** `ghp_a|masked` would otherwise show a line only if the guess before the "|" were right. Plain text cannot do that. */
export async function maskedCandidates(
  query: MaskedQuery,
  paths: string[],
  survey: Survey,
  run: Run,
): Promise<string[]> {
  const unseen = survey.unseen(paths);
  const isPlain = query.literal || !/[.[|?*+{]|\\[a-z]/i.test(query.pattern.replace(/\\[^a-z]/gi, ""));
  const [matching, secret] = await Promise.all([
    survey !== NO_SURVEY && unseen.length === 0 ? [] : findCandidates(query, unseen, run),
    mayHoldSecrets(query, isPlain ? [] : paths, run),
  ]);
  const wanted = new Set([...survey.matching, ...matching, ...secret]);
  return paths.filter((path) => wanted.has(path));
}

/** A binary file is named as skipped only when it matched. */
export async function maskedSkips(query: MaskedQuery, skipped: Skipped[], run: Run): Promise<Skipped[]> {
  const binaries = skipped.filter(({ code }) => code === "BINARY_FILE").map(({ path }) => path);
  const secret = await mayHoldSecrets(query, binaries, run);
  return skipped.filter(({ path }) => !secret.has(path));
}
