// Splits a download into one submission for each student. Whatever belongs to no one is reported, never dropped.
import { folderNode, type TreeNode } from "../../lab/file-tree.ts";
import { CourseError } from "../../lab/files.ts";
import type { Localized } from "../../lab/manifest.ts";
import { METADATA_FILE, readSubmitters } from "../gradescope/export.ts";
import { ownerOf, type Person, type Upload } from "./names.ts";
import { ARCHIVE, type BoundedReader, contentsOf, isZip } from "./open.ts";

export interface Submission extends Person {
  /** What was handed in; nothing for a student who is absent. */
  nodes: Upload[];
  absent?: boolean;
  /** There is a roster, and this work could not be given to anyone on it. */
  unlisted?: boolean;
  late?: boolean;
  /** Shared by those who handed in one piece of work together. */
  team?: string;
  /** What a marker should know about whose work this is. */
  notes: Localized[];
}

export interface Download {
  submissions: Submission[];
  /** Files beside the submissions, such as a roster. */
  passedOver: string[];
}

const MAX_STUDENTS = 5000;
const MAX_WRAPPERS = 4;
/** A student may have this many files with a date in their name, which looks like a student number. */
const FEW = 3;
const CLASS_DOCUMENT = /\.(csv|tsv|xlsx?|txt|md|html?|json|ya?ml)$/i;
/** Names that are found inside one student's work, and so are no student's name. */
const PART_OF_WORK =
  /^((src|starter|solution|tests|labs|capstone|bootcamps|node_modules|submission\.json|package\.json)$|(lab|hw|homework|lesson)[-_ ]?\d*(\.zip)?$|(实验|作业)[\d一二三四五六七八九十]*(\.zip)?$)/i;

/** `labNames` and `labFiles` are the course's lab folders and the names of their source files. */
export async function listSubmissions(
  download: TreeNode,
  reader: BoundedReader,
  course: { labNames: string[]; labFiles: string[] },
): Promise<Download> {
  const isRecognised = (node: TreeNode) => ownerOf(node, course.labFiles).recognised;
  const isWork = (node: TreeNode) =>
    PART_OF_WORK.test(node.name) ||
    course.labNames.includes(node.name) ||
    (node.kind === "file" && course.labFiles.includes(node.name));
  const isDocument = (node: TreeNode) => node.kind === "file" && CLASS_DOCUMENT.test(node.name) && !isRecognised(node);
  const enter = async (node: TreeNode) => contentsOf(isZip(node) ? await reader.open(node) : node);

  /** What lies inside `node`, if that is several students' work and not one student's. */
  async function classInside(node: TreeNode, isAlone: boolean, depth: number): Promise<TreeNode[] | undefined> {
    if (depth > MAX_WRAPPERS || !(node.kind === "folder" || (isAlone && isZip(node)))) return undefined;
    // If it cannot be opened, it gets a row that says why.
    const nodes = await enter(node).catch((): TreeNode[] => []);
    if (nodes.some(({ name }) => name === METADATA_FILE)) return nodes;
    const work = nodes.filter((each) => !isDocument(each));
    const named = work.filter(isRecognised).length;
    if (nodes.some(isWork) && named <= FEW) {
      return work.length === 1 && isAlone
        ? (await classInside(work[0] as TreeNode, true, depth + 1)) && nodes
        : undefined;
    }
    // One of several classes in a download, or a wrapper that happens to have a number in its name.
    const owners = new Set(work.map((each) => ownerOf(each, course.labFiles)).map((each) => each.systemId ?? each.id));
    if (!isAlone || isRecognised(node)) {
      const isClass = owners.size > FEW ? named > FEW : owners.size > 1 && named === work.length && !isRecognised(node);
      return isClass ? nodes : undefined;
    }
    if (work.length > 1 || named === 1) return nodes;
    return work[0] && (await classInside(work[0], true, depth + 1)) && nodes;
  }

  const found: Download = { submissions: [], passedOver: [] };
  const byOwner = new Map<string, Submission>();
  async function collect(nodes: TreeNode[], depth: number): Promise<void> {
    const metadata = nodes.find(({ name, kind }) => name === METADATA_FILE && kind === "file");
    const submitters = metadata ? readSubmitters(String(await reader.read(metadata))) : new Map<string, Person[]>();
    for (const [team, people] of submitters) {
      const own = nodes.filter(({ name }) => name === team).map((node) => ({ ...node, name: "" }));
      for (const person of people)
        found.submissions.push({ ...person, system: "gradescope", team, nodes: own, notes: [] });
    }
    const rest = nodes.filter((node) => node !== metadata && !submitters.get(node.name)?.length);
    found.passedOver.push(...rest.filter(isDocument).map(({ name }) => name));
    const work = rest.filter((node) => !isDocument(node));
    for (const node of work) {
      const inner = await classInside(node, depth <= MAX_WRAPPERS && work.length === 1 && !metadata, depth);
      if (inner) await collect(inner, depth + 1);
      else add(node, depth);
    }
  }

  function add(node: TreeNode, depth: number): void {
    const { upload, recognised, ...owner } = ownerOf(node, course.labFiles);
    // A student may change their name between two uploads. Moodle's number alone may be a group's or a student's.
    const isKnownByNumber = owner.systemId !== undefined && owner.system !== "moodle";
    const key = JSON.stringify([isKnownByNumber ? owner.system : owner.name, owner.systemId, recognised || depth]);
    const submission = byOwner.get(key) ?? { ...owner, nodes: [], notes: [] };
    if (!byOwner.has(key)) found.submissions.push(submission);
    byOwner.set(key, submission);
    if (upload.late !== undefined) submission.late ||= upload.late;
    submission.nodes.push({ ...node, ...upload });
  }

  const top = download.kind === "folder" || isZip(download) ? await enter(download) : [download];
  const others = top.filter((node) => node.kind === "folder" || ARCHIVE.test(node.name) || isRecognised(node));
  const isCheckout = ["bootcamps", "package.json"].every((name) => top.some((node) => node.name === name));
  const wrapsClass = async () => others.length === 1 && (await classInside(others[0] as TreeNode, true, 0));
  const isOneStudent = isCheckout || (top.some(isWork) && others.every(isWork) && !(await wrapsClass()));
  if (isOneStudent && top[0] !== download) {
    const { upload, recognised: _recognised, ...owner } = ownerOf(download, course.labFiles);
    const nodes = [{ ...folderNode("", top), ...upload, name: "" }];
    found.submissions.push({ ...owner, late: upload.late, nodes, notes: [] });
  } else await collect(top, 0);

  if (found.submissions.length === 0) {
    throw new CourseError({
      en: `${download.name} holds no submissions. It should have a folder, a zip or a file for each student.`,
      zh: `${download.name} 里没有提交。每位学生应当各有一个文件夹、压缩包或文件。`,
    });
  }
  if (found.submissions.length <= MAX_STUDENTS) return found;
  throw new CourseError({
    en: `${download.name} holds more than ${MAX_STUDENTS} submissions.`,
    zh: `${download.name} 里的提交超过了 ${MAX_STUDENTS} 份。`,
  });
}
