// Marks every student on every lab, then compares their work with each other's.
import pLimit from "p-limit";
import { readSource, type SourceFiles } from "../lab/files.ts";
import { sourceDir } from "../lab/lab.ts";
import type { Localized } from "../lab/manifest.ts";
import { withoutRegionMarks } from "../lab/regions.ts";
import { fingerprint } from "../lab/student-code.ts";
import { type Chosen, chooseAnswers, chooseCode } from "./input/choose.ts";
import type { Findings } from "./input/search.ts";
import type { Starter } from "./input/starters.ts";
import type { Submission } from "./input/submissions.ts";
import { type Marking, mark } from "./mark.ts";
import { nameStudents } from "./output/names.ts";
import type { ClassResult, LabResult, Mark, StudentResult } from "./results.ts";
import { findNearCopies } from "./similarity.ts";

export interface Searched {
  submission: Submission;
  findings: Findings;
}

export interface ClassMarking extends Marking {
  /** How many submissions run at once. */
  jobs: number;
  onMarked?: (student: StudentResult) => void;
}

const ABSENT: Chosen = { status: "missing", reason: { en: "Nothing was handed in.", zh: "没有提交任何内容。" } };
export const A_COPY: Localized = { en: "Identical to the solution.", zh: "与参考答案完全相同。" };

export async function markClass(
  searched: Searched[],
  starters: Starter[],
  marking: ClassMarking,
): Promise<Pick<ClassResult, "students" | "similar">> {
  const names = nameStudents(searched.map(({ submission }) => submission));
  const codeOf = new Map<LabResult, SourceFiles>();
  // The same code gets the same marks, so a team's work runs once.
  const runs = new Map<string, Promise<Mark[]>>();

  async function markLab({ submission, findings }: Searched, starter: Starter): Promise<LabResult> {
    const { lab } = starter;
    const isOnlyLab = starters.length === 1;
    const chosen = submission.absent ? ABSENT : chooseCode(findings, starter, isOnlyLab);
    const answers = chooseAnswers(findings, starter, isOnlyLab).join("\n\n").trim() || undefined;
    if (!("code" in chosen)) return { lab, marks: await mark(starter, chosen, marking), answers, notes: [] };

    const key = `${lab.name} ${fingerprint(chosen.code)}`;
    const marks = runs.get(key) ?? mark(starter, chosen, marking);
    runs.set(key, marks);
    const notes: Localized[] = [
      ...(isSolution(chosen.code, starter) ? [A_COPY] : []),
      ...findings.unopened.slice(0, 2),
    ];
    const result = { lab, marks: await marks, source: chosen.source, answers, notes };
    if (result.marks[0]?.status !== "not-started") codeOf.set(result, chosen.code);
    return result;
  }

  const limit = pLimit(marking.jobs);
  const students = await Promise.all(
    searched.map((each, index) =>
      limit(async () => {
        const { nodes: _nodes, ...person } = each.submission;
        const student: StudentResult = { ...person, ...(names[index] as (typeof names)[number]), labs: [] };
        for (const starter of starters) student.labs.push(await markLab(each, starter));
        marking.onMarked?.(student);
        return student;
      }),
    ),
  );

  const similar = starters.flatMap((starter, index) => {
    const works = students.map(({ student, team, labs }) => {
      const result = labs[index] as LabResult;
      return { student, team, code: codeOf.get(result), answers: result.answers };
    });
    return findNearCopies(starter, works).map((group) => ({ lesson: starter.lab.name, ...group }));
  });
  return { students, similar };
}

export function isSolution(code: SourceFiles, { lab }: Starter): boolean {
  const solution = readSource(sourceDir(lab, "solution"));
  return fingerprint(withoutRegionMarks(solution)) === fingerprint(withoutRegionMarks(code));
}
