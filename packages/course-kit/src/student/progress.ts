// progress.json: each suite's last result, and the hints that have been shown.
import { randomUUID } from "node:crypto";
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { CourseError, readJson, timestamp, toJson, writeText } from "../lab/files.ts";
import type { Lab } from "../lab/lab.ts";
import type { Suite } from "../lab/manifest.ts";
import type { Context } from "../ui/ui.ts";

/** What the last run of a suite showed. */
export interface Observation {
  /** Of the code that ran, which tells whether it has been edited since. */
  fingerprint?: string;
  /** Whether the tests ran to their end. */
  ran: boolean;
  /** Ids of the tests that passed. */
  passed: string[];
}

export interface SuiteProgress {
  last?: Observation;
  /** How many hints have been shown, by test id. */
  hints: Record<string, number>;
}

export interface Progress {
  version: 1;
  labs: Record<string, Partial<Record<Suite, SuiteProgress>>>;
}

const suiteSchema = z.object({
  last: z.object({ fingerprint: z.string().optional(), ran: z.boolean(), passed: z.array(z.string()) }).optional(),
  hints: z.record(z.string(), z.int().min(0)),
});
const progressSchema: z.ZodType<Progress> = z.object({
  version: z.literal(1),
  labs: z.record(z.string(), z.object({ lab: suiteSchema.optional(), homework: suiteSchema.optional() })),
});

const fileOf = ({ stateDir }: Context) => join(stateDir, "progress.json");

/** A damaged file is set aside and a newer one refused, so that neither is ever written over. */
export function readProgress(context: Context): Progress {
  const file = fileOf(context);
  const empty: Progress = { version: 1, labs: {} };
  if (!existsSync(file)) return empty;
  let version = 1;
  try {
    ({ version } = readJson(file, z.object({ version: z.int() })));
    return readJson(file, progressSchema);
  } catch (error) {
    if (!(error instanceof CourseError)) throw error;
    if (version > 1) throw tooNew(context.ui.shownPath(file), version);
    setAside(context, error);
    return empty;
  }
}

export function progressOf(progress: Progress, lab: Lab, suite: Suite): SuiteProgress {
  return progress.labs[lab.name]?.[suite] ?? { hints: {} };
}

export function updateSuite(context: Context, lab: Lab, suite: Suite, change: Partial<SuiteProgress>): void {
  update(context, (progress) => {
    const changed = { ...progressOf(progress, lab, suite), ...change };
    progress.labs[lab.name] = { ...progress.labs[lab.name], [suite]: changed };
  });
}

export function forgetLab(context: Context, lab: Lab): void {
  update(context, (progress) => delete progress.labs[lab.name]);
}

/** Reads afresh, as `lab watch` may run in another terminal, and replaces the file in one step. */
function update(context: Context, change: (progress: Progress) => void): void {
  const progress = readProgress(context);
  change(progress);
  const draft = `${fileOf(context)}.${process.pid}.tmp`;
  writeText(draft, toJson(progress));
  renameSync(draft, fileOf(context));
}

function tooNew(file: string, version: number): CourseError {
  return new CourseError({
    en: `${file} was written by a newer course (version ${version}; this one reads 1) and is left as it is. Update the course with pnpm lab update, or move the file away.`,
    zh: `${file} 由更新版本的课程写入（版本 ${version}，当前只能读取版本 1），文件未作改动。请用 pnpm lab update 更新课程，或把它移走。`,
  });
}

function setAside(context: Context, cause: CourseError): void {
  const kept = join(context.stateDir, `progress-damaged-${timestamp()}-${randomUUID().slice(0, 6)}.json`);
  renameSync(fileOf(context), kept);
  context.ui.say(
    `The progress file is damaged, so progress starts afresh. Your code is not affected. The file is kept as ${context.ui.shownPath(kept)}`,
    `进度文件已损坏，进度将重新记录，你的代码不受影响。原文件保留为 ${context.ui.shownPath(kept)}`,
    "yellow",
  );
  context.ui.line(cause.message, "dim");
}
