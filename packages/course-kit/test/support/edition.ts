import { appendFileSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { copyFolder } from "../../../tools/test/support/copy-folder.ts";
import { labMain } from "../../src/cli/lab.ts";
import { verifyLessonMain } from "../../src/cli/verify-lesson.ts";
import { writeText } from "../../src/lab/files.ts";
import { loadLab } from "../../src/lab/lab.ts";
import { deriveQuestions } from "../../src/lab/starter.ts";
import { type Changes, makeLab, NAME, REPOSITORY } from "./fixture-lab.ts";
import { startInProcess } from "./terminal.ts";

export const IN_LAB = `bootcamps/coding-agent/labs/${NAME}`;

/** The commands of the checkout at `root`, and its files. Git gets none of this machine's settings. */
export function checkoutAt(root: string) {
  const env = { GIT_CONFIG_GLOBAL: join(root, "no-such-config"), GIT_CONFIG_NOSYSTEM: "1" };
  return {
    root,
    lab: (...args: string[]) => startInProcess(labMain, root, args, { env }).ended,
    gate: (...args: string[]) => startInProcess(verifyLessonMain, root, args, { env }).ended,
    read: (path: string) => readFileSync(join(root, path), "utf8"),
    has: (path: string) => existsSync(join(root, path)),
    write: (path: string, text: string | Buffer) => writeText(join(root, path), text),
    append: (path: string, text: string) => appendFileSync(join(root, path), text),
    edit(path: string, from: string | RegExp, to: string) {
      const text = this.read(path);
      if (text.replace(from, to) === text) throw new Error(`${path} does not hold ${from}`);
      this.write(path, text.replace(from, to));
    },
    /** Stands in for `pnpm install`. */
    install: () =>
      symlinkSync(join(REPOSITORY, "node_modules"), join(root, "bootcamps/coding-agent/node_modules"), "junction"),
  };
}

/** An instructor's checkout of the fixture course, with a second lab, and folders for an edition and a student. */
export function makeStaff(changes: Changes = {}) {
  const { root, dir } = makeLab(changes);
  copyFolder(dir, join(dir, "..", "02-again"));
  const staff = checkoutAt(root);
  staff.write(`${IN_LAB}/../02-again/starter/ANSWERS.md`, deriveQuestions(loadLab(join(dir, "..", ".."), "02-again")));
  staff.write("package.json", '{ "scripts": { "lab": "node scripts/lab.ts", "verify:lesson": "x" } }');
  staff.write("pnpm-lock.yaml", "lockfileVersion: '9.0'\nimporters: { .: {} }\npackages: {}\nsnapshots: {}\n");
  staff.write(".gitignore", "node_modules\n/.lab/\n");
  return { staff, edition: checkoutAt(join(root, "edition")), student: checkoutAt(join(root, "学生 甲")) };
}
