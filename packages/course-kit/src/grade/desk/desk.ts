// What the desk's pages read: the class as it is on disk at each request.
import { basename } from "node:path";
import { CourseError } from "../../lab/files.ts";
import { type Assignment, listAssignments } from "../class/assignment.ts";
import { ClassFolder } from "../class/folder.ts";
import { isStudent, type LessonScores, listRecords, type Student, scoreLesson } from "../class/scores.ts";

export class NotFound extends CourseError {
  constructor() {
    super({ en: "This class has no such page.", zh: "这个班级没有这个页面。" });
  }
}

export class Desk {
  readonly folder: ClassFolder;
  readonly name: string;
  readonly assignments: Assignment[];

  constructor(dir: string, courseDir: string) {
    this.folder = new ClassFolder(dir, courseDir);
    this.name = basename(dir);
    this.assignments = listAssignments(courseDir);
  }

  /** The lessons that have been marked, in the course's order. */
  marked(): Assignment[] {
    const lessons = this.folder.lessons.all();
    return this.assignments.filter(({ name }) => lessons.has(name));
  }

  term(): { students: Student[]; lessons: LessonScores[] } {
    const students = listRecords(this.folder.students.all()).filter(isStudent);
    const lessons = this.marked().flatMap((assignment) => scoreLesson(this.folder, assignment, students) ?? []);
    return { students, lessons };
  }

  lesson(name: string): LessonScores {
    const assignment = found(this.assignments.find((each) => each.name === name));
    return found(scoreLesson(this.folder, assignment, listRecords(this.folder.students.all()).filter(isStudent)));
  }
}

/** Names in an address or a request are only ever looked up, so none of them becomes a path. */
export function found<T>(value: T | undefined): T {
  if (value === undefined) throw new NotFound();
  return value;
}
