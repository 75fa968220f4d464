// Reads a published edition from a zip, a folder or a git repository.
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { readZip } from "../../lab/archive.ts";
import {
  contentHash,
  EDITION_FILE,
  type Edition,
  type EditionFiles,
  editionSchema,
  isEdition,
  isStudentsFile,
  readEdition,
} from "../../lab/edition.ts";
import { CourseError, parseJson } from "../../lab/files.ts";
import { git } from "../../lab/git.ts";

export interface Published {
  edition: Edition;
  files: EditionFiles;
  /** Set if it came through git. */
  commit?: string;
}

/** `source` is an absolute path or a git URL. */
export async function readPublished(source: string, env: NodeJS.ProcessEnv): Promise<Published> {
  if (statSync(source, { throwIfNoEntry: false })?.isFile()) return fromZip(source, source);
  if (!isEdition(source)) return fromGit(source, env);
  const read = (path: string) => (existsSync(join(source, path)) ? readFileSync(join(source, path)) : undefined);
  return collect(source, readEdition(source), read);
}

async function fromGit(url: string, env: NodeJS.ProcessEnv): Promise<Published> {
  const cwd = mkdtempSync(join(tmpdir(), "lab-update-"));
  try {
    git(["clone", "--quiet", "--bare", "--depth=1", "--", url, "course.git"], { cwd, env });
    const inClone = (...args: string[]) => git(["--git-dir=course.git", ...args], { cwd, env });
    inClone("archive", "--output=course.zip", "HEAD");
    return { ...(await fromZip(join(cwd, "course.zip"), url)), commit: inClone("rev-parse", "HEAD") };
  } finally {
    rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function fromZip(file: string, source: string): Promise<Published> {
  const zip = await readZip(file, (path) => !/(^|\/)(node_modules|\.git|__MACOSX)\//.test(path));
  // A download usually wraps everything in a folder.
  const [marker] = [...zip.keys()]
    .filter((path) => posix.basename(path) === EDITION_FILE)
    .sort((a, b) => a.length - b.length);
  if (marker === undefined) {
    throw new CourseError({
      en: `${source} is not a students' edition: it has no ${EDITION_FILE}. Nothing was changed.`,
      zh: `${source} 不是学生版：里面没有 ${EDITION_FILE}。未作任何改动。`,
    });
  }
  const edition = parseJson(new TextDecoder().decode(zip.get(marker)), `${source}: ${EDITION_FILE}`, editionSchema);
  return collect(source, edition, (path) => zip.get(posix.join(posix.dirname(marker), path)));
}

function collect(source: string, edition: Edition, read: (path: string) => Buffer | undefined): Published {
  const files: EditionFiles = new Map();
  for (const [path, hash] of Object.entries(edition.files)) {
    const bytes = read(path);
    // An edited starter means that this is some student's copy, whose work must not be merged into this one.
    if (!bytes || (isStudentsFile(path) && contentHash(bytes) !== hash)) {
      throw new CourseError({
        en: `${source} is not as it was published: ${path} is missing or edited. Name your instructor's zip or repository: pnpm lab update <source>`,
        zh: `${source} 与发布时不同：${path} 缺失或被改动过。请指定讲师提供的 zip 或仓库：pnpm lab update <来源>`,
      });
    }
    files.set(path, bytes);
  }
  return { edition, files };
}
