import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { matchRoster } from "../../src/grade/input/match-roster.ts";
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
  ["garciaanamaria_LATE_5_99_a.zip", "20240004"],
  ["amg", "20240004"],
  ["lab08-ana-g", "20240004"],
  ["Na Li", "20240006"],
  ["张伟", "Not matched to the roster. May be 张伟 (20240001), 张伟 (20240002)."],
  ["20240001-李娜", "Not matched to the roster. May be 张伟 (20240001), 李娜 (020240003)."],
  ["Ana", "Not on the roster."],
  ["someone_14_99_a.zip", "Not on the roster."],
])("matches %s", (name, expected) => expect(placed(name)).toEqual([expected]));

test("joins one student's uploads, but not two accounts with one name", () => {
  expect(placed("20240003-李娜.zip", "李娜")).toEqual(["020240003"]);
  const doubt = "Not matched to the roster. May be 李娜 (020240003).";
  expect(placed("李娜_1_assignsubmission_file", "李娜_2_assignsubmission_file")).toEqual([doubt, doubt]);
});

test("tells namesakes apart by the identifiers of Moodle's worksheet", () => {
  const roster = read("Identifier,Full name\nParticipant 1,Li Na\nParticipant 2,Li Na");
  for (const name of ["Li Na", "Participant"]) {
    const rows = matchRoster([{ name, systemId: "2", nodes: [], notes: [] }], roster);
    expect(rows.map(({ absent }) => absent)).toEqual([true, undefined]);
  }
});
