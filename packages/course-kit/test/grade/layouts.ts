// Packs a class as each learning system does. The names follow Canvas's and Moodle's source and Gradescope's exports.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { makeZip, readZip } from "../../src/lab/archive.ts";
import { gbk, rawZip } from "../support/raw-zip.ts";

export type Files = Map<string, string | Buffer>;

export interface Student {
  given: string;
  family: string;
  id: string;
  /** What the student uploaded, by file name. */
  uploads: Files;
}

export function fullName({ given, family }: Pick<Student, "given" | "family">): string {
  return /\p{Script=Han}/u.test(family) ? family + given : `${given} ${family}`;
}

export function under(folder: string, files: Iterable<[string, string | Buffer]>): [string, string | Buffer][] {
  return [...files].map(([path, content]) => [`${folder}/${path}`, content]);
}

export function writeFiles(dir: string, files: Iterable<[string, string | Buffer]>): string {
  for (const [path, content] of files) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}

async function unzipped(uploads: Files): Promise<Files> {
  const files: Files = new Map();
  for (const [name, content] of uploads) {
    const inside: Files = name.endsWith(".zip") ? await readZip(Buffer.from(content)) : new Map([[name, content]]);
    for (const [path, bytes] of inside) files.set(path, bytes);
  }
  return files;
}

async function each(
  students: Student[],
  files: (student: Student, index: number) => Promise<Iterable<[string, string | Buffer]>>,
): Promise<Files> {
  return new Map((await Promise.all(students.map(files))).flatMap((own) => [...own]));
}

export const LAYOUTS: Record<string, (students: Student[]) => Promise<Buffer>> = {
  async canvas(students) {
    const files = await each(students, async ({ given, family, uploads }, index) => {
      const owner = `${family}${given}`.toLowerCase().replace(/[^\p{L}\p{N}_]/gu, "");
      const prefix = `${owner}_${index === 1 ? "LATE_" : ""}${800 + index}_${4400 + index}`;
      return [...uploads].map(([name, content]) => [`${prefix}_${name.replace(/\.(zip|ts)$/, "-1.$1")}`, content]);
    });
    return makeZip(files);
  },
  moodle: async (students) =>
    makeZip(
      await each(students, async ({ given, family, uploads }, index) =>
        under(`${given} ${family}_${900 + index}_assignsubmission_file_`, uploads),
      ),
    ),
  async gradescope(students) {
    const files = await each(students, async ({ uploads }, index) =>
      under(`submission_${index}`, await unzipped(uploads)),
    );
    const metadata = students.map(
      (student, index) => `submission_${index}:
  :submitters:
  - :name: ${JSON.stringify(fullName(student))}
    :sid: '${student.id}'
    :email: s${student.id}@example.edu
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: &${index} 2026-03-01 10:00:00.000000000 Z
    time: *${index}
  :score: 0.0
`,
    );
    return makeZip(under("assignment_42_export", files.set("submission_metadata.yml", `---\n${metadata.join("")}`)));
  },
  async xuexitong(students) {
    const files = await each(students, async (student) =>
      under(`${student.id}-${fullName(student)}/实验八`, await unzipped(student.uploads)),
    );
    return rawZip([...files].map(([name, content]) => ({ name: gbk(name), content })));
  },
};
