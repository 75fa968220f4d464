// Shows a block of shell commands with a copy button for each, which copies no prompt, comment or output.
import { escapeHtml } from "./html.ts";

export interface Command {
  /** Comment lines that stand before it. */
  before: string;
  command: string;
  /** Its comment, and its output. */
  after: string;
}

/** A command that is whole on its line, and then any comment. cmd.exe and zsh do not take `#` for one when it is pasted. */
const LINE = /^((?:"[^"]*"|'[^']*'|[^"'])*?)(\s+#.*)?$/;
const PART_OF_A_SCRIPT = /^\s+\S|<<|[\\|&{(`]$|^(if|for|while|case) /;

/** The commands of a `sh` or `console` block. Undefined for any other block, and for a script, which is copied whole. */
export function commandsOf(language: string, text: string): Command[] | undefined {
  if (language === "console") {
    const prompts = [...text.matchAll(/^\$ ((?:.*\\\n)*.*)((?:\n(?!\$ ).*)*)/gm)];
    if (!text.startsWith("$ ")) return undefined;
    return prompts.map(([, line = "", output = ""]) => {
      const [, command = line, comment = ""] = LINE.exec(line) ?? [];
      return { before: "", command, after: (comment + output).trimEnd() };
    });
  }
  if (!/^(sh|bash|shell)$/.test(language)) return undefined;
  const commands: Command[] = [];
  let before = "";
  for (const line of text.split("\n").filter(Boolean)) {
    if (line.startsWith("#")) {
      before += `${line}\n`;
      continue;
    }
    const [, command, after = ""] = LINE.exec(line) ?? [];
    if (!command || PART_OF_A_SCRIPT.test(command)) return undefined;
    commands.push({ before, command, after });
    before = "";
  }
  return before ? undefined : commands;
}

/** VitePress's script serves these buttons. It needs this order of elements, and leaves out each `vp-copy-ignore`. */
export function commandsHtml(language: string, text: string): string | undefined {
  const aside = (words: string) => words && `<span class="vp-copy-ignore">${escapeHtml(words)}</span>`;
  const prompt = language === "console" ? "$ " : "";
  const rows = commandsOf(language, text)?.map(
    ({ before, command, after }) =>
      `<div class="language-sh"><button class="copy" title="Copy 复制"></button><span class="lang"></span>` +
      `<pre><code>${aside(before + prompt)}${escapeHtml(command)}${aside(after)}</code></pre></div>`,
  );
  return rows && `<div class="commands">${rows.join("")}</div>\n`;
}
