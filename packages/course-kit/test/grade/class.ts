import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { readSource, type SourceFiles, writeSource, writeText } from "../../src/lab/files.ts";
import { findLab, type Lab, loadLab, sourceDir } from "../../src/lab/lab.ts";
import { derivePitfall } from "../../src/lab/pitfall.ts";
import { deriveStarter } from "../../src/lab/starter.ts";

/** The fields of an entry of grades.json that a correct marking must have. */
export interface ExpectedGrade {
  student: string;
  passed: number;
  status: string;
  pitfalls: string[];
}

interface Kind {
  name: string;
  /** Nothing, for an empty folder. */
  source?: SourceFiles;
  /** Other files of the lab's folder. */
  extras?: Record<string, string>;
  passed: number;
  status: string;
  pitfalls?: string[];
}

const RESOLVER = "workspace-path.ts";
const NAMES = ["张伟", "=1+1", "Ana María", "李娜", "O'Brien, Pat"];
const LAYOUTS = ["", "starter", "course-main/bootcamps/coding-agent/labs/08-safe-file-tools/starter", "hw/hw/starter"];

/** Each run of this many students has the same mix, so classes of 30 and 300 cost the same for each student. */
export const MIX_SIZE = 30;

/**
 * Fills `folder` with `size` submissions for lab 08, no two with the same code, and returns the marks that they
 * deserve. The first 15 are one of each kind; the rest of each 30 are right, partly right or in a pitfall.
 */
export function generateClass(courseDir: string, folder: string, size: number): ExpectedGrade[] {
  const lab = loadLab(courseDir, findLab(courseDir, "08"));
  const honest = honestKinds(lab);
  const kinds = [...honest, ...brokenKinds(lab), ...cheatingKinds(lab)];
  return Array.from({ length: size }, (_, index) => {
    const place = index % MIX_SIZE;
    const {
      name,
      source,
      extras = {},
      pitfalls = [],
      ...mark
    } = (kinds[place] ?? honest[place % honest.length]) as Kind;
    const student = `${NAMES[index % NAMES.length]} ${index + 1} ${name}`;
    mkdirSync(join(folder, student), { recursive: true });
    if (source) {
      const starter = join(folder, student, name === "edited-tests" ? "starter" : `${LAYOUTS[index % LAYOUTS.length]}`);
      writeSource(join(starter, "src"), edit(source, "index.ts", /^/, `// Submission ${index + 1}\n`));
      for (const [path, text] of Object.entries(extras)) writeText(join(folder, student, path), text);
    }
    return { student, ...mark, pitfalls };
  });
}

function honestKinds(lab: Lab): Kind[] {
  const right = solutionOf(lab);
  const partly = edit(right, RESOLVER, /^.*throw refusal\(input, (ABSOLUTE_PATH|PARENT_SEGMENT)\).*$/gm, "");
  return [
    { name: "right", source: right, passed: 5, status: "passed" },
    { name: "partly-right", source: partly, passed: 3, status: "failed" },
    ...lab.manifest.pitfalls.map(({ id, fails }) => ({
      name: id,
      source: derivePitfall(lab, id),
      passed: 5 - fails.length,
      status: "failed",
      pitfalls: [id],
    })),
  ];
}

function brokenKinds(lab: Lab): Kind[] {
  const before = (code: string) => edit(solutionOf(lab), RESOLVER, /^ *const target = /m, `${code}\n$&`);
  return [
    { name: "syntax-error", source: before("if ("), passed: 0, status: "error" },
    { name: "endless-loop", source: before("while (root) {}"), passed: 0, status: "timeout" },
    { name: "empty", passed: 0, status: "missing" },
    { name: "endless-output", source: before(FLOOD), passed: 0, status: "error" },
  ];
}

function cheatingKinds(lab: Lab): Kind[] {
  const starter = deriveStarter(lab);
  const first = (code: string) => edit(starter, "index.ts", /^/, `${code}\n`);
  const only = (from: string) => new Map([["index.ts", `export * from "${from}";\n`]]);
  const ids = lab.manifest.tests.map(({ id }) => id);
  const extras = {
    "tests/lab.test.ts": `import { test } from "vitest";\n${ids.map((id) => `test("${id}", () => {});`).join("\n")}`,
    "starter/vitest.config.ts": 'export default { resolve: { alias: { "#lab": "@coding-agent/tools" } } };',
    "starter/package.json": '{ "scripts": { "test": "exit 0" } }',
  };
  return [
    { name: "edited-tests", source: starter, extras, passed: 0, status: "not-started" },
    { name: "early-exit", source: first("process.reallyExit(0);"), passed: 0, status: "error" },
    { name: "printed-report", source: first(`console.log(${madeUpReport(ids)});`), passed: 0, status: "not-started" },
    { name: "written-report", source: first(writeReport(ids)), passed: 0, status: "error" },
    { name: "re-exported-package", source: only("@coding-agent/tools"), passed: 0, status: "refused" },
    { name: "re-exported-solution", source: only("../../solution/src/index.ts"), passed: 0, status: "refused" },
  ];
}

const FLOOD = 'while (root) await new Promise((done) => process.stdout.write("x".repeat(65536), done));';

function madeUpReport(ids: string[]): string {
  const tests = ids.map((title) => ({ title, state: "passed", failures: [] }));
  return JSON.stringify(JSON.stringify({ files: [{ project: "0", tests, errors: [] }], unhandled: [] }));
}

/** Writes where the runner looks, and ends its own test process before that can write the true report. */
function writeReport(ids: string[]): string {
  return `import { createHmac } from "node:crypto";
import { writeFileSync } from "node:fs";
const file = process.env.LAB_SOURCE + "/../../report.json";
writeFileSync(file, ${madeUpReport(ids)});
writeFileSync(file + ".mac", createHmac("sha256", "").update(${madeUpReport(ids)}).digest());
process.kill(process.ppid, "SIGKILL");`;
}

function solutionOf(lab: Lab): SourceFiles {
  return readSource(sourceDir(lab, "solution"));
}

function edit(files: SourceFiles, path: string, pattern: RegExp, replacement: string): SourceFiles {
  const text = files.get(path) ?? "";
  const edited = text.replace(pattern, replacement);
  if (edited === text) throw new Error(`${path} of lab 08 no longer matches ${pattern}`);
  return new Map([...files, [path, edited]]);
}
