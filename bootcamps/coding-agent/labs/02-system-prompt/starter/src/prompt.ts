// Builds the system prompt from its parts. 把各个部分拼成系统提示词。
import { CUT_NOTE, DATA_RULE, INSTRUCTIONS_END, INSTRUCTIONS_START, ROLE } from "./wording.ts";

export interface ToolGuide {
  name: string;
  /** One line on when to use the tool. 用一行话说明什么时候该用这个工具。 */
  guidance?: string;
}

export interface PromptParts {
  tools: readonly ToolGuide[];
  /** The text of the project's AGENTS.md, if it has one. 项目里 AGENTS.md 的内容，可能没有。 */
  instructions?: string;
  maxInstructionBytes?: number;
}

/**
 * Gives `text` unchanged if it takes at most `maxBytes` bytes of UTF-8. Otherwise gives the longest beginning that fits
 * and splits no character (code point), followed by CUT_NOTE. The note does not count towards the limit.
 *
 * `text` 按 UTF-8 编码不超过 `maxBytes` 个字节时，原样返回。否则返回放得下、又不切开任何字符（码点）的最长开头，
 * 后面接上 CUT_NOTE。CUT_NOTE 不计入上限。
 */
export function limitInstructions(text: string, maxBytes: number): string {
  // TODO 1: count bytes, cut between characters, and say that you cut.
  // TODO 1：按字节计数，在字符之间截断，并注明截断过。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：组装系统提示词");
}

/**
 * The system prompt. It holds these, in this order, each starting on a new line:
 * 1. ROLE, then DATA_RULE.
 * 2. A line `- <name>: <guidance>` for each tool that has guidance, sorted by name. Other tools are not mentioned.
 * 3. INSTRUCTIONS_START, the instructions limited to `maxInstructionBytes`, and INSTRUCTIONS_END. All three are left out
 *    if the instructions are missing or only white space.
 * The same parts give the same text, at any time and with the tools in any order. `parts` is not changed.
 *
 * 系统提示词。依次包含以下内容，每项都另起一行：
 * 1. ROLE，然后是 DATA_RULE。
 * 2. 每个带 guidance 的工具占一行 `- <name>: <guidance>`，按名字排序。其余工具不提。
 * 3. INSTRUCTIONS_START、限制在 `maxInstructionBytes` 以内的项目指令、INSTRUCTIONS_END。指令缺失或只有空白时，三者都不出现。
 * 不论何时调用、工具以什么顺序传入，相同的输入都得到相同的文本。不修改 `parts`。
 */
export function buildSystemPrompt(parts: PromptParts): string {
  const { tools, instructions = "", maxInstructionBytes = 32 * 1024 } = parts;
  // TODO 2: join the sections, from the one that changes least to the one that changes most.
  // TODO 2：把各段拼起来，最不常变的放在最前面。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：组装系统提示词");
}
