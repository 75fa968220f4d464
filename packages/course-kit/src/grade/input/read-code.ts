// Reads the code that the search found, and tells which lab it is for.
import { MIB } from "../../lab/archive.ts";
import type { TreeNode } from "../../lab/file-tree.ts";
import type { SourceFiles } from "../../lab/files.ts";
import type { Localized } from "../../lab/manifest.ts";
import { decodeCode, listCode } from "../../lab/student-code.ts";
import { type BoundedReader, messageOf } from "./open.ts";
import { labInPath, likeliestLab, matchFile, numberedLab, type Starter } from "./starters.ts";

/** One version of one lab's code. */
export interface Candidate {
  /** From the top of the submission. */
  route: string[];
  /** Undefined if nothing tells which lab it is for. */
  starter?: Starter;
  /** Only the student's own files. Empty if there is an `error`. */
  code: SourceFiles;
  error?: Localized;
  /** The `.derived.json` beside it. */
  record?: string;
  /** Higher for a later upload, if anything tells. */
  order?: number;
  /** Set by `screenCode`. */
  untouched?: boolean;
}

/** A folder with an index.ts: a whole `src`. */
export async function readFolder(
  folder: TreeNode,
  place: { route: string[]; siblings: TreeNode[] },
  starters: Starter[],
  texts: BoundedReader,
): Promise<Candidate> {
  const { route, siblings } = place;
  const beside = async (name: string) => {
    const file = siblings.find((node) => node.name === name && node.kind === "file" && node.size < 65_536);
    return file ? String(await texts.read(file)) : "";
  };
  const manifest = await beside("package.json");
  const named = labInPath(route, starters) ?? starters.find(({ lab }) => manifest.includes(`lab-${lab.name}-`));
  const code: SourceFiles = new Map();
  try {
    for (const [path, file] of listCode(folder)) code.set(path, decodeCode(path, await texts.read(file)));
  } catch (error) {
    const names = new Map(folder.children().map(({ name }) => [name, ""]));
    const starter = named ?? likeliestLab(names, starters) ?? numberedLab(route, starters);
    return { route, starter, code: new Map(), error: messageOf(error) };
  }
  const starter = named ?? likeliestLab(code, starters) ?? numberedLab(route, starters);
  // Canvas renames a second upload to workspace-path-1.ts, which index.ts would not find.
  for (const [path, text] of [...code]) {
    const meant =
      starter && !starter.files.has(path) && matchFile(path, text, [starter]).find(({ score }) => score >= 1);
    if (meant && !code.has(meant.path) && path.startsWith(meant.path.slice(0, -3))) code.set(meant.path, text);
  }
  return { route, starter, code, record: await beside(".derived.json") };
}

/** Files handed in without an index.ts, perhaps for several labs at once. Each takes its place in a starter. */
export async function readLooseFiles(
  files: TreeNode[],
  route: string[],
  starters: Starter[],
  texts: BoundedReader,
): Promise<Candidate[]> {
  const named = labInPath(route, starters);
  const candidates: Candidate[] = [];
  const helpers: SourceFiles = new Map();
  for (const file of files) {
    let [text, error] = ["", undefined as Localized | undefined];
    try {
      text = decodeCode(file.name, await texts.read(file, MIB));
    } catch (cause) {
      error = messageOf(cause);
    }
    const matches = matchFile(file.name, text, named ? [named] : starters).filter(({ score }) => score > 0.5);
    if (matches.length === 0 && error) candidates.push({ route: [...route, file.name], code: new Map(), error });
    else if (matches.length === 0) helpers.set(file.name, text);
    for (const { starter, path } of matches.filter(({ score }) => score === matches[0]?.score)) {
      // A second file for the same place is a second version.
      const candidate = candidates.find((each) => each.starter === starter && !each.code.has(path));
      if (candidate) Object.assign(candidate, { route, error: candidate.error ?? error }).code.set(path, text);
      else candidates.push({ route: [...route, file.name], starter, code: new Map([[path, text]]), error });
    }
  }
  return candidates.map((each) => ({ ...each, code: new Map([...helpers, ...each.code]) }));
}
