/**
 * The project's files, behind lesson 08's boundary. Paths are relative to the project, and use /.
 * 项目里的文件，已经过第 08 课的边界检查。路径相对于项目根目录，用 / 分隔。
 */
export interface Files {
  /** The names of the folders in `path`, in any order; none if it is missing. `path` 下各子目录的名字，顺序不定；目录不存在时为空。 */
  folders(path: string): Promise<string[]>;
  /** Undefined if there is no such file. Rejects if it may not be read. 文件不存在时返回 undefined；不允许读取时 reject。 */
  read(path: string): Promise<string | undefined>;
}

/** What a SKILL.md holds. 一份 SKILL.md 的内容。 */
export interface SkillFile {
  name: string;
  description: string;
  allowedTools: string[];
  body: string;
}

/** What the agent keeps of a skill until it is needed. 技能被用到之前，Agent 只记住这些。 */
export interface Skill {
  name: string;
  description: string;
  /** Such as ".agents/skills/release". 例如 ".agents/skills/release"。 */
  folder: string;
}

export interface Problem {
  path: string;
  reason: string;
}

/** The user's policy. A tool that is not in it is denied. 用户的策略。没列出的工具一律禁止。 */
export type Policy = Map<string, "allow" | "ask" | "deny">;
