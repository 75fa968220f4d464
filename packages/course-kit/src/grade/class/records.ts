// The files of a class folder. Each holds one fact and no time of writing, so that git merges two people's marking.
import { z } from "zod";
import type { Localized } from "../../lab/manifest.ts";
import type { Status } from "../../run/assess.ts";
import type { Problem } from "../../run/problem.ts";
import type { RosterEntry } from "../input/roster.ts";
import type { Part } from "../results.ts";

/** `class.json`. */
export interface ClassRecord {
  course: string;
}

/** `students/<student>.json`. */
export interface StudentRecord extends RosterEntry {
  /** `roster` if a roster lists them, `download` if the class has none, `unmatched` for work that a person must place. */
  from: "roster" | "download" | "unmatched";
  /** The names and accounts under which this record's work arrives, if the roster does not tell. */
  handles: string[];
  /** The students whose work this may be. */
  candidates?: string[];
  /** The students to whom a person gave this work. Empty if it is no one's, such as a trial upload. */
  givenTo?: string[];
}

/** `lessons/<lesson>.json`. It exists once a lesson has been marked. */
export interface LessonRecord {
  parts: Part[];
  /** By item, where they differ from the default. */
  points: Record<string, number>;
  weight: number;
  /** The percentage that late work loses. */
  latePenalty: number;
  /** As `2026-03-02T23:59`, for downloads that carry a time and no flag. */
  due?: string;
}

/** One version of what a student handed in for a lesson. */
export interface Version {
  /** Names `code/<hash>.json`. Absent if there was nothing to run. */
  code?: string;
  /** Why there is no code. */
  problem?: { status: Status; reason: Localized };
  /** The whole of ANSWERS.md, under that name in `code/<hash>.json`. */
  answersFile?: string;
  /** By the question's number. */
  answers: Record<string, string>;
  source?: string;
  notes: Localized[];
  late: boolean;
  at?: string;
  team?: string;
  /** Such as `canvas:812`, and Canvas's number for the upload. Feedback goes back under them. */
  account?: string;
  attachment?: number;
  /** The unmatched record from which a person moved it here. */
  via?: string;
}

/** `work/<lesson>/<student>.json`. */
export interface WorkRecord extends Version {
  /** Oldest first. */
  earlier: Version[];
}

/** `code/<hash>.json`. */
export interface CodeRecord {
  files: Record<string, string>;
}

export interface StoredMark {
  part: Part;
  status: Status;
  tests: { id: string; hidden: boolean; passed: boolean; problem?: Problem }[];
  obstacle?: Problem;
  pitfalls: string[];
}

/** `results/<lesson>/<code hash>-<run>-<own hash>.json`. Two people's results never clash under one name. */
export interface ResultRecord {
  /** The hash of the tests that were run. */
  tests: string;
  marks: StoredMark[];
}

/** `marks/<lesson>/<item>/<student>.json`. */
export interface MarkRecord {
  points?: number;
  /** What the item was worth at the time. If that changes, the mark is scaled. */
  outOf: number;
  comment: string;
  /** The hash of the answer or code that was marked. */
  work: string;
}

/** `marks/<lesson>/overall/<student>.json`. */
export interface OverallRecord {
  excused: boolean;
  /** Overrides what the download said. */
  late?: boolean;
  /** Points added or taken away. */
  adjustment: number;
  comment: string;
}

/** A record's key becomes a file name. */
const key = z.string().regex(/^[a-z0-9][a-z0-9-]*$/);
const text = z.string();
const localized = z.object({ en: text, zh: text });
const points = z.number().min(0).max(10_000);
const part = z.enum(["lab", "homework"]);
const status = z.enum(["passed", "failed", "error", "timeout", "refused", "unreadable", "missing", "not-started"]);
const places = z.array(z.object({ file: text, line: z.number(), code: text }));
const problem = z.object({ message: localized, diff: text.optional(), places });
const version = z.object({
  code: key.optional(),
  problem: z.object({ status, reason: localized }).optional(),
  answersFile: key.optional(),
  answers: z.record(text, text),
  source: text.optional(),
  notes: z.array(localized),
  late: z.boolean(),
  at: text.optional(),
  team: text.optional(),
  account: text.optional(),
  attachment: z.number().optional(),
  via: key.optional(),
});

export const classSchema: z.ZodType<ClassRecord> = z.object({ course: text });
export const studentSchema: z.ZodType<StudentRecord> = z.object({
  name: text,
  id: text.optional(),
  email: text.optional(),
  aliases: z.array(text),
  accounts: z.array(text).optional(),
  group: text.optional(),
  from: z.enum(["roster", "download", "unmatched"]),
  handles: z.array(text),
  candidates: z.array(key).optional(),
  givenTo: z.array(key).optional(),
});
export const lessonSchema: z.ZodType<LessonRecord> = z.object({
  parts: z.array(part),
  points: z.record(key, points),
  weight: points,
  latePenalty: z.number().min(0).max(100),
  due: text.regex(/^\d{4}-\d\d-\d\dT\d\d:\d\d$/).optional(),
});
export const workSchema: z.ZodType<WorkRecord> = version.extend({ earlier: z.array(version) });
export const codeSchema: z.ZodType<CodeRecord> = z.object({ files: z.record(text, text) });
export const resultSchema: z.ZodType<ResultRecord> = z.object({
  tests: text,
  marks: z.array(
    z.object({
      part,
      status,
      tests: z.array(z.object({ id: text, hidden: z.boolean(), passed: z.boolean(), problem: problem.optional() })),
      obstacle: problem.optional(),
      pitfalls: z.array(text),
    }),
  ),
});
export const markSchema: z.ZodType<MarkRecord> = z.object({
  points: points.optional(),
  outOf: points,
  comment: text.max(20_000),
  work: text.max(64),
});
export const overallSchema: z.ZodType<OverallRecord> = z.object({
  excused: z.boolean(),
  late: z.boolean().optional(),
  adjustment: z.number().min(-10_000).max(10_000),
  comment: text.max(20_000),
});
