import { readHeader, toolNames } from "./header.ts";
import { BAD_DESCRIPTION, BAD_NAME, NO_FILE, NO_HEADER, OUTSIDE_SKILL, UNKNOWN_SKILL } from "./refusals.ts";
import type { Files, Policy, Problem, Skill, SkillFile } from "./types.ts";

/**
 * Reads the text of the SKILL.md in the folder named `folderName`. First drop a leading BOM ("\uFEFF"), and turn CRLF into LF.
 *
 * The first line must be exactly "---", and the header ends at the next line that is exactly "---"; otherwise it throws
 * NO_HEADER. `readHeader` gives the header's fields. Of those:
 * - `name` must equal `folderName`, and be 1 to 64 of a-z, 0-9 and "-", with no "-" first, last or twice in a row: else BAD_NAME;
 * - `description` must be a string whose `length`, once trimmed, is 1 to 1024: else BAD_DESCRIPTION. It is given trimmed;
 * - `allowedTools` is the `toolNames` of `allowed-tools`. Other fields are ignored.
 * `body` is all that follows the header, trimmed. It may be empty.
 *
 * 解析目录 `folderName` 里那份 SKILL.md 的文本。先去掉开头的 BOM（"\uFEFF"），并把 CRLF 换成 LF。
 *
 * 第一行必须恰好是 "---"，头部到下一个恰好是 "---" 的行为止，否则抛出 NO_HEADER。用 `readHeader` 取出头部的字段，其中：
 * - `name` 必须等于 `folderName`，由 1 到 64 个 a-z、0-9 或 "-" 组成，"-" 不能在首尾，也不能连用，否则抛出 BAD_NAME；
 * - `description` 必须是字符串，trim 之后 `length` 在 1 到 1024 之间，否则抛出 BAD_DESCRIPTION。返回 trim 之后的值；
 * - `allowedTools` 是 `allowed-tools` 经 `toolNames` 得到的列表。其他字段一律忽略。
 * `body` 是头部之后的全部内容，经过 trim，可以为空。
 */
export function parseSkill(text: string, folderName: string): SkillFile {
  // #region exercise
  // TODO 1: split the text into lines, find the header, and check its two fields.
  // TODO 1：把文本拆成行，找到头部，检查两个必填字段。
  const lines = text.replace(/^\uFEFF/, "").split(/\r?\n/);
  const end = lines.indexOf("---", 1);
  if (lines[0] !== "---" || end === -1) throw new Error(NO_HEADER);
  const fields = readHeader(lines.slice(1, end).join("\n"));

  const isWellFormed = /^[a-z0-9]+(-[a-z0-9]+)*$/.test(folderName) && folderName.length <= 64;
  if (fields.name !== folderName || !isWellFormed) throw new Error(BAD_NAME);
  const description = typeof fields.description === "string" ? fields.description.trim() : "";
  if (description === "" || description.length > 1024) throw new Error(BAD_DESCRIPTION);
  const body = lines.slice(end + 1).join("\n");
  return { name: folderName, description, allowedTools: toolNames(fields["allowed-tools"]), body: body.trim() };
  // #endregion
}

/**
 * Finds the skills in the folders directly under `dir`. It reads each `<dir>/<folder>/SKILL.md`, and no other file.
 * A folder without one is passed over in silence. One that cannot be read or parsed gives a problem, with that file's path and
 * the error's message, and costs no other skill its place. Both lists are in the order of the folders' names, as `sort()` gives it.
 *
 * 在 `dir` 的直接子目录里查找技能。只读各个 `<dir>/<子目录>/SKILL.md`，不读别的文件。
 * 没有这个文件的目录直接跳过。读不了或解析不了的，记为一个 problem（该文件的路径和错误的 message），不影响其他技能。
 * 两个列表都按目录名排序，顺序与 `sort()` 一致。
 */
export async function findSkills(files: Files, dir: string): Promise<{ skills: Skill[]; problems: Problem[] }> {
  // #region exercise
  // TODO 2: keep each skill's name, description and folder, and nothing more.
  // TODO 2：每个技能只留下名字、描述和目录，别的都不留。
  const skills: Skill[] = [];
  const problems: Problem[] = [];
  for (const folderName of (await files.folders(dir)).toSorted()) {
    const folder = `${dir}/${folderName}`;
    const path = `${folder}/SKILL.md`;
    try {
      const text = await files.read(path);
      if (text === undefined) continue;
      const { name, description } = parseSkill(text, folderName);
      skills.push({ name, description, folder });
    } catch (error) {
      problems.push({ path, reason: (error as Error).message });
    }
  }
  return { skills, problems };
  // #endregion
}

/**
 * What the model sees in every request: a line "- <name>: <description>" for each skill, in the given order, joined by "\n".
 * Each run of white space in a description becomes one space. No skills give "".
 *
 * 模型在每次请求里看到的清单：每个技能一行 "- <name>: <description>"，保持传入的顺序，用 "\n" 连接。
 * 描述里连续的空白一律换成一个空格。没有技能时返回 ""。
 */
export function catalog(skills: readonly Skill[]): string {
  // #region exercise
  // TODO 3: one line for each skill, whatever its description holds.
  // TODO 3：不管描述里写了什么，每个技能都只占一行。
  return skills.map(({ name, description }) => `- ${name}: ${description.replace(/\s+/g, " ")}`).join("\n");
  // #endregion
}

/**
 * The text of the file `<the skill's folder>/<path>`, unchanged. `name` and `path` come from the model.
 * Before it reads anything, it rejects with:
 * - UNKNOWN_SKILL unless one of `skills` has exactly this name;
 * - OUTSIDE_SKILL if `path` starts with /, \ or a drive such as C:, or has a ".." segment between slashes of either kind.
 * It rejects with NO_FILE if the file is missing. An error of `files.read` is passed on.
 *
 * 原样返回文件 `<技能的 folder>/<path>` 的文本。`name` 和 `path` 都来自模型。在读任何文件之前，先检查：
 * - `skills` 里没有名字与 `name` 完全相同的技能：以 UNKNOWN_SKILL reject；
 * - `path` 以 /、\ 或 C: 这样的盘符开头，或按两种斜杠切分后有一段是 ".."：以 OUTSIDE_SKILL reject。
 * 文件不存在时以 NO_FILE reject。`files.read` 的错误照常向外抛。
 */
export async function readResource(
  files: Files,
  skills: readonly Skill[],
  name: string,
  path: string,
): Promise<string> {
  // #region exercise
  // TODO 4: look the name up. Never build a path from it.
  // TODO 4：拿名字去列表里查，不要拿它拼路径。
  const skill = skills.find((skill) => skill.name === name);
  if (!skill) throw new Error(UNKNOWN_SKILL);
  if (/^([\\/]|[a-z]:)/i.test(path) || path.split(/[\\/]/).includes("..")) throw new Error(OUTSIDE_SKILL);
  const text = await files.read(`${skill.folder}/${path}`);
  if (text === undefined) throw new Error(NO_FILE);
  return text;
  // #endregion
}

/**
 * Loads one skill from its SKILL.md as that file is now. It reads no other file, and rejects as `readResource` and `parseSkill` do.
 * `notGranted` lists those of its `allowedTools`, in their order, that `policy` does not set to "allow". `policy` is not changed.
 *
 * 按 SKILL.md 此刻的内容加载一个技能。不读别的文件；`readResource` 和 `parseSkill` 会拒绝的，它同样拒绝。
 * `notGranted` 按原顺序列出 `allowedTools` 里没有被 `policy` 设为 "allow" 的工具。不改动 `policy`。
 */
export async function loadSkill(
  files: Files,
  skills: readonly Skill[],
  name: string,
  policy: Policy,
): Promise<{ body: string; notGranted: string[] }> {
  // #region exercise
  // TODO 5: a skill may wish for tools. Only the user grants them.
  // TODO 5：技能可以提出想用哪些工具，但只有用户能授权。
  const { body, allowedTools } = parseSkill(await readResource(files, skills, name, "SKILL.md"), name);
  return { body, notGranted: allowedTools.filter((tool) => policy.get(tool) !== "allow") };
  // #endregion
}
