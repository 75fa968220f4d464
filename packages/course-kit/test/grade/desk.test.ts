import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeZip } from "../../src/lab/archive.ts";
import { snapshot } from "../support/checkout.ts";
import { MANIFEST, NAME } from "../support/fixture-lab.ts";
import { makeTerm, work } from "./term.ts";

async function makeDesk() {
  const term = makeTerm();
  await term.add({
    "leeana_11_1_a.zip": work({ answer: "To get a sum." }),
    "yangli_12_2_a.zip": work({ answer: "To get  a\nsum." }),
    "liyang_13_3_a.zip": work({ answer: "No idea." }),
  });
  return { ...(await term.desk()), onDisk: () => snapshot(join(term.root, "class")) };
}

test("answers only with the token, to its own host and its own pages", async () => {
  const { url, cards, onDisk } = await makeDesk();
  const { origin, hostname } = new URL(url);
  const [{ target }] = await cards(NAME, "question-1");
  const statusOf = async (address: string, headers = {}, method = "GET") => {
    const body = method === "POST" ? JSON.stringify({ ...target, points: 1, comment: "" }) : undefined;
    const [response] = await once(request(address, { method, headers }).end(body), "response");
    return response.resume().statusCode;
  };
  const before = onDisk();
  expect(hostname).toBe("127.0.0.1");
  expect(
    await Promise.all([
      statusOf(`${origin}/`),
      statusOf(`${origin}/${"0".repeat(32)}/gradebook.csv`),
      statusOf(url, { Host: "school.example" }),
      statusOf(url, { Origin: "http://school.example" }),
      statusOf(`${url}save/mark`, {}, "POST"),
      statusOf(`${url}save/mark`, { Origin: "null" }, "POST"),
      statusOf(`${origin}/save/mark`, { Origin: origin }, "POST"),
    ]),
  ).toEqual(Array(7).fill(403));
  expect(onDisk()).toEqual(before);
  expect([await statusOf(url), await statusOf(`${url}save/mark`, { Origin: origin }, "POST")]).toEqual([200, 200]);
});

test("marks identical answers together, and refuses a stale or impossible mark whole", async () => {
  const { cards, save, onDisk, read } = await makeDesk();
  const [{ target }, other] = await cards(NAME, "question-1");
  expect([target.marks.length, other.target.marks.length]).toEqual([2, 1]);
  const give = async (changes: object) =>
    (await save("mark", { ...target, points: 1, comment: "", ...changes })).status;
  expect(await give({ marks: target.marks.slice(1), points: 2 })).toBe(200);
  const before = onDisk();
  const stranger = [{ ...target.marks[0], student: "../../class" }];
  const refused = [
    {},
    { points: 3 },
    { marks: other.target.marks, points: -1 },
    { item: "lab" },
    { lesson: ".." },
    { marks: stranger },
  ];
  expect(await Promise.all(refused.map(give))).toEqual([409, 400, 400, 404, 404, 404]);
  expect(onDisk()).toEqual(before);
  expect((await cards(NAME, "question-1")).length).toBe(3);
  expect(await read("?lang=zh")).toContain("学期总览");
});

test("weights lessons, and leaves excused work out of the total", async () => {
  const term = makeTerm();
  await term.add({ "leeana_11_1_a.zip": work({ answer: "A." }) }, ["--lesson", "1-2"]);
  const desk = await term.desk();
  await desk.mark("A.", 2);
  await desk.submit(`lesson/${NAME}`, "lesson", { lab: 0, "question-1": 2, "rubric-sums": 0, weight: 3 });
  expect(await desk.read("gradebook.csv")).toContain("'007,,2,0,75");
  await desk.submit(`lesson/02-again/student/${await desk.keyOf("Lee, Ana")}`, "overall", {
    excused: true,
    comment: "",
  });
  expect(await desk.read("gradebook.csv")).toContain("'007,,2,EX,100");
});

test("a student's text adds no tag or attribute to any page", async () => {
  const tagsWith = async (text: string) => {
    const term = makeTerm(`name,id\n"A${text.replaceAll('"', '""')}",1\nBo,2\n`);
    const capstone = { version: 1, title: MANIFEST.title, rubric: MANIFEST.rubric };
    term.write("bootcamps/coding-agent/capstone/capstone.json", JSON.stringify(capstone));
    const file = text.replaceAll("/", "");
    const upload = makeZip([
      [`capstone/work/${file}.ts`, text],
      ["capstone/work/REPORT.md", text],
      [`labs/${NAME}/starter/ANSWERS.md`, text],
    ]);
    await term.add({ "1.zip": upload, "2.zip": upload, [`${file}.zip`]: upload }, ["--lesson", "1,capstone"]);
    const desk = await term.desk();
    await desk.mark("identical", 1, { comment: text });
    const [one, other] = [await desk.keyOf(`A${text}`), await desk.keyOf("Bo")];
    const inLesson = ["", `/student/${one}`, `/feedback/${one}`, `/compare/${one}/${other}`, "/mark/rubric-sums"];
    const paths = [
      "",
      "people",
      `lesson/${NAME}/mark/question-1`,
      ...[NAME, "capstone"].flatMap((name) => inLesson.map((path) => `lesson/${name}${path}`)),
    ];
    const responses = await Promise.all(paths.map((path) => fetch(desk.url + path)));
    expect(responses.map(({ status }) => status)).toEqual(paths.map(() => 200));
    const pages = await Promise.all(responses.map((response) => response.text()));
    return pages
      .join()
      .match(/<[^>]*>/g)
      .map((tag) => tag.replace(/"[^"]*"/g, '""'));
  };
  expect(await tagsWith(`</textarea></title>" onfocus="a()"><img src=x onerror='a()'>`)).toEqual(
    await tagsWith("plain"),
  );
});
