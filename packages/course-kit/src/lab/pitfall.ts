// Derives a wrong version of a lab from its solution.
import { join } from "node:path";
import { CourseError, readSource, readText, type SourceFiles } from "./files.ts";
import { type Lab, sourceDir } from "./lab.ts";

/**
 * The solution with `pitfalls/<id>.diff` applied. A hunk starts with `@@ <file>` and is placed by its text alone,
 * so that editing the solution elsewhere does not break it. Text before the first hunk is a comment.
 */
export function derivePitfall(lab: Lab, id: string): SourceFiles {
  const refusal = (reason: string) => new CourseError(`pitfalls/${id}.diff: ${reason}`);
  const files = readSource(sourceDir(lab, "solution"));
  const hunks = readText(join(lab.dir, "pitfalls", `${id}.diff`))
    .split(/^@@ /m)
    .slice(1);
  if (hunks.length === 0) throw refusal('it has no hunk; start one with "@@ <file in solution/src>"');

  for (const hunk of hunks) {
    const [header = "", ...lines] = hunk.trimEnd().split("\n");
    const path = header.trim();
    const text = files.get(path);
    if (text === undefined) throw refusal(`solution/src has no file "${path}"`);
    const stray = lines.find((line) => /^[^ +-]/.test(line));
    if (stray) throw refusal(`"${stray}" must start with a space, + or -`);

    const without = (sign: string) => lines.filter((line) => !line.startsWith(sign)).map((line) => line.slice(1));
    const source = text.split("\n");
    const before = without("+");
    const places = [...source.keys()].filter((start) => before.every((line, index) => source[start + index] === line));
    if (places.length !== 1) throw refusal(`a hunk fits ${places.length} places in ${path}; it must fit exactly one`);
    source.splice(places[0] as number, before.length, ...without("-"));
    files.set(path, source.join("\n"));
  }
  return files;
}
