// Searches one submission for code and written answers, however it was nested or zipped.
import { MIB } from "../../lab/archive.ts";
import { CAPSTONE, MY_AGENT, readCapstoneWork } from "../../lab/capstone.ts";
import { folderNode, type TreeNode } from "../../lab/file-tree.ts";
import type { SourceFiles } from "../../lab/files.ts";
import type { Localized } from "../../lab/manifest.ts";
import { clip } from "../../run/problem.ts";
import { decodeDocument } from "./encoding.ts";
import type { Upload } from "./names.ts";
import { ARCHIVE, BoundedReader, contentsOf, isZip, messageOf, STUDENT_LIMITS } from "./open.ts";
import { type Candidate, readFolder, readLooseFiles } from "./read-code.ts";
import type { Starter } from "./starters.ts";

export interface Findings {
  candidates: Candidate[];
  answers: { route: string[]; text: string; order?: number }[];
  capstones: { route: string[]; files: SourceFiles; leftOut: string[]; isInCheckout: boolean; order?: number }[];
  /** Archives, links and folders that could not be searched, each with the reason. */
  unopened: Localized[];
  /** The first few other files, such as a report in Word. */
  otherFiles: string[];
}

const MAX_ENTRIES = 20_000;
const MAX_DEPTH = 20;
const MAX_ZIP_DEPTH = 3;
/** Of one ANSWERS.md. The rest is cut off, so that a pasted picture or log costs no marks. */
const MAX_ANSWER_CHARACTERS = 100_000;
/** Of code, which stays in memory until the class is marked. */
const MAX_TEXT_BYTES = 8 * MIB;
const NEVER_WORK = ["node_modules", "pitfalls", "tests"];
const LOOSE_CODE = /(?<!\.(test|config|d))\.ts(\.txt)?$/i;

interface Place {
  folder: TreeNode;
  route: string[];
  zipDepth: number;
  /** What lies beside `folder`. */
  siblings: TreeNode[];
  order?: number;
}

/** Never rejects: what cannot be read is listed in `unopened`. */
export async function searchSubmission(nodes: Upload[], starters: Starter[]): Promise<Findings> {
  const findings: Findings = { candidates: [], answers: [], capstones: [], unopened: [], otherFiles: [] };
  const zips = new BoundedReader(STUDENT_LIMITS);
  const texts = new BoundedReader({ entries: 0, bytes: MAX_TEXT_BYTES });
  const places: Place[] = [{ folder: folderNode("", withoutReplaced(nodes)), route: [], zipDepth: 0, siblings: [] }];
  const skip = (route: string[], { en, zh }: Localized) => {
    const path = route.join("/") || ".";
    findings.unopened.push({ en: `${path} was not opened. ${en}`, zh: `没有打开 ${path}。${zh}` });
  };
  let seen = 0;

  async function visit(place: Place): Promise<void> {
    const { folder, route } = place;
    const zipDepth = place.zipDepth + Number(isZip(folder));
    if (zipDepth > MAX_ZIP_DEPTH || route.length > MAX_DEPTH) return skip(route, TOO_DEEP);
    const opened = isZip(folder) ? await zips.open(folder) : folder;
    const [siblings, all] = [opened.children(), contentsOf(opened)];
    seen += all.length;
    const files = all.filter(({ kind }) => kind === "file");
    const order = place.order ?? (await packedAt(files, texts));
    const orderOf = (uploads: Upload[]) => latestOf(uploads)[0]?.order ?? order;
    for (const file of files.filter(({ name }) => /answers( ?\(\d+\)|-\d+)?\.md$/i.test(name))) {
      await readAnswers(file, zips).then(
        (text) => findings.answers.push({ route, text, order: orderOf([file]) }),
        (error) => skip([...route, file.name], messageOf(error)),
      );
    }
    if (route.at(-1) === CAPSTONE) {
      const work = all.find(({ name, kind }) => name === "work" && kind === "folder") ?? opened;
      const agent = place.siblings.find(({ name, kind }) => name === MY_AGENT && kind === "folder");
      findings.capstones.push({
        route,
        order,
        isInCheckout: agent !== undefined,
        ...(await readCapstoneWork(work, agent)),
      });
      return;
    }
    // A stray index.ts must not hide the real source folder beside it.
    const isSource =
      files.some(({ name }) => name === "index.ts") && !all.some(({ name }) => HOLDS_SOURCE.includes(name));
    const rest = worthSearching(all, route, starters).filter((node) => !isSource || isZip(node));
    const loose = rest.filter(({ kind, name }) => kind === "file" && LOOSE_CODE.test(name));
    const found = isSource ? [await readFolder(opened, place, starters, texts)] : [];
    found.push(...(await readLooseFiles(loose, route, starters, texts)));
    const codeOrder = orderOf(files.filter(({ name }) => LOOSE_CODE.test(name)));
    findings.candidates.push(...found.map((candidate) => ({ ...candidate, order: codeOrder })));

    for (const node of rest) {
      const inner = node.name ? [...route, node.name] : route;
      if (node.kind === "folder" || isZip(node))
        places.push({ folder: node, route: inner, zipDepth, siblings, order: orderOf([node]) });
      else if (node.kind === "link") skip(inner, A_LINK);
      else if (ARCHIVE.test(node.name)) skip(inner, NOT_ZIP);
      else if (findings.otherFiles.length < 3) findings.otherFiles.push(node.name);
    }
  }

  for (const place of places) {
    await visit(place).catch((error) => skip(place.route, messageOf(error)));
    if (seen <= MAX_ENTRIES) continue;
    findings.unopened.unshift(TOO_MANY);
    break;
  }
  zips.close();
  return findings;
}

/** Those that were uploaded last, or all of them if nothing tells. */
export function latestOf<T extends { order?: number }>(items: T[]): T[] {
  const last = Math.max(...items.map(({ order = Number.POSITIVE_INFINITY }) => order));
  return last === Number.POSITIVE_INFINITY ? items : items.filter(({ order }) => order === last);
}

/** A loose file that was uploaded again replaces the earlier one. Zips are all searched: each may hold another lab. */
function withoutReplaced(uploads: Upload[]): Upload[] {
  const namesakes = (upload: Upload) => uploads.filter(({ name }) => name === upload.name);
  return uploads.filter((each) => each.kind !== "file" || isZip(each) || latestOf(namesakes(each)).includes(each));
}

/** When `lab submit` wrote the zip that holds these files. It orders two uploads that the learning system did not. */
async function packedAt(files: TreeNode[], reader: BoundedReader): Promise<number | undefined> {
  const manifest = files.find(({ name, size }) => name === "submission.json" && size < 65_536);
  const created = manifest && /"created": "([^"]+)"/.exec(String(await reader.read(manifest)))?.[1];
  return Date.parse(created ?? "") || undefined;
}

async function readAnswers(file: TreeNode, reader: BoundedReader): Promise<string> {
  const text = decodeDocument(await reader.read(file, 8 * MIB)).replace(/\r\n?/g, "\n");
  return clip(text, MAX_ANSWER_CHARACTERS);
}

const HOLDS_SOURCE = ["bootcamps", "starter", "src"];

/** In a whole checkout only this course holds a student's work, and in a lab's folder only the starter. */
function worthSearching(nodes: TreeNode[], route: string[], starters: Starter[]): TreeNode[] {
  const has = (name: string) => nodes.some((node) => node.name === name && node.kind === "folder");
  const only = (name: string) => nodes.filter((node) => node.name === name);
  const course = starters[0]?.lab.courseDir.split(/[\\/]/).at(-1) ?? "";
  if (has("bootcamps")) return nodes.filter((node) => node.name === "bootcamps" || isZip(node));
  if (route.at(-1) === "bootcamps" && has(course)) return only(course);
  if (route.at(-2) === "bootcamps" && has("labs")) return [...only("labs"), ...only(CAPSTONE)];
  if (has("starter") && nodes.some(({ name }) => name === "lab.json")) return only("starter");
  return nodes.filter(({ name }) => !NEVER_WORK.includes(name));
}

const A_LINK = { en: "It is a link or a special file.", zh: "它是链接或特殊文件。" };
const NOT_ZIP = { en: "Only zip archives are read: unpack this one.", zh: "只能读取 zip 压缩包，请先解压。" };
const TOO_DEEP = {
  en: `It lies more than ${MAX_DEPTH} folders or ${MAX_ZIP_DEPTH} zips deep.`,
  zh: `它嵌套得太深，超过了 ${MAX_DEPTH} 层文件夹或 ${MAX_ZIP_DEPTH} 层压缩包。`,
};
const TOO_MANY = {
  en: `The search stopped after ${MAX_ENTRIES} files and folders.`,
  zh: `文件和文件夹超过了 ${MAX_ENTRIES} 个，没有继续查找。`,
};
