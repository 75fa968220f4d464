// What lab code may import.
import { isBuiltin } from "node:module";
import { readSource } from "../lab/files.ts";
import { coursePackages, type Lab, sourceDir } from "../lab/lab.ts";
import { readShippedRecord } from "../lab/shipped.ts";
import { type Import, scanSource } from "./imports.ts";
import { type Problem, problem } from "./problem.ts";

const PRODUCT = "@coding-agent/tools";

/**
 * The first import that would stand in for the exercise or reach the test runner. Students may use their own files,
 * Node, the course's dependencies, and those functions of the product that the lab's own solutions use.
 */
export function refusedImport(lab: Lab, imports: Import[]): Problem | undefined {
  const packages = coursePackages(lab);
  const isOpen = (from: string) =>
    isBuiltin(from) ? !/^(node:)?module$/.test(from) : from !== PRODUCT && packages.includes(from);

  for (const { from, names, local, place } of imports) {
    if (from === undefined) {
      return problem("An import must name its module in plain quotes.", "导入的模块名必须是普通的字符串字面量。", [
        place,
      ]);
    }
    if (from === PRODUCT) {
      const refusal = refusedFunction(lab, names);
      if (refusal) return { ...refusal, places: [place] };
    } else if (!local && !isOpen(from)) {
      return problem(
        `"${from}" may not be imported. Use files in src, Node's modules (but not node:module) or ${packages.join(", ")}.`,
        `不能导入 "${from}"。可以使用 src 里的文件、Node 内置模块（node:module 除外）和 ${packages.join("、")}。`,
        [place],
      );
    }
  }
  return undefined;
}

/** What the lab's solutions import from the product. The students' edition has a record of it in their place. */
export function productImports(lab: Lab): string[] {
  const record = readShippedRecord(lab.dir);
  if (record) return record.productImports;
  const names = (["solution", "homework-solution"] as const)
    .flatMap((side) => scanSource(readSource(sourceDir(lab, side))).imports)
    .flatMap(({ from, names }) => (from === PRODUCT ? names : []));
  return [...new Set(names)].sort();
}

function refusedFunction(lab: Lab, names: string[]): Problem | undefined {
  const lent = productImports(lab);
  // Types, constants and ToolError start with a capital, and solve no exercise.
  const isFunction = (name: string) => !/^[A-Z]/.test(name);
  const name = names.find((name) => isFunction(name) && !lent.includes(name));
  if (name === undefined) return undefined;
  const allowed = lent.filter(isFunction);
  return problem(
    `This lab may not import ${name} from ${PRODUCT}: write that part yourself. Functions it may import: ${allowed.join(", ") || "none"}.`,
    `本实验不能从 ${PRODUCT} 导入 ${name}，这部分要自己写。可以导入的函数：${allowed.join("、") || "无"}。`,
  );
}
