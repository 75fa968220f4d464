import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import { toJson, writeText } from "../lab/files.ts";
import type { Suite } from "../lab/manifest.ts";
import type { Grade } from "./mark.ts";

export interface GradeBook {
  version: 1;
  suite: Suite;
  sandbox: boolean;
  grades: Grade[];
}

export const CSV_FILE = "grades.csv";
export const JSON_FILE = "grades.json";
export const GRADESCOPE_DIR = "gradescope";

const COLUMNS = ["student", "lesson", "passed", "total", "status", "pitfalls", "note"];

export function writeGradeBook(out: string, book: GradeBook): void {
  writeText(join(out, JSON_FILE), toJson(book));
  const rows = book.grades.map((grade) => ({
    ...grade,
    student: keptAsText(grade.student),
    pitfalls: grade.pitfalls.join(" "),
    note: grade.note.replace(/\s+/g, " "),
  }));
  // Without a BOM, Excel reads the file in the system's code page and garbles Chinese.
  const excel = { bom: true, record_delimiter: "windows", escape_formulas: true, quoted_match: /[\r\n;\t]/ } as const;
  writeText(join(out, CSV_FILE), stringify(rows, { header: true, columns: COLUMNS, ...excel }));
}

/** A spreadsheet would turn 007 into 7, 202400000123 into 2.024E+11 and 3-12 into a date. */
function keptAsText(name: string): string {
  const survives = /^[1-9]\d{0,10}$/.test(name) || !/^\s*\d[\d\s.,:%e-]*$/i.test(name);
  return survives ? name : `'${name}`;
}

/** One student's grades as a Gradescope autograder reports them, at a point a test. */
export function writeGradescope(out: string, student: string, grades: Grade[]): void {
  const summary = ({ lesson, passed, total, status, note }: Grade) =>
    `${lesson}: ${passed}/${total} ${status}. ${note}`;
  const results = {
    score: grades.reduce((sum, { passed }) => sum + passed, 0),
    output: grades.map((grade) => summary(grade).trim()).join("\n"),
    // Failures quote what a student's code said, which must not be shown as HTML.
    output_format: "text",
    test_output_format: "text",
    tests: grades.flatMap(({ lesson, tests, note }) =>
      tests.map(({ id, passed, failure }) => ({
        name: `${lesson}: ${id}`,
        score: passed ? 1 : 0,
        max_score: 1,
        status: passed ? "passed" : "failed",
        output: passed ? "" : (failure ?? note),
      })),
    ),
    extra_data: { version: 1 },
  };
  writeText(join(out, GRADESCOPE_DIR, student, "results.json"), toJson(results));
}
