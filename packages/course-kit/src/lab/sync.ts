// Writes a lab's generated files, and never over someone's work.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { contentHash } from "./edition.ts";
import { differingFiles, readJson, readSource, sha256, toJson, writeText } from "./files.ts";
import { ANSWERS_PATH, type Lab, sourceDir } from "./lab.ts";
import { deriveQuestions, deriveStarter } from "./starter.ts";

export interface SyncResult {
  /** Files written or removed, relative to the lab. */
  changed: string[];
  /** Starter files that hold someone's work. While there are any, the starter is left as it is. */
  edited: string[];
}

/** Hashes of the starter as last derived. They tell an outdated file from an edited one, without git. */
const RECORD = "starter/.derived.json";
const recordSchema = z.strictObject({
  version: z.literal(1),
  sha256: z.record(z.string(), z.string()),
  questions: z.string().optional(),
});

const VITEST = "vitest run --config ../../../vitest.config.ts";

/** Brings a lab's generated files up to date with its solution. */
export function syncLab(lab: Lab): SyncResult {
  const derived = deriveStarter(lab);
  const onDisk = readSource(sourceDir(lab, "starter"));
  const record = readRecord(lab);

  const outdated = differingFiles(derived, onDisk);
  const edited = editedSource(lab);
  if (edited.length > 0) return { changed: [], edited };

  const changed: string[] = [];
  const put = (path: string, text: string | undefined) => {
    if (text === undefined) rmSync(join(lab.dir, path));
    else writeText(join(lab.dir, path), text);
    changed.push(path);
  };
  for (const path of outdated) put(`starter/src/${path}`, derived.get(path));
  for (const side of ["starter", "solution"]) {
    if (!existsSync(join(lab.dir, side, "package.json"))) put(`${side}/package.json`, packageJson(lab, side));
  }
  const questions = deriveQuestions(lab);
  if (needsQuestions(join(lab.dir, ANSWERS_PATH), questions, record.questions)) put(ANSWERS_PATH, questions);

  const hashes = Object.fromEntries([...derived].map(([path, text]) => [path, sha256(text)]));
  const renewed = toJson({ version: 1, sha256: hashes, questions: sha256(questions) });
  if (renewed !== toJson(record)) put(RECORD, renewed);
  return { changed, edited: [] };
}

/** The files of `starter/src` that are neither as last derived nor as they would be derived now. Relative to the lab. */
export function editedSource(lab: Lab): string[] {
  const [derived, record] = [deriveStarter(lab), readRecord(lab)];
  return [...readSource(sourceDir(lab, "starter"))]
    .filter(([path, text]) => text !== derived.get(path) && sha256(text) !== record.sha256[path])
    .map(([path]) => `starter/src/${path}`);
}

/** Whether someone has written in the starter's ANSWERS.md. */
export function hasEditedQuestions(lab: Lab): boolean {
  const file = join(lab.dir, ANSWERS_PATH);
  const known = [sha256(deriveQuestions(lab)), readRecord(lab).questions];
  return existsSync(file) && !known.includes(contentHash(readFileSync(file)));
}

/** Goes by the record and not by ANSWERS.md, which is the student's to change. */
export function hasStaleQuestions(lab: Lab): boolean {
  return existsSync(join(lab.dir, "answers.md")) && readRecord(lab).questions !== sha256(deriveQuestions(lab));
}

/** The package.json of a starter or a solution, in the scope of its course's package. */
export function packageJson(lab: Lab, side: string): string {
  const { name } = readJson(join(lab.courseDir, "package.json"), z.object({ name: z.string().default("") }));
  const scope = name.slice(0, name.indexOf("/") + 1);
  const scripts = { test: VITEST, "test:homework": `${VITEST} --mode homework` };
  return toJson({ name: `${scope}lab-${lab.name}-${side}`, private: true, type: "module", scripts });
}

function readRecord(lab: Lab): z.infer<typeof recordSchema> {
  const file = join(lab.dir, RECORD);
  return existsSync(file) ? readJson(file, recordSchema) : { version: 1, sha256: {} };
}

/** A file that someone has written in is left alone. */
function needsQuestions(file: string, questions: string, recordedHash: string | undefined): boolean {
  if (!existsSync(file)) return true;
  return sha256(questions) !== recordedHash && contentHash(readFileSync(file)) === recordedHash;
}
