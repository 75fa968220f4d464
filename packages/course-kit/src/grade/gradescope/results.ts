// One student's marks as Gradescope's results.json, at a point a test. Students read it.
import type { Language } from "../../lab/manifest.ts";
import { countPassed } from "../../run/assess.ts";
import { nextStepFor, pitfallAddress } from "../output/student-page.ts";
import { describe, type LabResult, PART_NAMES, reasonFor, scoreOf } from "../results.ts";

export interface GradescopeResults {
  score: number;
  output: string;
  output_format: "text";
  test_output_format: "text";
  tests: { name: string; score: number; max_score: 1; status: string; visibility: string; output: string }[];
  extra_data: { version: 1 };
}

export function gradescopeResults(results: Pick<LabResult, "lab" | "marks">[], language: Language): GradescopeResults {
  const marks = results.flatMap(({ lab, marks: own }) =>
    own.map((mark) => ({
      ...mark,
      lab,
      tests: mark.tests.filter(({ hidden }) => !hidden),
      title: mark.part === "lab" ? lab.name : `${lab.name} ${PART_NAMES.homework[language]}`,
    })),
  );
  const visible: GradescopeResults = {
    score: countPassed(marks.flatMap(({ tests }) => tests)),
    output: marks.map((mark) => `${mark.title}: ${scoreOf(mark)}. ${reasonFor(mark, language)}`.trim()).join("\n"),
    // Failures quote what a student's code said, which must not be shown as HTML.
    output_format: "text",
    test_output_format: "text",
    tests: marks.flatMap((mark) =>
      mark.tests.map(({ id, passed, hints, problem = mark.obstacle }) => {
        const advice = [
          problem && describe(problem, language),
          hints[0]?.[language],
          nextStepFor(mark.lab, mark, language),
          ...mark.pitfalls
            .filter(({ fails }) => fails.includes(id))
            .map((pitfall) => `${pitfall.title[language]}: ${pitfallAddress(mark.lab, pitfall, language)}`),
        ];
        return testEntry(`${mark.title}: ${id}`, passed, "visible", passed ? "" : advice.filter(Boolean).join("\n\n"));
      }),
    ),
    extra_data: { version: 1 },
  };
  const hidden = results.map(({ lab, marks: own }): HiddenResults[number] => [
    lab.name,
    own.flatMap(({ tests }) => tests.filter((test) => test.hidden).map(({ passed }) => passed)),
  ]);
  return withHiddenTests(visible, hidden, language);
}

/** For each lab, whether each of its hidden tests passed. */
export type HiddenResults = [lesson: string, passed: boolean[]][];

/** A hidden test has only a number: its name, its hints and its failure would each give it away. */
export function withHiddenTests(
  results: GradescopeResults,
  hidden: HiddenResults,
  language: Language,
): GradescopeResults {
  const title = { en: "hidden test", zh: "隐藏测试" }[language];
  const tests = hidden.flatMap(([lesson, passes]) =>
    passes.map((passed, index) => testEntry(`${lesson}: ${title} ${index + 1}`, passed, "after_published", "")),
  );
  return {
    ...results,
    score: results.score + tests.filter(({ score }) => score > 0).length,
    tests: [...results.tests, ...tests],
  };
}

function testEntry(
  name: string,
  passed: boolean,
  visibility: string,
  output: string,
): GradescopeResults["tests"][number] {
  return { name, score: passed ? 1 : 0, max_score: 1, status: passed ? "passed" : "failed", visibility, output };
}
