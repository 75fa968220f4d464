// Every change that the desk makes. Each names the revision that its page showed, and is refused if the file has moved on.
import { z } from "zod";
import { CourseError } from "../../lab/files.ts";
import { lessonSchema, markSchema, overallSchema } from "../class/records.ts";
import { isStudent, listRecords } from "../class/scores.ts";
import { revisionOf, type Shelf } from "../class/shelf.ts";
import { giveWork } from "../class/work.ts";
import { type Desk, found } from "./desk.ts";

export class Stale extends CourseError {
  constructor() {
    super({
      en: "This was changed in another tab, or by someone else. Reload to see their version.",
      zh: "这一项已在另一个标签页里或被别人改过。请刷新页面查看最新内容。",
    });
  }
}

const text = z.string();
const fields = z.record(text, z.unknown());
const markEdit = z.object({
  lesson: text,
  item: text,
  outOf: z.number(),
  points: z.number().optional(),
  comment: text,
  /** Identical answers are marked together. */
  marks: z.array(z.object({ student: text, revision: text, work: text })).min(1),
});
const formEdit = z.object({ lesson: text.default(""), student: text.default(""), revision: text, values: fields });

/** Each is synchronous from its check to its write, and returns the new revision of each file. */
export const EDITS: Record<string, (desk: Desk, body: unknown) => { revisions: string[] }> = {
  mark(desk, body) {
    const { lesson, item, marks, ...mark } = markEdit.parse(body);
    const { assignment, items, scores } = desk.lesson(lesson);
    const shelf = desk.folder.marks(
      assignment.name,
      found(items.find(({ id, kind }) => id === item && kind !== "tests")).id,
    );
    z.number().max(mark.outOf).optional().parse(mark.points);
    const records = marks.map(({ student, revision, work }) => {
      found(scores.find((score) => score.student.key === student));
      checkRevision(shelf, student, revision);
      return [student, markSchema.parse({ ...mark, work })] as const;
    });
    return { revisions: records.map(([student, record]) => revisionOf(shelf.write(student, record))) };
  },

  overall(desk, body) {
    const { lesson, student, revision, values } = formEdit.parse(body);
    const { assignment, scores } = desk.lesson(lesson);
    found(scores.find((score) => score.student.key === student));
    const shelf = desk.folder.overall(assignment.name);
    checkRevision(shelf, student, revision);
    const late = values.late === "yes" ? true : values.late === "no" ? false : undefined;
    const record = overallSchema.parse({ ...values, late, adjustment: values.adjustment ?? 0 });
    return { revisions: [revisionOf(shelf.write(student, record))] };
  },

  lesson(desk, body) {
    const { lesson, revision, values } = formEdit.parse(body);
    const { assignment, items, settings } = desk.lesson(lesson);
    checkRevision(desk.folder.lessons, assignment.name, revision);
    const changed = items.flatMap(({ id, points }) => (values[id] === points ? [] : [[id, values[id]]]));
    const { weight, latePenalty, due } = values;
    const points = { ...settings.points, ...Object.fromEntries(changed) };
    const record = lessonSchema.parse({
      ...settings,
      points,
      weight,
      latePenalty: latePenalty ?? 0,
      due: due || undefined,
    });
    return { revisions: [revisionOf(desk.folder.lessons.write(assignment.name, record))] };
  },

  match({ folder, assignments }, body) {
    const { student, revision, values } = formEdit.parse(body);
    const { owners, action } = z.object({ owners: z.array(text), action: text.optional() }).parse(values);
    const records = listRecords(folder.students.all());
    const { key } = found(records.find((each) => each.key === student && each.from !== "roster"));
    const record = found(checkRevision(folder.students, key, revision));
    for (const owner of owners) found(records.find((each) => each.key === owner && owner !== key && isStudent(each)));
    if (action === "ignore") folder.students.write(key, { ...record, givenTo: record.givenTo ?? [] });
    else if (action === "add") folder.students.write(key, { ...record, from: "download", candidates: undefined });
    else giveWork(folder, assignments, key, owners);
    return { revisions: [revisionOf(folder.students.read(key))] };
  },
};

function checkRevision<T extends object>(shelf: Shelf<T>, key: string, revision: string): T | undefined {
  const record = shelf.read(key);
  if (revisionOf(record) !== revision) throw new Stale();
  return record;
}
