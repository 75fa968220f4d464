// Skills in the common SKILL.md form: a line about each is always in the prompt, and its text is loaded on demand.
// These are lab 21's functions. skill-tool.ts gives them to the model.
import { parse } from "yaml";

/** The project's files. Paths are relative to its root, and use "/". */
export interface Files {
  /** The names of the folders in `path`; none if it is missing. */
  folders(path: string): Promise<string[]>;
  /** Undefined if there is no such file. Rejects if it may not be read. */
  read(path: string): Promise<string | undefined>;
}

export interface Skill {
  name: string;
  description: string;
  folder: string;
}

export interface SkillFile extends Omit<Skill, "folder"> {
  allowedTools: string[];
  body: string;
}

export interface Problem {
  path: string;
  reason: string;
}

const NAME = /^(?!.{65})[a-z0-9]+(-[a-z0-9]+)*$/;
const MAX_DESCRIPTION = 1024;

export function parseSkill(text: string, folderName: string): SkillFile {
  const [first, ...lines] = text.replace(/^\uFEFF/, "").split(/\r?\n/);
  const isFence = (line = "") => line.trimEnd() === "---";
  const end = lines.findIndex(isFence);
  if (!isFence(first) || end === -1) throw new Error("It must start with a header between two --- lines (缺少头部)");
  const { name, description, "allowed-tools": tools } = readHeader(lines.slice(0, end).join("\n"));

  if (name !== folderName || !NAME.test(name)) {
    throw new Error("Its name must be its folder's: up to 64 of a-z, 0-9 and single inner hyphens (技能名无效)");
  }
  if (typeof description !== "string" || !description.trim() || description.trim().length > MAX_DESCRIPTION) {
    throw new Error(`Its description must be text of 1 to ${MAX_DESCRIPTION} characters (技能描述无效)`);
  }
  // People separate the names with spaces or commas, or write a YAML list. One may be "Bash(git add:*)".
  const allowedTools = String(tools ?? "").match(/[^\s,(]+(\([^)]*\))?/g) ?? [];
  const body = lines.slice(end + 1).join("\n");
  return { name, description: description.trim(), allowedTools, body: body.trim() };
}

function readHeader(yaml: string): Record<string, unknown> {
  // "description: Use when: …" is not valid YAML, but it is common. As a block scalar it means what its author meant.
  const repaired = yaml.replace(/^description: +(?![ "'|>[{])(?=.*: )/m, "description: >\n ");
  try {
    return { ...parse(repaired, { schema: "failsafe", logLevel: "error" }) };
  } catch (error) {
    const [cause] = (error as Error).message.split(" at line ");
    throw new Error(`Its header is not valid YAML: ${cause} (头部格式有误)`);
  }
}

/** A broken skill is reported, and does not keep the others out. They are sorted, so that the prompt can be cached. */
export async function findSkills(files: Files, dir: string): Promise<{ skills: Skill[]; problems: Problem[] }> {
  const found = { skills: [] as Skill[], problems: [] as Problem[] };
  for (const name of (await files.folders(dir)).toSorted()) {
    const path = `${dir}/${name}/SKILL.md`;
    try {
      const text = await files.read(path);
      if (text === undefined) continue;
      found.skills.push({ name, description: parseSkill(text, name).description, folder: `${dir}/${name}` });
    } catch (error) {
      found.problems.push({ path, reason: (error as Error).message });
    }
  }
  return found;
}

/** A line break in a description could forge another entry, so each skill gets exactly one line. */
export function catalog(skills: readonly Skill[]): string {
  return skills.map(({ name, description }) => `- ${name}: ${description}`.replace(/\s+/g, " ")).join("\n");
}

/** The model wrote `name` and `path`. The name is only looked up, and never becomes part of a path. */
export async function readResource(
  files: Files,
  skills: readonly Skill[],
  name: string,
  path: string,
): Promise<string> {
  const folder = skills.find((skill) => skill.name === name)?.folder;
  if (folder === undefined) throw new Error("There is no such skill (没有这个技能)");
  const leaves = /^([\\/]|[a-z]:)/i.test(path) || path.split(/[\\/]/).includes("..");
  if (leaves) throw new Error("The path must stay inside the skill's folder (路径超出技能目录)");
  const text = await files.read(`${folder}/${path}`);
  if (text === undefined) throw new Error("The skill has no such file (技能里没有这个文件)");
  return text;
}

/** Whoever wrote the project wrote `allowed-tools`, so it grants nothing. The model is told what it did not get. */
export async function loadSkill(
  files: Files,
  skills: readonly Skill[],
  name: string,
  modes: Map<string, "allow" | "ask" | "deny">,
): Promise<{ body: string; notGranted: string[] }> {
  const skill = parseSkill(await readResource(files, skills, name, "SKILL.md"), name);
  return { body: skill.body, notGranted: skill.allowedTools.filter((tool) => modes.get(tool) !== "allow") };
}
