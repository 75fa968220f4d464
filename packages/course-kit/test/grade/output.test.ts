import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { gradescopeResults } from "../../src/grade/gradescope/results.ts";
import { classPage } from "../../src/grade/output/class-page.ts";
import { nameStudents } from "../../src/grade/output/names.ts";
import { studentPage } from "../../src/grade/output/student-page.ts";
import { gradebookCsv, gradesCsv } from "../../src/grade/output/tables.ts";
import { type ClassResult, testsOfPart } from "../../src/grade/results.ts";
import { both, MANIFEST, NAME, testEntry } from "../support/fixture-lab.ts";

const lab = { name: NAME, dir: "", courseDir: "", manifest: { ...MANIFEST, hidden: [testEntry("negative")] } };

/** Each student passes only "double". `text` stands wherever a student's own words can appear. */
function classOf(people: object[], text = "wrong"): ClassResult {
  const problem = (message: string) => ({
    message: both(message),
    diff: text,
    places: [{ file: text, line: 1, code: text }],
  });
  const marks = (["lab", "homework"] as const).map((part) => ({
    part,
    status: "failed",
    pitfalls: part === "lab" ? MANIFEST.pitfalls : [],
    tests: testsOfPart(lab, part).map((each) => ({
      ...each,
      passed: each.id === "double",
      problem: problem(each.hidden ? "SECRET" : text),
    })),
  }));
  const names = nameStudents(people);
  const labs = [{ lab, marks, source: text, answers: text, notes: [] }];
  const students = people.map((person, index) => ({ notes: [], ...person, ...names[index], labs }));
  const similar = [
    { lesson: NAME, kind: "code", overlap: 90, students: names.slice(0, 2).map(({ student }) => student) },
  ];
  return { labs: [lab], parts: ["lab", "homework"], students, similar, passedOver: [text], sandbox: true };
}

test("the gradebook has a row for each student, and an empty column for written answers", () => {
  const result = classOf([
    { name: "张伟", id: "007", late: true },
    { name: "张伟", id: "8" },
    { name: "Di", absent: true },
  ]);
  expect(parse(gradebookCsv(result, "en"), { bom: true })).toEqual([
    [
      "Student",
      "Student ID",
      "01 lab (3)",
      "01 homework (1)",
      "01 written answers",
      "Tests passed (4)",
      "Status",
      "Notes",
    ],
    ["张伟 (007)", "'007", "1", "0", "", "1", "late, similar work", ""],
    ["张伟 (8)", "8", "1", "0", "", "1", "similar work", ""],
    ["Di", "", "1", "0", "", "1", "absent", ""],
  ]);
  expect(gradebookCsv(result, "zh")).toContain("姓名,学号,01 实验 (3),01 作业 (1),01 书面题");
});

test("grades.csv has a BOM and CRLF, and keeps names as text", () => {
  const cells = {
    张伟: "张伟",
    "=1+1": "'=1+1",
    "\t@sum": "'@sum",
    "007": "'007",
    "202400000123": "'202400000123",
    "20240123": "20240123",
    'Li, "Na"': '"Li, ""Na"""',
    "a;=1": '"a;=1"',
    "a\n=1": "a =1",
  };
  const rows = Object.values(cells).map((cell) => `${cell},${NAME},1,3,failed,subtracts,"Fails add, negative."\r\n`);
  const result = classOf(Object.keys(cells).map((name) => ({ name })));
  expect(gradesCsv(result, "en")).toBe(`\ufeffstudent,lesson,passed,total,status,pitfalls,note\r\n${rows.join("")}`);
});

test("a student's text adds no tag or attribute to a page", () => {
  const tagsWith = (text: string) => {
    const result = classOf([{ name: text, id: `1${text}`, notes: [both(text)] }, { name: "bo" }], text);
    const pages = classPage(result, "en") + studentPage(result.students[0], "zh");
    return pages.match(/<[^>]*>/g).map((tag) => tag.replace(/"[^"]*"/g, '""'));
  };
  expect(tagsWith(`</title></pre>" onmouseover="alert(1)"><img src=x onerror='alert(1)'><!--`)).toEqual(
    tagsWith("plain"),
  );
});

test("what a student sees has hints in both languages, and no classmate or hidden failure", () => {
  const [student] = classOf([{ name: "ana" }, { name: "classmate" }]).students;
  const page = studentPage(student, "en");
  for (const text of ["wrong", "Think.", "想一想。"]) expect(page).toContain(text);
  expect(page).not.toMatch(/SECRET|negative|classmate|src=|href=/);
  for (const text of ["Hidden tests passed: 0/1", "pnpm lab check 01", "README.md#pitfall"])
    expect(page).toContain(text);

  const results = gradescopeResults(student.labs, "en");
  expect(JSON.stringify(results)).not.toMatch(/SECRET|negative/);
  expect(results).toMatchObject({
    score: 1,
    output: `${NAME}: 1/2. Fails add.\n${NAME} homework: 0/1. Fails halve.`,
    tests: ["visible", "visible", "visible", "after_published"].map((visibility) => ({ visibility })),
  });
});

test("long namesakes have files that can be told apart", () => {
  const people = ["20240001", "20240002"].map((id) => ({ name: "Wolfeschlegelstein ".repeat(5), id }));
  expect(nameStudents(people).map(({ fileName }) => fileName.slice(-10))).toEqual(["(20240001)", "(20240002)"]);
});

test("each student has a file of their own, on any system", () => {
  const names = ["../../x", "Ana", "ana", "CON", "a:b.", "张".repeat(200)].map((name) => ({ name }));
  expect(nameStudents(names).map(({ fileName }) => fileName)).toEqual([
    "_._.._x",
    "Ana",
    "ana (2)",
    "_CON",
    "a_b_",
    `${"张".repeat(35)}…${"张".repeat(24)}`,
  ]);
});
