// Checks a lab's two lessons: their links, their commands, their failure cases and the counts that they quote.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../lab/files.ts";
import { type Lab, LESSON_FILES } from "../lab/lab.ts";
import { anchorsOf, deadLinks } from "./links.ts";
import { type Observed, summaryLines } from "./summary.ts";

/** Vitest's `Tests  5 passed (5)`, and `5 tests` or `5 个测试` in a sentence. */
const TOTAL = /\bTests +\d.*\((\d+)\)|\b([1-9]\d*) (?:homework )?tests\b|(?<!第 ?)\b(\d+) ?[个项](?:作业)?测试/g;

/** A command line that names a solution's folder. */
const SOLUTION_COMMAND = /^(?:\$ )?(?:pnpm|npx|node) [^#\n]*[/-]solution(?:[ /].*)?$/gm;

/** Faults of both lessons. Quoted counts are checked only when there are sound `observed` ones to compare with. */
export function lessonProblems(lab: Lab, observed: Observed | undefined): string[] {
  return Object.values(LESSON_FILES).flatMap((name) => {
    const file = join(lab.dir, name);
    const text = existsSync(file) ? readText(file) : "";
    if (text.trim() === "") return [`${name}: the lesson is missing or empty`];
    const anchors = anchorsOf(text);
    return [
      ...deadLinks(file, text).map((link) => `dead link to ${link}`),
      ...(text.match(SOLUTION_COMMAND) ?? []).map((line) => `"${line}" cannot run in a students' edition`),
      ...lab.manifest.pitfalls
        .filter(({ anchor }) => !anchors.includes(anchor))
        .map(({ id, anchor }) => `pitfall ${id} has no failure case; mark it with <a id="${anchor}"></a>`),
      ...(observed ? [...wrongSummaryLines(text, observed), ...wrongTotals(text, observed)] : []),
    ].map((problem) => `${name}: ${problem}`);
  });
}

function wrongSummaryLines(text: string, observed: Observed): string[] {
  return summaryLines(observed).flatMap((line) => {
    const label = line.slice(0, line.indexOf(":"));
    return (text.match(new RegExp(`^ *${label}: (\\d|.* / ).*`, "gm")) ?? [])
      .map((quote) => quote.trim())
      .filter((quote) => quote !== line)
      .map((quote) => `quotes "${quote}", but the gate observed "${line}"`);
  });
}

/** A total that does not say "homework" may be either suite's. */
function wrongTotals(text: string, { observedTests, homework }: Observed): string[] {
  return [...text.matchAll(TOTAL)]
    .filter(([quote, ...numbers]) => {
      const right = /homework|作业/.test(quote) ? [homework.passed] : [observedTests, homework.passed];
      return !right.includes(Number(numbers.find(Boolean)));
    })
    .map(([quote]) => `quotes "${quote}", but the lab has ${observedTests} tests and the homework ${homework.passed}`);
}
