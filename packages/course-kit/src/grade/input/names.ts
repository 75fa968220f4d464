// Reads whose work a file or folder is from its name, as each learning system writes it.
import type { TreeNode } from "../../lab/file-tree.ts";
import { ARCHIVE } from "./open.ts";

export type System = "canvas" | "moodle" | "blackboard" | "brightspace" | "gradescope";

export interface Person {
  name: string;
  /** The school's student number. */
  id?: string;
  email?: string;
  /** The learning system that named the work. Without one, a student or an instructor typed the name. */
  system?: System;
  /** That system's own number for the student, or Blackboard's login. It is not the student number. */
  systemId?: string;
}

/** One file or folder that a student handed in. */
export interface Upload extends TreeNode {
  /** Higher for a later upload: Canvas's attachment number, or a time. */
  order?: number;
  late?: boolean;
  /** In the learning system's time zone, as `2026-03-02T10:11`. */
  at?: string;
}

export interface Owner extends Person {
  /** `name` is what the student called the file, before the system renamed it. */
  upload: Pick<Upload, "name" | "order" | "late" | "at">;
  /** Whether the name follows a known pattern. Otherwise it is only assumed to be a student's. */
  recognised: boolean;
}

/** `Ana Lee_812_assignsubmission_file`, then `_`, or `_` and the file's name when there are no folders. */
const MOODLE = /^(?<name>.+?)(?:_(?<systemId>\d+))?_assignsubmission_[a-z]+_?(?<file>.*)$/s;
/** `leeana_LATE_812_4455_starter-1.zip`. Anonymous marking has `anon_x7Kq2` for the name and number. */
const CANVAS =
  /^(?:(?<name>[^\s.-]*?)_(?<late>LATE_|late_)?(?<systemId>\d+)|(?<lateAnon>LATE_)?(?<anon>anon_[A-Za-z\d]+))_(?:(?<attachment>\d+)_(?<file>.+)|(?<page>(?:text|link)\.html))$/s;
/** `Lab 8_alee_attempt_2026-03-02-10-11-12_starter.zip`, beside a receipt that ends in `.txt` after the time. */
const BLACKBOARD = /^(?<prefix>.+_.+)_attempt_(?<time>\d{4}(?:-\d\d){5})(?:_(?<file>.+)|\.txt)$/s;
/** `48211-90317 - Ana Lee - Mar 2, 2026 1011 AM`, then ` - ` and the file's name when there are no folders. */
const BRIGHTSPACE =
  /^(?<systemId>\d+)-\d+ - (?<name>.+?) ?- (?<time>[^-]*\d{4}[^-]*?|\d{4}-\d\d-\d\d[^-]*?)(?: - (?<file>.+))?$/s;
/** `lab_8_20240123_ana.zip` has Canvas's shape, but starts with the assignment and not with a student. */
const TITLE = /^(lab|hw|homework|lesson|assignment|实验|作业)\d*_/i;
/** `20240123-张伟`, as 学习通 and most Chinese classes name work, or `张伟_20240123`. */
const STUDENT_NUMBER = /(?<![A-Za-z\d])[A-Za-z]{0,3}\d{6,}[A-Za-z]?(?![A-Za-z\d])/;

/**
 * @example ownerOf(node("leeana_812_4455_workspace-path-1.ts"), []);
 * // { name: "leeana", system: "canvas", systemId: "812", upload: { name: "workspace-path.ts", order: 4455 }, … }
 */
export function ownerOf({ name: text, kind }: TreeNode, labFiles: string[]): Owner {
  const named = fromMoodle(text) ?? fromBlackboard(text) ?? fromBrightspace(text);
  const owner = named ?? (kind === "folder" || TITLE.test(text) ? undefined : fromCanvas(text));
  if (owner) return { ...owner, recognised: true };
  const name = kind === "file" ? withoutFileName(text, labFiles) : text;
  const id = STUDENT_NUMBER.exec(name.normalize("NFKC"))?.[0];
  return { name, id, upload: { name: kind === "folder" ? "" : text }, recognised: id !== undefined };
}

type Named = Omit<Owner, "recognised"> | undefined;

function fromMoodle(text: string): Named {
  const { name, systemId, file = "" } = MOODLE.exec(text)?.groups ?? {};
  return name ? { name, system: "moodle", systemId, upload: { name: file } } : undefined;
}

function fromCanvas(text: string): Named {
  const groups = CANVAS.exec(text)?.groups;
  if (!groups) return undefined;
  const { anon, name = "", systemId, attachment, file, page = "", late, lateAnon } = groups;
  // Canvas adds -1 to a name that the student has uploaded before.
  const fileName = (file ?? page).replace(/-\d+(\.ts|\.md)$/, "$1");
  const upload = {
    name: fileName,
    order: attachment ? Number(attachment) : undefined,
    late: Boolean(late ?? lateAnon),
  };
  return { name: anon ?? name, system: "canvas", systemId, upload };
}

/** A title and a login may both hold `_`, so `systemId` keeps both, and matching looks for a login at its end. */
function fromBlackboard(text: string): Named {
  const { prefix, time = "", file = "receipt.txt" } = BLACKBOARD.exec(text)?.groups ?? {};
  if (!prefix) return undefined;
  const order = Date.parse(time.replace(/-(\d\d)-(\d\d)-(\d\d)$/, "T$1:$2:$3Z"));
  const name = prefix.slice(prefix.indexOf("_") + 1);
  return { name, system: "blackboard", systemId: prefix, upload: { name: file, ...timed(order) } };
}

function fromBrightspace(text: string): Named {
  const { name, systemId, time = "", file = "" } = BRIGHTSPACE.exec(text)?.groups ?? {};
  // A file name cannot hold a colon, so 10:11 is written as 1011.
  const order = Date.parse(`${time.replace(/ (\d{1,2})(\d\d)(\s*[AP]M)?$/i, " $1:$2$3").replace(/\s/g, " ")} UTC`);
  return name ? { name, system: "brightspace", systemId, upload: { name: file, ...timed(order) } } : undefined;
}

function timed(order: number): Pick<Upload, "order" | "at"> {
  return Number.isNaN(order) ? {} : { order, at: new Date(order).toISOString().slice(0, 16) };
}

/** `ana.zip`, `ana.docx` and `ana-workspace-path.ts` are all Ana's. */
function withoutFileName(text: string, labFiles: string[]): string {
  const labFile = labFiles.find((file) => text.endsWith(file) && /.[-_ ]$/.test(text.slice(0, -file.length)));
  if (labFile) return text.slice(0, -labFile.length).replace(/[-_ ]+$/, "") || text;
  return text.replace(ARCHIVE.test(text) ? ARCHIVE : /\.[A-Za-z]\w*$/, "");
}
