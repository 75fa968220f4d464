// Tells which lessons a download is for, when the instructor has not said.
import { CourseError } from "../lab/files.ts";
import type { Ui } from "../ui/ui.ts";
import type { Assignment } from "./class/assignment.ts";
import { chooseWork } from "./class/work.ts";
import type { Searched } from "./mark-class.ts";

/**
 * The lessons that most students have begun, since one student who works ahead must not earn the others a zero.
 * `marked` are those that the class already has. If a download brings new lessons, it is for those alone.
 */
export function assignmentsSet(
  searched: Searched[],
  known: Assignment[],
  marked: Assignment[],
  download: string,
): Assignment[] {
  const begun = new Map(known.map((assignment) => [assignment, whoBegan(searched, assignment)]));
  const workers = new Set([...begun.values()].flat()).size;
  const count = (assignment: Assignment) => begun.get(assignment)?.length ?? 0;
  const usual = known.filter((assignment) => count(assignment) > workers / 2);
  const fresh = usual.filter((each) => !marked.includes(each) && (workers > 1 || marked.length === 0));
  const chosen = fresh.length > 0 ? fresh : marked.filter((assignment) => count(assignment) > 0);
  if (chosen.length > 0) return chosen;
  const found = known.filter(count).map((each) => `${each.name} (${count(each)})`);
  throw new CourseError(
    found.length > 0
      ? {
          en: `${download} holds work on ${found.join(", ")}. Say which lessons were set with --lesson.`,
          zh: `${download} 里有 ${found.join("、")} 的作业。请用 --lesson 指明布置的是哪几课。`,
        }
      : {
          en: `No work on any lab was recognised in ${download}. Name a lab with --lesson, and each student's row will say what is wrong.`,
          zh: `在 ${download} 里没有认出任何做过的实验。请用 --lesson 指定一课，每位学生的那一行会说明原因。`,
        },
  );
}

export function sayLeftOut(ui: Ui, searched: Searched[], known: Assignment[], chosen: Assignment[]): void {
  const others = known.flatMap((assignment) => {
    const { length } = chosen.includes(assignment) ? [] : whoBegan(searched, assignment);
    return length > 0 ? `${assignment.name} (${length}/${searched.length})` : [];
  });
  if (others.length === 0) return;
  ui.say(
    `Also begun, but marked only if --lesson names them: ${others.join(", ")}`,
    `这些课也有人做了，但要用 --lesson 指定才会评分：${others.join("、")}`,
    "yellow",
  );
}

function whoBegan(searched: Searched[], assignment: Assignment): Searched[] {
  return searched.filter(({ findings }) => {
    const chosen = chooseWork({ ...findings, unopened: [] }, assignment, false);
    return "code" in chosen || chosen.status === "unreadable";
  });
}
