// The format of one journal record, version 3: a line of JSON that sums the change up, then a line with its entries.

import * as z from "zod";
import { sha256 } from "../../core/hash.ts";
import { type Entry, type FileState, linkTo } from "../plan/entry.ts";
import { summaryOf } from "../report.ts";
import { type ChangeSummary, changeSummarySchema } from "../results.ts";

/** One change, with all that it takes to revert it. */
export interface JournalRecord {
  id: string;
  time: string;
  /** The executor's session. It is "" for a plain function, and absent before version 3. */
  session?: string;
  /** It puts back earlier versions, which may be the user's. Any other change's new files were written by the tools. */
  isUndo?: boolean;
  files: Entry[];
}

/** What a listing needs. It comes first, so that a listing need not read thousands of entries. */
export type Header = Omit<JournalRecord, "files"> & Pick<ChangeSummary, "files">;

const header = z.object({
  v: z.literal(3),
  id: z.string(),
  time: z.string(),
  session: z.string().optional(),
  isUndo: z.boolean().optional(),
  files: changeSummarySchema.shape.files,
  /** Of the second line, so that damage to it is noticed. */
  sha256: z.string(),
});

type StoredState = FileState & { target?: string };

export function formatRecord({ files, ...about }: JournalRecord): string {
  const stored = (state: FileState | null): StoredState | null => {
    if (!state) return null;
    const { type, size, sha256, mode, mtimeMs, ino, owner, bytes } = state;
    const target = type === "link" ? bytes?.toString("base64") : undefined;
    return { type, size, sha256, mode, mtimeMs, ino, owner, target };
  };
  const entries = JSON.stringify(
    files.map(({ path, realPath, from, encoding, isUnlisted, isIgnored, isProtected, before, after }) => {
      return {
        path,
        realPath,
        from,
        encoding,
        isUnlisted,
        isIgnored,
        isProtected,
        before: stored(before),
        after: stored(after),
      };
    }),
  );
  return `${JSON.stringify({ v: 3, ...about, files: summaryOf(files), sha256: sha256(entries) })}\n${entries}\n`;
}

export function parseHeader(json: unknown): Header & { sha256: string } {
  return header.parse(json);
}

export function parseRecord(json: unknown, rest: Buffer): JournalRecord {
  const about = parseHeader(json);
  const line = rest.subarray(0, -1);
  if (sha256(line) !== about.sha256) throw new Error("The entries fail their hash");
  const files: Entry[] = JSON.parse(line.toString());
  for (const file of files) {
    const { target }: Partial<StoredState> = file.before ?? {};
    if (target !== undefined) file.before = linkTo(Buffer.from(target, "base64"));
  }
  return { ...about, files };
}
