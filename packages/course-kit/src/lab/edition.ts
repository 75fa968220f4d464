// edition.json, which marks a checkout as the students' edition and lists what was published in it.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { readJson } from "./files.ts";

export interface Edition {
  version: 1;
  course: string;
  /** An ISO time, which tells a newer edition from an older. */
  published: string;
  lessons: string[];
  /** The lessons whose solutions, pitfalls and hidden tests are released. */
  solutions: string[];
  /** The `contentHash` of every other file, by `/`-separated path. */
  files: Record<string, string>;
}

/** A whole edition in memory, by `/`-separated path. */
export type EditionFiles = Map<string, Buffer>;

export const EDITION_FILE = "edition.json";

/** These paths are written and removed, so none may leave the checkout or enter what git, pnpm or the kit keep. */
const isSafeSegment = (name: string) => !/^(|\.git|\.lab|node_modules|git~\d+)$|[\\:]|[. ]$/i.test(name);
const path = z
  .string()
  .refine((text) => text.split("/").every(isSafeSegment), "is not a path that an edition may hold");

export const editionSchema: z.ZodType<Edition> = z.object({
  version: z.literal(1, "expected 1, the only version that this course kit reads"),
  course: z.string(),
  lessons: z.array(z.string()),
  solutions: z.array(z.string()),
  published: z.iso.datetime(),
  files: z.record(path, z.string()),
});

/** Whether a path of an edition is one that the student writes in. */
export function isStudentsFile(path: string): boolean {
  return /^bootcamps\/[^/]+\/(labs\/[^/]+\/starter\/(src\/|ANSWERS\.md(\.new)?$)|my-agent\/|capstone\/work\/)/.test(
    path,
  );
}

export function isEdition(root: string): boolean {
  return existsSync(join(root, EDITION_FILE));
}

export function readEdition(root: string): Edition {
  return readJson(join(root, EDITION_FILE), editionSchema);
}

/** The same whether or not an editor or git has added a BOM or CRLF line ends. */
export function contentHash(bytes: Buffer): string {
  const plain = bytes
    .toString("latin1")
    .replace(/^\xef\xbb\xbf/, "")
    .replaceAll("\r\n", "\n");
  return createHash("sha256").update(plain, "latin1").digest("hex");
}
