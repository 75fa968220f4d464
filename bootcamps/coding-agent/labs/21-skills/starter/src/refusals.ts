// Throw each as `new Error(NO_HEADER)`. 用法：`throw new Error(NO_HEADER)`。
export const NO_HEADER = "It must start with a header between two --- lines (缺少头部)";
export const BAD_HEADER = "Its header is not a YAML mapping (头部格式有误)";
export const BAD_NAME = "Its name must be its folder's: up to 64 of a-z, 0-9 and single inner hyphens (技能名无效)";
export const BAD_DESCRIPTION = "Its description must be text of 1 to 1024 characters (技能描述无效)";
export const UNKNOWN_SKILL = "There is no such skill (没有这个技能)";
export const OUTSIDE_SKILL = "The path must stay inside the skill's folder (路径超出技能目录)";
export const NO_FILE = "The skill has no such file (技能里没有这个文件)";
