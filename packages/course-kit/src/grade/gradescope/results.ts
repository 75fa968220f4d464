// One student's marks as Gradescope's results.json, at a point a test. Students read it.
import type { Language } from "../../lab/manifest.ts";
import { countPassed } from "../../run/assess.ts";
import { describe, type LabResult, PART_NAMES, reasonFor, scoreOf } from "../results.ts";

export function gradescopeResults(results: Pick<LabResult, "lab" | "marks">[], language: Language): object {
  const marks = results.flatMap(({ lab, marks: own }) =>
    own.map((mark) => ({
      ...mark,
      title: mark.part === "lab" ? lab.name : `${lab.name} ${PART_NAMES.homework[language]}`,
    })),
  );
  // The summary shows at once, so it must tell nothing of the hidden tests.
  const summaries = marks.map((mark) => {
    const shown = { ...mark, tests: mark.tests.filter(({ hidden }) => !hidden) };
    return `${mark.title}: ${scoreOf(shown)}. ${reasonFor(shown, language)}`.trim();
  });
  return {
    score: countPassed(marks.flatMap(({ tests }) => tests)),
    output: summaries.join("\n"),
    // Failures quote what a student's code said, which must not be shown as HTML.
    output_format: "text",
    test_output_format: "text",
    tests: marks.flatMap(({ title, tests, obstacle }) =>
      tests.map(({ id, passed, hidden, hints, problem = obstacle }) => ({
        name: `${title}: ${id}`,
        score: passed ? 1 : 0,
        max_score: 1,
        status: passed ? "passed" : "failed",
        visibility: hidden ? "after_published" : "visible",
        output: passed
          ? ""
          : [problem && !hidden && describe(problem, language), hints[0]?.[language]].filter(Boolean).join("\n\n"),
      })),
    ),
    extra_data: { version: 1 },
  };
}
