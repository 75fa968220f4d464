// Finds the courses of a checkout: each folder under bootcamps/ is one.
import { existsSync, readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { z } from "zod";
import { CourseError, readJson } from "./files.ts";

export interface Course {
  name: string;
  dir: string;
  /** Holds its progress, backups and marks. */
  stateDir: string;
  /** Whether it is the one that a command means when it names none. */
  isDefault: boolean;
}

export function listCourses(root: string): Course[] {
  const parent = join(root, "bootcamps");
  const names = (existsSync(parent) ? readdirSync(parent) : [])
    .filter((name) => ["labs", "package.json"].some((part) => existsSync(join(parent, name, part))))
    .sort();
  const main = defaultName(root, names);
  return names.map((name) => ({
    name,
    dir: join(parent, name),
    stateDir: name === main ? join(root, ".lab") : join(root, ".lab", "courses", name),
    isDefault: name === main,
  }));
}

/** The name of the course that `folder` lies in. */
export function courseAround(root: string, folder: string): string | undefined {
  const [top, name] = relative(root, folder).split(sep);
  return top === "bootcamps" ? name : undefined;
}

/**
 * The course of that name; without one, the `defaultCourse` of the checkout's package.json, or its only course.
 * @example findCourse(root, courseAround(root, process.cwd())).dir
 */
export function findCourse(root: string, name?: string): Course {
  const courses = listCourses(root);
  const course = courses.find((each) => (name === undefined ? each.isDefault : each.name === name));
  if (course) return course;
  const known = courses.map((each) => each.name).join(", ") || "-";
  throw new CourseError({
    en: `${name ? `Unknown course ${JSON.stringify(name)}.` : "Name a course with --course."} Courses in bootcamps: ${known}`,
    zh: `${name ? `没有 ${JSON.stringify(name)} 这门课程。` : "请用 --course 指定一门课程。"}bootcamps 里的课程：${known}`,
  });
}

function defaultName(root: string, names: string[]): string | undefined {
  if (names.length === 1) return names[0];
  const file = join(root, "package.json");
  return existsSync(file)
    ? readJson(file, z.object({ defaultCourse: z.string().optional() })).defaultCourse
    : undefined;
}
