import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { matchRoster, matchSubmissions } from "../../src/grade/input/match-roster.ts";
import { ownerOf } from "../../src/grade/input/names.ts";
import { readRoster } from "../../src/grade/input/roster.ts";
import { folderNode } from "../../src/lab/file-tree.ts";
import { gbk, rawZip } from "../support/raw-zip.ts";

const dir = mkdtempSync(join(tmpdir(), "roster-"));
afterAll(() => rmSync(dir, { recursive: true }));

function read(content: string | Buffer) {
  writeFileSync(join(dir, "roster.csv"), content);
  return readRoster(join(dir, "roster.csv"));
}
const pairs = (content: string | Buffer) => read(content).map(({ id, name }) => `${id} ${name}`);

test.each([
  ["CSV UTF-8", "\ufeff学号,姓名\r\n007,张伟\r\n8,José\r\n"],
  ["Chinese Windows", gbk("计算机一班学生名单,,\r\n\r\n序号,学 号,姓名\r\n1,007,张伟\r\n2,8,José\r\n,,\r\n")],
  ["Unicode text", Buffer.from("\ufeffName\tStudent ID\r\n张伟\t007\r\nJosé\t8", "utf16le")],
  ["semicolons", 'sep=;\r"Student No.";"Full name"\r\'007; 张伟\u00a0\r="8";Jose\u0301\r'],
  ["pasted", "```csv\nid,name\n007,张伟\u200b\n8.0,José\n```\n"],
  ["Moodle", '"First name","Last name","ID number"\n伟,张,007\nJosé,,8\n'],
  ["Canvas", 'Student,ID,SIS User ID\n    Points Possible,,\n张伟,1,007\nJosé,2,8\nJosé,2,8\n"Student, Test",3,\n'],
])("reads a roster: %s", (_, content) => expect(pairs(content)).toEqual(["007 张伟", "8 José"]));

test("reads a roster from Western Windows", () => {
  expect(pairs(Buffer.from("id;name\r\n1;Müller, Zoë\r\n2;Conceição O\x92Neil", "latin1"))).toEqual([
    "1 Müller, Zoë",
    "2 Conceição O’Neil",
  ]);
});

test.each([
  ["Save As", rawZip([{ name: "xl/workbook.xml" }])],
  ["no row names the columns", "1,Ana\n2,Bo"],
  ["no student", "name\n"],
  ["on line 3, Excel has rounded", "Class 1\nid,name\n2.024E+11,Ana"],
  ["lines 2 and 3 both have 1", "id,name\n1,Ana\n1,Bo"],
  ["lines 2 and 3 both have Ana", "name\nAna\nAna"],
  ["line 2 has more cells", "name,id\nLee, Ana,1"],
  ["not valid CSV", 'id,name\n1,"Ana\n2,Bo'],
])("refuses a roster: %s", (message, content) => expect(() => read(content)).toThrow(message));

const ROSTER = `name,student id,id,email,github
张伟,20240001,11,,
张伟,20240002,12,,
李娜,020240003,13,,
Ana María García,20240004,14,amg@example.edu,ana-g
Li Na,20240005,15,,
Na Li,20240006,16,,`;

/** The student numbers of those who were given work, then the names that were given to no one. */
function placed(...names: string[]) {
  const submissions = names.map((name) => {
    const node = { ...folderNode(name, []), kind: name.endsWith(".zip") ? "file" : "folder" } as const;
    return { ...ownerOf(node, []), nodes: [node], notes: [] };
  });
  const rows = matchRoster(submissions, read(ROSTER));
  expect(rows.filter(({ unlisted }) => !unlisted).length).toBe(6);
  return rows.filter(({ absent }) => !absent).map(({ id, unlisted, notes }) => (unlisted ? notes[0].en : id));
}

test.each([
  ["20240002-张伟", "20240002"],
  ["张伟20240002实验八.zip", "20240002"],
  ["２０２４０００２", "20240002"],
  ["张伟_12_99_a.zip", "20240002"],
  ["lab_8_20240002_张伟.zip", "20240002"],
  ["20240003", "020240003"],
  ["娜 李_11_assignsubmission_file_", "020240003"],
  ["garciaanamaria_LATE_14_99_a.zip", "20240004"],
  ["amg", "20240004"],
  ["lab08-ana-g", "20240004"],
  ["Na Li", "Not matched to the roster. May be Li Na (20240005), Na Li (20240006)."],
  ["lina_16_99_a.zip", "20240006"],
  ["nali_15_99_a.zip", "20240005"],
  ["Lab 8_ana-g_attempt_2026-03-02-10-11-12_a.zip", "20240004"],
  ["Lab_8_20240002_attempt_2026-03-02-10-11-12.txt", "20240002"],
  ["48211-90317 - Ana María García - Mar 2, 2026 1011 AM", "20240004"],
  ["李娜_99_99_a.zip", "Not matched to the roster. May be 李娜 (020240003)."],
  ["张伟", "Not matched to the roster. May be 张伟 (20240001), 张伟 (20240002)."],
  ["20240001-李娜", "Not matched to the roster. May be 张伟 (20240001), 李娜 (020240003)."],
  ["Ana", "Not on the roster."],
  ["someone_14_99_a.zip", "20240004"],
])("matches %s", (name, expected) => expect(placed(name)).toEqual([expected]));

/** Who gets each file, with the roster that `csv` holds. */
function owners(csv: string, names: string[], inGroups = false) {
  const submissions = names.map((name) => ({
    ...ownerOf({ ...folderNode(name, []), kind: "file" }, []),
    nodes: [],
    notes: [],
  }));
  return [...matchSubmissions(submissions, read(csv), inGroups).values()].map(({ students }) =>
    students.map(({ name }) => name).join(),
  );
}

test("gives Li Yang and Yang Li their own work by an id, and with none gives it to neither", () => {
  const files = ["yangli_812_1_a.zip", "liyang_813_2_a.zip"];
  expect(owners("name\nLi Yang\nYang Li", files)).toEqual(["", ""]);
  expect(owners("name,id\nLi Yang,812\nYang Li,813\nBo,814", [...files, "bobby_814_3_a.zip"])).toEqual([
    "Li Yang",
    "Yang Li",
    "Bo",
  ]);
  expect(owners('Student,ID,Section\n"Yang, Li",812,A\n"Li, Yang",813,A', files)).toEqual(["Yang, Li", "Li, Yang"]);
  // A short student number may equal a stranger's number in Canvas.
  expect(owners("name,id\nAna,1", ["bobby_1_3_a.zip"])).toEqual([""]);
});

test("gives a group's one submission to every member", () => {
  const canvas = "name,canvas_user_id,group_name\nAna,1,Team A\nBo,2,Team A\nCy,3,Team B\nDi,4,Team B";
  expect(owners(canvas, ["teama_2_9_a.zip", "cy_3_9_a.zip"])).toEqual(["Ana,Bo", "Cy"]);
  expect(owners(canvas, ["cy_3_9_a.zip"], true)).toEqual(["Cy,Di"]);
  const moodle = "Identifier,Full name,Group\nParticipant 1,Ana,Red\nParticipant 2,Bo,Red\nParticipant 3,Cy,";
  // A group's number in Moodle may equal a student's.
  expect(owners(moodle, ["Red_3_assignsubmission_file_a.zip", "Blue_3_assignsubmission_file_a.zip"])).toEqual([
    "Ana,Bo",
    "",
  ]);
});

test("keeps a row whose name has no letters", () => {
  expect(pairs("id,name\n--,----\n1,???\n2,😀\n3,-\n4,")).toEqual(["1 ???", "2 😀", "3 -", "4 4"]);
});

test("joins one student's uploads, but not two accounts with one name", () => {
  expect(placed("20240003-李娜.zip", "李娜")).toEqual(["020240003"]);
  const doubt = "Not matched to the roster. May be 李娜 (020240003).";
  expect(placed("李娜_1_assignsubmission_file", "李娜_2_assignsubmission_file")).toEqual([doubt, doubt]);
});

test("tells namesakes apart by the identifiers of Moodle's worksheet", () => {
  const roster = read("Identifier,Full name\nParticipant 1,Li Na\nParticipant 2,Li Na");
  for (const name of ["Li Na", "Participant"]) {
    const rows = matchRoster([{ name, system: "moodle", systemId: "2", nodes: [], notes: [] }], roster);
    expect(rows.map(({ absent }) => absent)).toEqual([true, undefined]);
  }
});
