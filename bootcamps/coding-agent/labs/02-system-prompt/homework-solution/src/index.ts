// The lab, with a guarded end tag, nested files and a measure of the prefix. 在实验的基础上：保护结束标签、嵌套文件、度量前缀。
import { isDeepStrictEqual } from "node:util";
import * as lab from "../../solution/src/index.ts";

export * from "../../solution/src/index.ts";

export function buildSystemPrompt(parts: lab.PromptParts): string {
  // Replaced and not removed: taking one tag out could join the halves of another.
  const instructions = parts.instructions?.replaceAll(lab.INSTRUCTIONS_END, "[end tag]");
  return lab.buildSystemPrompt({ ...parts, instructions });
}

export function instructionsFor(files: Record<string, string>, folder: string): string {
  const names = folder.split("/").filter(Boolean);
  const texts: string[] = [];
  for (let depth = 0; depth <= names.length; depth++) {
    const text = files[[...names.slice(0, depth), "AGENTS.md"].join("/")];
    if (text !== undefined) texts.push(text);
  }
  return texts.join("\n\n");
}

export function sharedPrefix(before: readonly lab.Message[], after: readonly lab.Message[]): number {
  const differs = before.findIndex((message, index) => !isDeepStrictEqual(message, after[index]));
  return differs === -1 ? before.length : differs;
}
