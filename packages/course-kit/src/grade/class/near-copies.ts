// Near-identical work in one lesson of a class. Finding it takes seconds, so the result is saved under the hash of that work.
import { z } from "zod";
import { findNearCopies, type NearCopies } from "../similarity.ts";
import type { ClassFolder } from "./folder.ts";
import type { LessonScores } from "./scores.ts";
import { shortHash } from "./shelf.ts";

const group = z.object({ kind: z.enum(["code", "answers"]), students: z.array(z.string()), overlap: z.number() });
const savedSchema = z.object({ groups: z.array(group) });

/** `students` in each group are keys. */
export function nearCopies(folder: ClassFolder, { assignment, scores }: LessonScores): NearCopies[] {
  const { starter, name } = assignment;
  if (!starter) return [];
  const works = scores
    .toSorted((a, b) => (a.student.key < b.student.key ? -1 : 1))
    .flatMap(({ student, work, status }) => {
      const code = status === "not-started" ? undefined : work?.code;
      return work
        ? { student: student.key, team: work.team, code, answers: Object.values(work.answers).join("\n") }
        : [];
    });
  const [shelf, key] = [folder.shelf(savedSchema, "similar", name), shortHash(JSON.stringify(works))];
  const saved = shelf.read(key);
  if (saved) return saved.groups;
  const withCode = works.map((work) => ({ ...work, code: work.code ? folder.readFiles(work.code) : undefined }));
  return shelf.write(key, { groups: findNearCopies(starter, withCode) }).groups;
}
