// Derives what a student starts with from what an author wrote.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { CourseError, readSource, readText, type SourceFiles } from "./files.ts";
import { type Lab, sourceDir } from "./lab.ts";

const REGION =
  /^([ \t]*)\/\/ #region (exercise|solution-only) *\n([\s\S]*?)^[ \t]*\/\/ #endregion *(?:\n|$(?![\s\S]))/gm;
const REGION_LINE = /^\s*\/\/\s*#(end)?region\b.*/m;
const LEADING_TODOS = /^([ \t]*\/\/ TODO.*\n)+/;

/** The starter's source as it ships: the solution with its marked regions taken out. */
export function deriveStarter(lab: Lab): SourceFiles {
  const solution = [...readSource(sourceDir(lab, "solution"))];
  if (!solution.some(([, text]) => text.includes("// #region exercise"))) {
    throw new CourseError(`${sourceDir(lab, "solution")} has no "// #region exercise"`);
  }
  return new Map(solution.map(([path, text]) => [path, openGaps(path, text, lab.manifest.marker)]));
}

/** The starter's ANSWERS.md as it ships: the lab's `answers.md`, or else a pointer to the lesson's homework. */
export function deriveQuestions(lab: Lab): string {
  const file = join(lab.dir, "answers.md");
  if (existsSync(file)) return readText(file);
  return `# ${lab.name}: written answers / 书面作答

Answer the written questions of the lesson's homework below, in either language. This file is handed in with your code.

请在下面回答本课作业里的书面问题，中英文均可。这个文件会随代码一起提交。
`;
}

function openGaps(path: string, text: string, marker: string): string {
  const refuseStrayMarks = (part: string) => {
    const stray = REGION_LINE.exec(part)?.[0].trim();
    if (stray) throw new CourseError(`solution/src/${path}: "${stray}" is unknown, unpaired or inside another region`);
  };
  const starter = text.replace(REGION, (_region, indent: string, kind: string, body: string) => {
    refuseStrayMarks(body);
    if (kind === "solution-only") return "";
    const todo = LEADING_TODOS.exec(body)?.[0] ?? `${indent}// TODO: replace the throw with your code.\n`;
    return `${todo}${indent}throw new Error(${JSON.stringify(marker)});\n`;
  });
  refuseStrayMarks(starter);
  // A removed region leaves blank lines that the formatter would not.
  return starter === text ? text : `${starter.replace(/\n{3,}/g, "\n\n").trim()}\n`;
}
