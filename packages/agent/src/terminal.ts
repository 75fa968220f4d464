// The terminal: prints text that may be hostile, reads lines, asks questions, and turns Ctrl-C into a signal.
import { createInterface, type Interface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import stringWidth from "string-width";
import { type Language, textOf } from "./errors.ts";

export type Style = "green" | "red" | "yellow" | "cyan" | "bold" | "dim";

export interface Streams {
  input: NodeJS.ReadableStream & { isTTY?: boolean };
  output: NodeJS.WritableStream & { isTTY?: boolean; hasColors?(): boolean };
  /** What the user types for pnpm, such as `npx -y pnpm@10`. */
  launcher?: string;
}

/** The lines of a paste arrive together, and make one message. */
const PASTE_MS = 30;
/** A slow model pauses between words. An unfinished line is broken only after a pause of this length. */
const PAUSE_MS = 5000;
const ERASE_LINE = "\r\x1b[K";

export class Terminal {
  readonly language: Language;
  /** Whether a person is there to answer. */
  readonly interactive: boolean;
  readonly #streams: Streams;
  #reader?: Interface;
  /** Lines that were typed and not yet taken. */
  readonly #typed: string[] = [];
  #ended = false;
  #wake = () => {};
  #work?: AbortController;
  #inMidLine = false;
  #hasStatus = false;
  #wroteAt = 0;

  constructor(streams: Streams, language: Language) {
    this.#streams = streams;
    this.language = language;
    this.interactive = streams.input.isTTY === true && streams.output.isTTY === true;
  }

  /** Our own words, in the user's language, with commands that work as typed. */
  t(en: string, zh: string): string {
    const text = this.language === "zh" ? zh : en;
    return text.replace(/\bpnpm(?= (agent|lab) )/g, (pnpm) => this.#streams.launcher ?? pnpm);
  }

  /** A model's text could move the cursor or hide a line, so control characters are shown and not obeyed. */
  write(text: string, style?: Style): void {
    if (text === "") return;
    this.clearStatus();
    const { output } = this.#streams;
    const spell = (found: string) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`;
    const safe = text.replaceAll("\r\n", "\n").replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, spell);
    output.write(style && output.hasColors?.() ? styleText(style, safe) : safe);
    this.#inMidLine = !safe.endsWith("\n");
    this.#wroteAt = performance.now();
  }

  /** Whether a line can be printed without breaking into text that is still arriving. */
  get isQuiet(): boolean {
    return !this.#inMidLine || performance.now() - this.#wroteAt > PAUSE_MS;
  }

  /** Shows one line that the next output replaces. It leaves alone a line that the user is typing. */
  status(text: string): void {
    if (!this.isQuiet || this.#reader?.line) return;
    if (this.#inMidLine) this.write("\n");
    this.write(text, "dim");
    this.#inMidLine = false;
    this.#hasStatus = true;
  }

  clearStatus(): void {
    if (this.#hasStatus) this.#streams.output.write(ERASE_LINE);
    this.#hasStatus = false;
  }

  /** Prints `text` on lines of its own. */
  line(text = "", style?: Style): void {
    if (this.#inMidLine) this.write("\n");
    this.write(text, style);
    this.write("\n");
  }

  say(en: string, zh: string, style?: Style): void {
    this.line(this.t(en, zh), style);
  }

  error(error: unknown): void {
    const { en, zh } = textOf(error);
    this.say(en, zh, "red");
  }

  diff(diff: string): void {
    const styles: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };
    for (const line of diff.trimEnd().split(/\r?\n/)) this.line(line, styles[line.charAt(0)]);
  }

  /** The first row is the heading. A Chinese character takes two columns. */
  table(rows: string[][]): void {
    const widthOf = (column: number) => Math.max(...rows.map((row) => stringWidth(row[column] ?? "")));
    for (const [index, row] of rows.entries()) {
      const cells = row.map((cell, column) => cell + " ".repeat(widthOf(column) - stringWidth(cell)));
      this.line(cells.join("  ").trimEnd(), index === 0 ? "bold" : undefined);
    }
  }

  /** The user's next message. Undefined when input has ended, or at Ctrl-C on an empty line. */
  async read(): Promise<string | undefined> {
    await this.interruptible((signal) => this.#waitForLine("> ", 0, signal));
    if (!this.interactive) return this.#typed.shift();
    await sleep(PASTE_MS);
    return this.#typed.length > 0 ? this.#typed.splice(0).join("\n") : undefined;
  }

  /** The answer to a question. Only what is typed after it was put counts, so nothing is approved unseen. */
  async ask(question: string, signal?: AbortSignal): Promise<{ yes: boolean; text: string }> {
    if (!this.interactive) return { yes: false, text: "" };
    this.#clearLine();
    const typedAhead = this.#typed.length;
    const wait = (signal: AbortSignal) => this.#waitForLine(`${question} `, typedAhead, signal);
    await (signal ? wait(signal) : this.interruptible(wait));
    const text = this.#typed.splice(typedAhead).join("\n").trim();
    // NFKC, because a Chinese input method may type a full-width y.
    return { yes: /^(y|yes|是)$/i.test(text.normalize("NFKC")), text };
  }

  /** Runs `work` with a signal that Ctrl-C aborts. */
  async interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = (this.#work = new AbortController());
    const abort = () => controller.abort();
    // While readline has the terminal, Ctrl-C arrives as a key. As a signal it would also kill pnpm, our parent.
    if (this.interactive) this.#open();
    process.on("SIGINT", abort);
    try {
      return await work(controller.signal);
    } finally {
      process.off("SIGINT", abort);
      this.#work = undefined;
    }
  }

  close(): void {
    this.#reader?.close();
  }

  async #waitForLine(prompt: string, after: number, signal: AbortSignal): Promise<void> {
    const reader = this.#open();
    const isWaiting = () => this.#typed.length <= after && !this.#ended && !signal.aborted;
    if (!isWaiting()) return;
    if (this.#inMidLine) this.write("\n");
    reader.setPrompt(prompt);
    if (this.interactive) reader.prompt(true);
    const wake = () => this.#wake();
    signal.addEventListener("abort", wake);
    while (isWaiting()) await new Promise<void>((resolve) => (this.#wake = resolve));
    signal.removeEventListener("abort", wake);
    reader.setPrompt("");
    this.#inMidLine = this.interactive && this.#typed.length <= after;
  }

  #open(): Interface {
    const { input, output } = this.#streams;
    return (this.#reader ??= createInterface({ input, output, terminal: this.interactive, prompt: "" })
      .on("line", (line) => {
        this.#typed.push(line);
        this.#wake();
      })
      .on("close", () => {
        this.#ended = true;
        this.#wake();
      })
      .on("SIGINT", () => {
        const wasTyping = this.#reader?.getPrompt() === "> " && this.#reader.line !== "";
        this.#clearLine();
        if (!wasTyping) this.#work?.abort();
      }));
  }

  /** As if the user had pressed Ctrl-E and Ctrl-U. */
  #clearLine(): void {
    if (this.#ended || !this.#reader?.line) return;
    for (const name of ["e", "u"]) this.#reader.write(null, { ctrl: true, name });
  }
}
