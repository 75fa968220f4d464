// A class folder: where each kind of record lies in it.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { z } from "zod";
import { CourseError, type SourceFiles } from "../../lab/files.ts";
import { fingerprint } from "../../lab/student-code.ts";
import * as records from "./records.ts";
import { Shelf, shortHash, writeAtomically } from "./shelf.ts";

export class ClassFolder {
  readonly dir: string;
  readonly courseDir: string;
  readonly students: Shelf<records.StudentRecord>;
  readonly lessons: Shelf<records.LessonRecord>;
  readonly #shelves = new Map<string, unknown>();

  /** With `mayBeNew`, a missing or empty folder is accepted too, and `create` makes it a class. */
  constructor(dir: string, courseDir: string, mayBeNew = false) {
    this.dir = dir;
    this.courseDir = courseDir;
    this.students = this.shelf(records.studentSchema, "students");
    this.lessons = this.shelf(records.lessonSchema, "lessons");
    const course = this.shelf(records.classSchema).read("class")?.course;
    if (course === basename(courseDir) || (course === undefined && mayBeNew && isEmpty(dir))) return;
    throw new CourseError(
      course === undefined
        ? {
            en: `${dir} is not a class folder. Start one in a new or empty folder: pnpm lab grade <download> --class <folder>`,
            zh: `${dir} 不是班级文件夹。请在新的或空的文件夹里新建一个：pnpm lab grade <下载的文件> --class <文件夹>`,
          }
        : {
            en: `${dir} is a class of the course ${course}. Add --course ${course}.`,
            zh: `${dir} 是课程 ${course} 的班级。请加上 --course ${course}。`,
          },
    );
  }

  create(): void {
    this.shelf(records.classSchema).write("class", { course: basename(this.courseDir) });
    const ignored = join(this.dir, ".gitignore");
    if (!existsSync(ignored)) writeAtomically(ignored, "*.tmp\n");
  }

  work(lesson: string): Shelf<records.WorkRecord> {
    return this.shelf(records.workSchema, "work", lesson);
  }

  results(lesson: string): Shelf<records.ResultRecord> {
    return this.shelf(records.resultSchema, "results", lesson);
  }

  marks(lesson: string, item: string): Shelf<records.MarkRecord> {
    return this.shelf(records.markSchema, "marks", lesson, item);
  }

  overall(lesson: string): Shelf<records.OverallRecord> {
    return this.shelf(records.overallSchema, "marks", lesson, "overall");
  }

  /** Students' files are kept inside JSON, so that no name which they chose reaches the disk. Returns their hash. */
  saveFiles(files: SourceFiles): string {
    const hash = hashOfFiles(files);
    this.shelf(records.codeSchema, "code").write(hash, { files: Object.fromEntries(files) });
    return hash;
  }

  readFiles(hash: string): SourceFiles {
    const record = this.shelf(records.codeSchema, "code").read(hash);
    if (record) return new Map(Object.entries(record.files));
    const file = join(this.dir, "code", `${hash}.json`);
    throw new CourseError({
      en: `${file} is missing. If the class is shared through git, whoever added this work must commit that file.`,
      zh: `缺少 ${file}。如果班级文件夹通过 git 共享，加入这份作业的人需要提交这个文件。`,
    });
  }

  /** The latest test results of a lesson, by the hash of the code. */
  resultsByCode(lesson: string): Map<string, records.ResultRecord> {
    return new Map([...this.results(lesson).all()].map(([key, result]) => [key.replace(/-.*/, ""), result]));
  }

  /** Earlier results stay, because git would take a removed file and a new one for a rename, and those can conflict. */
  saveResult(lesson: string, code: string, result: records.ResultRecord): void {
    const folder = join(this.dir, "results", lesson);
    const earlier = (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.startsWith(code));
    const run = String(earlier.length + 1).padStart(4, "0");
    this.results(lesson).write(`${code}-${run}-${shortHash(JSON.stringify(result))}`, result);
  }

  shelf<T extends object>(schema: z.ZodType<T>, ...path: string[]): Shelf<T> {
    const dir = join(this.dir, ...path);
    if (!this.#shelves.has(dir)) this.#shelves.set(dir, new Shelf(dir, schema));
    return this.#shelves.get(dir) as Shelf<T>;
  }
}

export function hashOfFiles(files: SourceFiles): string {
  return fingerprint(files).slice(0, 24);
}

/** A new git repository, perhaps with a README and the roster, counts as empty. */
function isEmpty(dir: string): boolean {
  const stats = statSync(dir, { throwIfNoEntry: false });
  return !stats || (stats.isDirectory() && readdirSync(dir).every((name) => /^\.|^README|\.csv$/i.test(name)));
}
