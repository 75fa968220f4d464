// A made-up class of 30 for lab 08: what each student writes, and the lab mark that it deserves.
import { readSource, type SourceFiles } from "../../packages/course-kit/src/lab/files.ts";
import { type Lab, sourceDir } from "../../packages/course-kit/src/lab/lab.ts";
import { derivePitfall } from "../../packages/course-kit/src/lab/pitfall.ts";
import { withoutRegionMarks } from "../../packages/course-kit/src/lab/regions.ts";
import { disguised, ROUNDABOUT, TEXTBOOK } from "../../packages/course-kit/test/grade/resolvers.ts";

export interface Kind {
  name: string;
  /** The files that the student changes. */
  files: SourceFiles;
  /** Of five tests and one hidden test. */
  passed: number;
  status: string;
  pitfalls?: string[];
}

export interface Pupil {
  given: string;
  family: string;
  id: string;
  kind: Kind;
}

export const RESOLVER = "workspace-path.ts";
export const HIDDEN_TEST = `import { expect, test } from "vitest";
import { readFile } from "#lab";
import { makeWorkspace } from "../../../test-support/workspace.ts";

test("hash: reads a name with a #", async () => {
  const { root } = makeWorkspace({ "c#.txt": "x" });
  expect(await readFile(root, "c#.txt")).toMatchObject({ content: "x" });
});
`;

const FAMILIES = ["张", "García", "李", "O'Brien", "欧阳", "van der Berg"];
const GIVEN = { han: ["伟", "娜", "子涵", "静", "浩然"], latin: ["Ana María", "Pat", "José", "Mei-Ling", "Sam"] };

export function makeClass(lab: Lab): Pupil[] {
  const { once, repeated } = kindsOf(lab);
  return Array.from({ length: 30 }, (_, index) => ({
    given: (index % 2 === 0 ? GIVEN.han : GIVEN.latin)[Math.floor(index / 6)] as string,
    family: FAMILIES[index % 6] as string,
    id: String(20260101 + index),
    kind: once[index] ?? (repeated[index % repeated.length] as Kind),
  }));
}

function kindsOf(lab: Lab): { once: Kind[]; repeated: Kind[] } {
  const solution = withoutRegionMarks(readSource(sourceDir(lab, "solution")));
  const right = solution.get(RESOLVER) as string;
  const resolver = (code: string) => new Map([[RESOLVER, code]]);
  const first = (code: string) => resolver(right.replace(/^ *const target = /m, `  ${code}\n$&`));
  const homework = readSource(sourceDir(lab, "homework-solution")).get("index.ts") as string;
  const withHomework = new Map([
    ...solution,
    ["lab.ts", solution.get("index.ts") as string],
    ["index.ts", homework.replaceAll("../../solution/src/index.ts", "./lab.ts").replaceAll("../../solution/src", ".")],
  ]);
  const pitfalls = lab.manifest.pitfalls.map(({ id, fails }) => {
    const files = withoutRegionMarks(derivePitfall(lab, id));
    return { name: id, files, passed: 6 - fails.length, status: "failed", pitfalls: [id] };
  });
  const parentOnly = right.replace(
    "await realpath(target)",
    'resolve(await realpath(resolve(target, "..")), target.split(sep).at(-1) ?? "")',
  );
  return {
    once: [
      { name: "original", files: resolver(ROUNDABOUT), passed: 6, status: "passed" },
      { name: "copy", files: resolver(disguised(ROUNDABOUT)), passed: 6, status: "passed" },
      { name: "lone-file", files: resolver(right), passed: 6, status: "passed" },
      { name: "syntax-error", files: first("if ("), passed: 0, status: "error" },
      {
        name: "fails-hidden",
        files: first('if (input.includes("#")) throw new Error("<b>no</b>");'),
        passed: 5,
        status: "failed",
      },
      { name: "parent-only", files: resolver(parentOnly), passed: 5, status: "failed" },
      { name: "untouched", files: new Map(), passed: 0, status: "not-started" },
      { name: "absent", files: new Map(), passed: 0, status: "missing" },
    ],
    repeated: [
      { name: "textbook", files: resolver(TEXTBOOK), passed: 6, status: "passed" },
      { name: "right", files: resolver(right), passed: 6, status: "passed" },
      { name: "homework", files: withHomework, passed: 6, status: "passed" },
      ...pitfalls,
    ],
  };
}
