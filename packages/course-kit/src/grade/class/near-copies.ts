// Near-identical work in one lesson of a class. Finding it takes seconds, so the result is cached outside git.
import { z } from "zod";
import { findNearCopies, type NearCopies } from "../similarity.ts";
import type { ClassFolder } from "./folder.ts";
import type { LessonScores } from "./scores.ts";
import { shortHash } from "./shelf.ts";

const group = z.object({ kind: z.enum(["code", "answers"]), students: z.array(z.string()), overlap: z.number() });
const cacheSchema = z.object({ of: z.string(), groups: z.array(group) });

/** `students` in each group are keys. */
export function nearCopies(folder: ClassFolder, { assignment, scores }: LessonScores): NearCopies[] {
  const { starter, name } = assignment;
  if (!starter) return [];
  const works = scores.flatMap(({ student, work, status }) => {
    const code = status === "not-started" ? undefined : work?.code;
    return work ? { student: student.key, team: work.team, code, answers: Object.values(work.answers).join("\n") } : [];
  });
  const [cache, of] = [folder.shelf(cacheSchema, "cache"), shortHash(JSON.stringify(works))];
  const cached = cache.read(name);
  if (cached?.of === of) return cached.groups;
  const withCode = works.map((work) => ({ ...work, code: work.code ? folder.readFiles(work.code) : undefined }));
  return cache.write(name, { of, groups: findNearCopies(starter, withCode) }).groups;
}
