// Reads the names in a Gradescope export, whose folders are only numbered.
import yaml from "js-yaml";
import { z } from "zod";
import { CourseError } from "../../lab/files.ts";
import type { Person } from "../input/names.ts";

export const METADATA_FILE = "submission_metadata.yml";

// Ruby writes the file, with tags of its own. Every value is read as text, so the number 007 keeps its zeros.
const RUBY = yaml.FAILSAFE_SCHEMA.extend([
  new yaml.Type("!binary", { kind: "scalar", construct: (text) => Buffer.from(text ?? "", "base64").toString() }),
  ...(["scalar", "sequence", "mapping"] as const).map((kind) => new yaml.Type("", { kind, multi: true })),
]);

const field = z.string().nullish();
const submitter = z.object({ ":name": field, ":sid": field, ":email": field });
const metadataSchema = z.record(z.string(), z.object({ ":submitters": z.array(submitter).nullish() }));

/**
 * Who handed in each folder. A team has several names.
 * @example readSubmitters(text).get("submission_1"); // [{ name: "Ana Lee", id: "007", email: "ana@example.edu" }]
 */
export function readSubmitters(text: string): Map<string, Person[]> {
  try {
    const entries = Object.entries(metadataSchema.parse(yaml.load(text, { schema: RUBY })));
    return new Map(
      entries.map(([folder, entry]) => [
        folder,
        (entry[":submitters"] ?? []).map((each) => ({
          name: each[":name"] || each[":email"] || folder,
          id: each[":sid"] || undefined,
          email: each[":email"] || undefined,
        })),
      ]),
    );
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    throw new CourseError({
      en: `${METADATA_FILE} cannot be read, so the submissions have no names. Export it again.\n${reason}`,
      zh: `无法读取 ${METADATA_FILE}，因此不知道每份提交是谁的。请重新导出。\n${reason}`,
    });
  }
}
