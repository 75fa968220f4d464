// Compares what was handed in with the starters: which lab it is for, and whether it was begun.
import { z } from "zod";
import { type SourceFiles, sha256 } from "../../lab/files.ts";
import type { Lab } from "../../lab/lab.ts";
import { GAP_MARKER } from "../../lab/manifest.ts";
import { shippedStarter } from "../../lab/shipped.ts";
import { fingerprint } from "../../lab/student-code.ts";
import { isSameCode, syntaxOf } from "../syntax.ts";

export interface Starter {
  lab: Lab;
  files: SourceFiles;
  /** ANSWERS.md before anything is written in it. */
  questions: string;
}

/** A file of a starter that a student's file stands for. */
export interface FileMatch {
  starter: Starter;
  path: string;
  score: number;
}

export function starterOf(lab: Lab): Starter {
  return { lab, ...shippedStarter(lab) };
}

/**
 * The starter files that a student's file may be, best first. Its name counts, and so does what it exports,
 * because browsers and students rename files.
 * @example matchFile("张伟.ts", "export function resolveWorkspacePath() {}", starters)[0].path; // "workspace-path.ts"
 */
export function matchFile(name: string, text: string, starters: Starter[]): FileMatch[] {
  const plainName = name
    .toLowerCase()
    .replace(/\.txt$/, "")
    .replace(/(\s*\(\d+\)|-\d+)\.ts$/, ".ts");
  const exported = exportsOf(text);
  const matches = starters.flatMap((starter) =>
    [...starter.files].map(([path, given]) => {
      const expected = exportsOf(given);
      const share = expected.filter((each) => exported.includes(each)).length / (expected.length || 1);
      const isNamed =
        plainName === path || (plainName.endsWith(path) && /[-_ ]/.test(plainName.at(-path.length - 1) ?? ""));
      // Every lab has an index.ts.
      const byName = isNamed ? (path === "index.ts" ? 0.1 : 1) : 0;
      return { starter, path, score: byName + (share > 0.5 ? share : 0) };
    }),
  );
  return matches.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
}

/** The one lab whose files these resemble most. */
export function likeliestLab(code: SourceFiles, starters: Starter[]): Starter | undefined {
  const scores = new Map<Starter, number>();
  for (const [path, text] of code) {
    for (const { starter, score } of matchFile(path, text, starters))
      scores.set(starter, (scores.get(starter) ?? 0) + score);
  }
  const [best, second] = [...scores].sort((a, b) => b[1] - a[1]);
  return best && best[1] > 0.5 && best[1] !== second?.[1] ? best[0] : undefined;
}

/** The lab whose folder name is in a path. */
export function labInPath(route: string[], starters: Starter[]): Starter | undefined {
  return route.map((name) => starters.find(({ lab }) => lab.name === name.replace(/\.zip$/i, ""))).findLast(Boolean);
}

/** The lab that a path numbers, as `lab08`, `Lab 8` and `实验八` do. */
export function numberedLab(route: string[], starters: Starter[]): Starter | undefined {
  const pattern = /(?:\blab|\blesson|实验|第)[-_ ]?(\d{1,2}(?!\d)|[一二三四五六七八九十]+)/i;
  const text = route.map((name) => pattern.exec(name)?.[1]).findLast(Boolean);
  if (!text) return undefined;
  const digit = (character = "") => (character ? "一二三四五六七八九".indexOf(character) + 1 : 0);
  const [tens, ones] = text.split("十");
  const number = Number(text) || (ones === undefined ? digit(tens) : (digit(tens) || 1) * 10 + digit(ones));
  return starters.find(({ lab }) => Number.parseInt(lab.name, 10) === number);
}

const recordSchema = z.object({ sha256: z.record(z.string(), z.string()) });

/**
 * Whether `code` is a starter that no one has worked on: today's, one that differs only in wording, or an older one
 * that `record`, the `.derived.json` beside it, vouches for.
 */
export function isUntouched(code: SourceFiles, { files }: Starter, record?: string): boolean {
  const given: SourceFiles = new Map([...files].filter(([path]) => code.has(path)));
  if (fingerprint(code) === fingerprint(given)) return true;
  if (![...code.values()].some((text) => text.includes(GAP_MARKER))) return false;
  const hashes = recordSchema.safeParse(parseJson(record)).data?.sha256 ?? {};
  if ([...code].every(([path, text]) => hashes[path] === sha256(text))) return true;
  const reworded = (source: SourceFiles) =>
    new Map([...source].map(([path, text]) => [path, text.replace(GAP_TEXT, GAP_MARKER)]));
  return isSameCode(syntaxOf(reworded(code)), syntaxOf(reworded(given)));
}

/** Whether each gap is still as it was handed out: the throw, straight after the same kind of code as in the starter. */
export function hasOnlyOpenGaps(code: SourceFiles, { files }: Starter): boolean {
  const [own, given] = [code, files].map((source) => {
    const { nodes } = syntaxOf(source);
    // The throw itself is three nodes before its text.
    return nodes.flatMap(({ text }, at) =>
      text.startsWith(GAP_MARKER) ? `${nodes[at - 4]?.shape} ${nodes[at - 4]?.text}` : [],
    );
  });
  return String(own) === String(given);
}

const GAP_TEXT = /EXERCISE_NOT_IMPLEMENTED[^"'`\n]*/g;

function exportsOf(text: string): string[] {
  const declarations = text.matchAll(/^export (?:async )?(?:function\*?|class|const) (\w+)/gm);
  return [...declarations].map(([, name]) => name as string);
}

function parseJson(text = ""): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
