// A lab's starter as it ships. It is derived from the solution, or read from the record that an edition holds instead.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { readJson, type SourceFiles } from "./files.ts";
import { type Lab, sourceDir } from "./lab.ts";
import { deriveQuestions, deriveStarter } from "./starter.ts";
import { fingerprint, fingerprintOf, isCodeFile } from "./student-code.ts";

export interface ShippedRecord {
  version: 1;
  /** The text of each file in `starter/src`. */
  files: Record<string, string>;
  /** The text of `starter/ANSWERS.md`. */
  questions: string;
  /** The names that the lab's solutions import from the product, and so students may too. */
  productImports: string[];
}

/** In the lab's folder. */
export const SHIPPED_FILE = ".shipped.json";

const recordSchema: z.ZodType<ShippedRecord> = z.object({
  version: z.literal(1),
  files: z.record(z.string(), z.string()),
  questions: z.string(),
  productImports: z.array(z.string()),
});

export function readShippedRecord(labDir: string): ShippedRecord | undefined {
  const file = join(labDir, SHIPPED_FILE);
  return existsSync(file) ? readJson(file, recordSchema) : undefined;
}

export function shippedStarter(lab: Lab): { files: SourceFiles; questions: string } {
  const record = readShippedRecord(lab.dir);
  if (record) return { files: new Map(Object.entries(record.files)), questions: record.questions };
  return { files: deriveStarter(lab), questions: deriveQuestions(lab) };
}

/** Whether the code in the starter differs from what was shipped. */
export function isStarted(lab: Lab): boolean {
  const code = [...shippedStarter(lab).files].filter(([path]) => isCodeFile(path));
  return fingerprintOf(sourceDir(lab, "starter")) !== fingerprint(new Map(code));
}
