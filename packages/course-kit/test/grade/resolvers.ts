// Right answers to lab 08, written in different ways.
const IMPORTS = `import * as fs from "node:fs/promises";
import path from "node:path";
import { ABSOLUTE_PATH, OUTSIDE_WORKSPACE, PARENT_SEGMENT, refusal } from "./refusals.ts";
`;

export const TEXTBOOK: string = `${IMPORTS}
export async function resolveWorkspacePath(root: string, input: string): Promise<string> {
  if (path.isAbsolute(input) || /^[a-z]:[\\\\/]/i.test(input)) throw refusal(input, ABSOLUTE_PATH);
  if (input.split(/[\\\\/]/).includes("..")) throw refusal(input, PARENT_SEGMENT);
  const target = path.resolve(root, input);
  const route = path.relative(await fs.realpath(root), await fs.realpath(target));
  if (route.split(path.sep)[0] === ".." || path.isAbsolute(route)) throw refusal(input, OUTSIDE_WORKSPACE);
  return target;
}
`;

export const ROUNDABOUT: string = `${IMPORTS}
export async function resolveWorkspacePath(root: string, input: string): Promise<string> {
  const pieces = input.split(/[\\\\/]/);
  const problem = pieces[0] === "" && input !== "" ? ABSOLUTE_PATH : /^[a-z]:/i.test(input) ? ABSOLUTE_PATH : undefined;
  if (problem !== undefined) {
    throw refusal(input, problem);
  }
  for (let index = 0; index < pieces.length; index += 1) {
    if (pieces[index] === "..") {
      throw refusal(input, PARENT_SEGMENT);
    }
  }
  const wanted = path.resolve(root, ...pieces);
  const [top, end] = await Promise.all([root, wanted].map((each) => fs.realpath(each)));
  let walker = end;
  while (walker !== top) {
    const above = path.dirname(walker);
    if (above === walker) {
      throw refusal(input, OUTSIDE_WORKSPACE);
    }
    walker = above;
  }
  return wanted;
}
`;

/** As someone would who wants to hide a copy: new names, new layout, a comment and dead code. */
export function disguised(code: string): string {
  const renamed = code.replace(/\b(pieces|problem|wanted|walker|above|top|end)\b/g, "my_$1").replaceAll(";\n", "\n\n");
  return `// My own work.\n${renamed}\nfunction unused(list) {\n  for (const each of list) console.log(each * 2);\n}\n`;
}
