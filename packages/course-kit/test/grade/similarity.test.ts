import { join } from "node:path";
import { expect, test } from "vitest";
import { starterOf } from "../../src/grade/input/starters.ts";
import { codeGrams, findSimilar, textGrams } from "../../src/grade/similarity.ts";
import { readSource } from "../../src/lab/files.ts";
import { findLab, loadLab, sourceDir } from "../../src/lab/lab.ts";
import { REPOSITORY } from "../support/fixture-lab.ts";
import { disguised, ROUNDABOUT, TEXTBOOK } from "./resolvers.ts";

const courseDir = join(REPOSITORY, "bootcamps", "coding-agent");
const labOf = (lesson: string) => loadLab(courseDir, findLab(courseDir, lesson));
const solutionOf = (lesson: string) => readSource(sourceDir(labOf(lesson), "solution"));
const given = starterOf(labOf("08")).files;
const withResolver = (code: string) => new Map(given).set("workspace-path.ts", code);

function groups(lesson: string, works: Record<string, Map<string, string>>, team?: string) {
  const list = Object.entries(works).map(([student, files]) => ({ student, team, grams: codeGrams(files) }));
  const found = findSimilar(list, codeGrams(starterOf(labOf(lesson)).files), codeGrams(solutionOf(lesson)));
  return found.map(({ students }) => students);
}

test("lists disguised copies as one group, but not a team", () => {
  const [ana, bo, cy, di] = [ROUNDABOUT, TEXTBOOK, disguised(ROUNDABOUT), ROUNDABOUT].map(withResolver);
  expect(groups("08", { ana, bo, cy, di })).toEqual([["ana", "cy", "di"]]);
  expect(groups("08", { ana, di }, "one team")).toEqual([]);
});

test("allows for short answers that are alike by nature, but not for long ones", () => {
  const [ana, bo] = [TEXTBOOK, TEXTBOOK.replaceAll("route", "rel")].map(withResolver);
  expect(groups("08", { ana, bo, cy: solutionOf("08"), di: solutionOf("08"), ed: given, fay: given })).toEqual([]);
  expect(groups("14", { ana: solutionOf("14"), bo: solutionOf("14") })).toEqual([["ana", "bo"]]);
});

test("takes a shared comment as evidence, however short the code", () => {
  const comment =
    "// I first tried comparing the two strings but my roommate showed me that a link can point anywhere at all,\n// so now both sides get resolved before we look at the way from the one to the other, which seems to do the trick here\n";
  const code = withResolver(comment + TEXTBOOK);
  expect(groups("08", { ana: code, bo: code, cy: withResolver(TEXTBOOK) })).toEqual([["ana", "bo"]]);
});

test("compares written answers without the questions, in Chinese too", () => {
  const question =
    "请写出另一个进程赢得竞态的步骤，并说明为什么再检查一次也没有用。请分步骤作答，每一步写明是哪个进程做了什么。";
  const long =
    "攻击者先准备一个普通目录，等我们检查完路径，立刻把它换成指向外部的链接，于是读取时就跑到了工作区外面，第二次检查之后同样存在空隙。";
  const texts = { ana: long, bo: `${long}以上。`, cy: "检查和使用之间有空隙。", di: "检查和使用之间有空隙。" };
  const works = Object.entries(texts).map(([student, text]) => ({ student, grams: textGrams(question + text) }));
  expect(findSimilar(works, textGrams(question), new Set())).toEqual([{ students: ["ana", "bo"], overlap: 100 }]);
});
