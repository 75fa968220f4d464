// What a command says and asks, in the user's language.
import { isAbsolute, relative, resolve } from "node:path";
import { createInterface } from "node:readline";
import { styleText } from "node:util";
import stringWidth from "string-width";
import { lessonNumber } from "../lab/lab.ts";
import type { Language, Localized, Suite } from "../lab/manifest.ts";
import { escapeControls, oneLine } from "./escape.ts";
import type { Terminal } from "./terminal.ts";

export type Style = "green" | "red" | "yellow" | "cyan" | "bold" | "dim";

/** What every command of `pnpm lab` is given. */
export interface Context {
  /** The checkout, which holds `bootcamps/`. */
  root: string;
  courseDir: string;
  /** Holds progress, backups and marks. */
  stateDir: string;
  ui: Ui;
  /** False makes the exit code 1. */
  exitWith: (succeeded: boolean) => void;
}

/** The terminal, in the user's language. */
export class Ui {
  readonly language: Language;
  readonly terminal: Terminal;
  /** What the user types for `pnpm`. */
  launcher = "pnpm";
  /** Set when the user has to name the course. */
  course: string | undefined;

  constructor(terminal: Terminal, language: Language) {
    this.terminal = terminal;
    this.language = language;
  }

  t(en: string, zh: string): string {
    return this.pick({ en, zh });
  }

  pick(text: Localized): string {
    return text[this.language];
  }

  line(text = "", style?: Style): void {
    // hasColors() knows NO_COLOR and TERM=dumb.
    const { stdout } = this.terminal;
    const coloured = style && stdout.isTTY && stdout.hasColors?.();
    stdout.write(`${coloured ? styleText(style, escapeControls(text)) : escapeControls(text)}\n`);
  }

  /** To standard error: progress and errors, which are no part of a command's result. */
  warn(text: string): void {
    this.terminal.stderr.write(`${escapeControls(text)}\n`);
  }

  clear(): void {
    const { stdout, env } = this.terminal;
    if (stdout.isTTY && env.TERM !== "dumb") stdout.write("\x1b[H\x1b[J");
  }

  say(en: string, zh: string, style?: Style): void {
    this.line(this.t(en, zh), style);
  }

  /** Aligns by width on screen, where a Chinese character takes two columns. The first row is the heading. */
  table(rows: string[][], styleOf: (index: number) => Style | undefined = () => undefined): void {
    const cells = rows.map((row) => row.map(oneLine));
    const widths: number[] = [];
    for (const row of cells) {
      for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell));
    }
    for (const [index, row] of cells.entries()) {
      const padded = row.map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - stringWidth(cell)));
      this.line(padded.join("  ").trimEnd(), index === 0 ? "bold" : styleOf(index - 1));
    }
  }

  /** Anything but a yes, including the end of input, is a no. */
  async confirm(en: string, zh: string): Promise<boolean> {
    this.terminal.stdout.write(`${this.t(en, zh)} [y/N] `);
    const lines = createInterface({ input: this.terminal.stdin, terminal: false });
    const { value = "", done } = await lines[Symbol.asyncIterator]().next();
    lines.close();
    if (done || !this.terminal.stdin.isTTY) this.line();
    // NFKC, because a Chinese input method may type a full-width y.
    return /^(y|yes|是)$/i.test(value.normalize("NFKC").trim());
  }

  /** The absolute form of a path that the user typed. */
  typedPath(path: string): string {
    return resolve(this.terminal.cwd, path);
  }

  /** A path as the user would type it. */
  shownPath(path: string): string {
    const route = relative(this.terminal.cwd, path);
    return route.startsWith("..") || isAbsolute(route) ? path : route || ".";
  }

  /** A script as the user would start it: `command("lab doctor")` gives `pnpm lab doctor`. */
  command(words: string): string {
    const named = this.course ? words.replace(/^(lab|verify:lesson)\b/, `$1 --course ${this.course}`) : words;
    return `${this.launcher} ${named}`;
  }

  /** A message or a hint, with each `pnpm <script>` in it as the user would start it. */
  withCommands(text: string): string {
    return text.replace(/\bpnpm (lab|verify:lesson|install|agent|typecheck|exec)\b/g, (_, script) =>
      this.command(script),
    );
  }

  /** `labCommand("check", "08-safe-file-tools")` gives `pnpm lab check 08`. */
  labCommand(verb: string, name: string, suite: Suite = "lab"): string {
    return this.command(`lab ${verb} ${lessonNumber(name)}${suite === "homework" ? " --homework" : ""}`);
  }
}
