// Reads whose work a file or folder is from its name, as each learning system writes it.
import type { TreeNode } from "../../lab/file-tree.ts";
import { ARCHIVE } from "./open.ts";

export interface Person {
  name: string;
  /** The school's student number. */
  id?: string;
  email?: string;
  /** The learning system's own number. It tells namesakes apart, but is not the student number. */
  systemId?: string;
}

export interface Owner extends Person {
  late?: boolean;
  /** What the student called the file, before the system renamed it. */
  fileName: string;
  /** Whether the name follows a known pattern. Otherwise it is only assumed to be a student's. */
  recognised: boolean;
}

/** `Ana Lee_812_assignsubmission_file`, then `_`, or `_` and the file's name when there are no folders. */
const MOODLE = /^(?<name>.+?)(?:_(?<systemId>\d+))?_assignsubmission_[a-z]+_?(?<file>.*)$/s;
/** `leeana_LATE_812_4455_starter-1.zip`. Anonymous marking has `anon_x7Kq2` for the name and number. */
const CANVAS =
  /^(?:(?<name>[^\s.-]*?)_(?<late>LATE_)?(?<systemId>\d+)|(?<lateAnon>LATE_)?(?<anon>anon_[A-Za-z\d]+))_(?:\d+_(?<file>.+)|(?<page>(?:text|link)\.html))$/s;
/** `lab_8_20240123_ana.zip` has Canvas's shape, but starts with the assignment and not with a student. */
const TITLE = /^(lab|hw|homework|lesson|assignment|实验|作业)\d*_/i;
/** `20240123-张伟`, as 学习通 and most Chinese classes name work, or `张伟_20240123`. */
const STUDENT_NUMBER = /(?<![A-Za-z\d])[A-Za-z]{0,3}\d{6,}[A-Za-z]?(?![A-Za-z\d])/;

/**
 * @example ownerOf(node("leeana_812_4455_workspace-path-1.ts"), []);
 * // { name: "leeana", systemId: "812", fileName: "workspace-path.ts", … }
 */
export function ownerOf({ name: text, kind }: TreeNode, labFiles: string[]): Owner {
  const moodle = MOODLE.exec(text)?.groups;
  if (moodle) {
    return { name: moodle.name as string, systemId: moodle.systemId, fileName: moodle.file ?? "", recognised: true };
  }
  const canvas = kind === "folder" || TITLE.test(text) ? undefined : CANVAS.exec(text)?.groups;
  if (canvas) {
    // Canvas adds -1 to a name that the student has uploaded before.
    const fileName = (canvas.file ?? canvas.page ?? "").replace(/-\d+(\.ts|\.md)$/, "$1");
    const late = Boolean(canvas.late ?? canvas.lateAnon);
    return { name: canvas.anon ?? canvas.name ?? "", systemId: canvas.systemId, late, fileName, recognised: true };
  }
  const name = kind === "file" ? withoutFileName(text, labFiles) : text;
  const id = STUDENT_NUMBER.exec(name.normalize("NFKC"))?.[0];
  return { name, id, fileName: kind === "folder" ? "" : text, recognised: id !== undefined };
}

/** `ana.zip`, `ana.docx` and `ana-workspace-path.ts` are all Ana's. */
function withoutFileName(text: string, labFiles: string[]): string {
  const labFile = labFiles.find((file) => text.endsWith(file) && /.[-_ ]$/.test(text.slice(0, -file.length)));
  if (labFile) return text.slice(0, -labFile.length).replace(/[-_ ]+$/, "") || text;
  return text.replace(ARCHIVE.test(text) ? ARCHIVE : /\.[A-Za-z]\w*$/, "");
}
