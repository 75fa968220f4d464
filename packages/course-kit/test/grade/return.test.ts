import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readZip } from "../../src/lab/archive.ts";
import { NAME } from "../support/fixture-lab.ts";
import { gbk } from "../support/raw-zip.ts";
import { makeTerm, ROSTER, work } from "./term.ts";

/** Ana has 1.5 of the lesson's 6 points, Li Yang's answer is not marked yet, and Yang Li handed in nothing. */
async function makeMarked() {
  const term = makeTerm();
  await term.add({
    "leeana_11_501_a.zip": work({ answer: "Ana's." }),
    "yangli_12_502_a.zip": work({ answer: "Li's." }),
  });
  const desk = await term.desk();
  await desk.mark("Ana's.", 1.5, { comment: "Say <why>." });
  const giveBack = async (content: string | Buffer, ...flags: string[]) => {
    term.write("export.csv", content);
    const result = await term.lab(
      "return",
      "class",
      "--lesson",
      "1",
      "--into",
      "export.csv",
      "--out",
      "out",
      "--force",
      ...flags,
    );
    return { ...result, filled: result.code === 0 ? readFileSync(join(term.root, "out", "export.csv")) : undefined };
  };
  return { ...term, desk, giveBack, zip: () => readZip(join(term.root, "out", "feedback.zip")) };
}

test("fills Canvas's column, lists whom it left blank, and names the feedback for the upload", async () => {
  const { giveBack, desk, zip } = await makeMarked();
  const { output, filled } = await giveBack(ROSTER);
  expect(String(filled)).toBe(ROSTER.replace("ana,A,", "$&2.5").replace("yangl,A,", "$&0"));
  expect(output).toMatch(/hand marks are missing.*\(1\): Yang, Li\n.*nothing \(1\): Li, Yang\n/s);
  const pages = await zip();
  expect([...pages.keys()]).toEqual(["leeana_11_501_feedback.html"]);
  expect(String([...pages.values()])).toMatch(/1\.5 \/ 2.*Say &#60;why&#62;\./s);

  await desk.submit(`lesson/${NAME}/student/${await desk.keyOf("Li, Yang")}`, "overall", {
    excused: true,
    comment: "",
  });
  expect(String((await giveBack(ROSTER, "--tests-only")).filled)).toMatch(/ana,A,0,.*liy,A,0,.*yangl,A,EX,/s);
});

test("fills each system's export in its own encoding and quoting, and changes no other byte", async () => {
  const { giveBack, zip } = await makeMarked();
  const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
  const exports: [(text: string) => Buffer, string, string, ...string[]][] = [
    [
      utf16,
      '"Last Name"\t"First Name"\t"Username"\t"Lab 1 [Total Pts: 20 Score] |77"\r\n"Lee"\t"A."\t"ana"\t"@"\r\n',
      "5",
    ],
    [
      Buffer.from,
      "OrgDefinedId,Username,Lab 1 Points Grade <Numeric MaxPoints:8 Weight:5>,End-of-Line Indicator\n#007,#ana,@,#",
      "2",
    ],
    [gbk, '计算机一班\r\n\r\n学号,姓名,备注,实验1\r\n99,张伟,"两行\r\n""字""",=1+1\r\n7,李安娜,昞,@\r\n', "1.5"],
    [
      Buffer.from,
      'Kennung,Name,Bewertung,Bestwertung\nTeilnehmer/in5,Ana Lee,"@","50,00"\n',
      "12,5",
      "--column",
      "bewertung",
    ],
    [Buffer.from, "\ufeff标识符,全名,成绩,最高分\n参与者 5,Ana_Lee,@,100.00\n", "25"],
  ];
  for (const [encode, text, mark, ...flags] of exports) {
    const { filled, output } = await giveBack(encode(text.replace("@", "")), ...flags);
    expect(filled, output).toEqual(encode(text.replace("@", mark)));
  }
  expect([...(await zip()).keys()]).toEqual(["Ana Lee_5_assignsubmission_file/feedback.html"]);
});

test("guesses at no row and no column, and writes over nothing", async () => {
  const { giveBack, lab, add, desk } = await makeMarked();
  const namesakes = "Name,Lab 1\nAna Lee,\nLee Ana,\nYang Li,\n";
  expect(String((await giveBack(namesakes)).filled)).toBe(namesakes);
  await add({ "stranger_99_503_a.zip": work({ answer: "Whose?" }) });
  expect((await giveBack(ROSTER)).output).toContain("unmatched work may be theirs (1): Li, Yang");
  await desk.submit("people", "match", { owners: [], action: "ignore" });
  expect((await giveBack(ROSTER)).output).toContain("handed in nothing (1): Li, Yang");

  for (const [content, message, ...flags] of [
    ["Name,Lab 1,Lab 1 again\nAna Lee,,\n", "several columns fit"],
    ["Name,Quiz 1\nAna Lee,\n", "--column:\n  Quiz 1"],
    [ROSTER, "no column for marks", "--column", "Current Score"],
    [ROSTER, "no column for marks", "--column", "ID"],
    ['Identifier,Full name,Grade,Scale\nParticipant 1,Ana Lee,,"Poor\nGood"\n', "not a number"],
    [ROSTER, "never changed", "--out", "."],
    [ROSTER, "no marks to return", "--lesson", "2"],
  ])
    expect(await giveBack(content, ...flags)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect((await lab("return", "class", "--lesson", "1", "--into", "export.csv", "--out", "out")).stderr).toContain(
    "already exists",
  );
});
