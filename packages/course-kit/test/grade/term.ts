// A course of two small labs, and a class folder that downloads are added to.
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startDesk } from "../../src/grade/desk/serve.ts";
import { makeZip } from "../../src/lab/archive.ts";
import { makeStaff } from "../support/edition.ts";
import { NAME } from "../support/fixture-lab.ts";
import { deskClient } from "./desk-client.ts";

export const QUESTIONS = "## 1\n\nWhy add?\n\n为什么相加？\n";
export const RIGHT = "export const add = (a, b) => a + b;\nexport const double = (a) => a * 2;\n";
export const WRONG = RIGHT.replace("a + b", "a - b");
export const ROSTER = `Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (71),Quiz 1 (72),Current Score
    Points Possible,,,,,10.00,5.00,(read only)
"Lee, Ana",11,007,ana,A,,4.00,80.00
"Yang, Li",12,008,liy,A,,,
"Li, Yang",13,009,yangl,A,,,
`;

/** What `lab submit` would pack. Work without code runs no test, which keeps a test quick. */
export function work({ code, answer, lab = NAME }: { code?: string; answer?: string; lab?: string }): Promise<Buffer> {
  const files = { "src/index.ts": code, "ANSWERS.md": answer && `${QUESTIONS}\n${answer}\n` };
  return makeZip(
    Object.entries(files).flatMap(([path, text]) => (text ? [[`labs/${lab}/starter/${path}`, text]] : [])),
  );
}

export function makeTerm(roster: string | null = ROSTER) {
  const { staff } = makeStaff({ "answers.md": QUESTIONS });
  if (roster) staff.write("roster.csv", roster);
  const grade = (...args: string[]) =>
    staff.lab("grade", "--class", "class", "--unsandboxed", "--no-homework", ...args);
  return {
    ...staff,
    grade,
    /** Adds a download of these files. */
    async add(files: Record<string, Promise<Buffer> | Buffer | string>, flags = ["--lesson", "1"]) {
      const entries = await Promise.all(Object.entries(files).map(async ([name, content]) => [name, await content]));
      staff.write("download.zip", await makeZip(entries));
      return grade("download.zip", ...(roster ? ["--roster", "roster.csv"] : []), ...flags);
    },
    async desk(folder = "class") {
      const { server, url } = await startDesk(
        join(staff.root, folder),
        join(staff.root, "bootcamps", "coding-agent"),
        "en",
      );
      onTestFinished(() => {
        server.close().closeAllConnections();
      });
      const client = deskClient(url);
      return {
        ...client,
        url,
        /** Marks the card that holds `text`. */
        async mark(text: string, points: number, { item = "question-1", lesson = NAME, comment = "" } = {}) {
          const card = (await client.cards(lesson, item)).find((each) => each.text.includes(text));
          return client.save("mark", { ...card.target, points, comment });
        },
        /** Saves the first form of a page that `kind` is for. */
        async submit(path: string, kind: string, values: object) {
          const [tag] = new RegExp(`<form[^>]*data-(save="${kind}"|${kind})[^>]*>`).exec(await client.read(path));
          const data = [...tag.matchAll(/data-(\w+)="(.*?)"/g)].map(([, name, value]) => [name, value]);
          return client.save(kind, { ...Object.fromEntries(data), values });
        },
        /** The key of the student whom the term's page lists under `name`. */
        keyOf: async (name: string) =>
          /student\/([\w-]+)">$/.exec((await client.read("")).split(`<bdi>${name}</bdi>`)[0])[1],
      };
    },
  };
}
