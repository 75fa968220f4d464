// What a person sees while the agent works: its words as they come, two lines for each call, and the questions.
import type { Approver } from "@coding-agent/tools";
import { textOf } from "./errors.ts";
import type { Terminal } from "./terminal.ts";
import type { CallResult } from "./tools.ts";

export interface View {
  approve: Approver;
  /** A request has been sent. The function that this returns is called when the reply has ended or failed. */
  thinking?(): () => void;
  text?(piece: string): void;
  /** `depth` is 0 for the main agent's calls, and more for a subagent's. */
  call?(name: string, args: string, depth: number): void;
  result?(result: CallResult, depth: number): void;
  retry?(error: unknown, delayMs: number): void;
  compacted?(tokensBefore: number, tokensAfter: number): void;
  warn?(error: Error): void;
}

export function terminalView(terminal: Terminal): View {
  return {
    thinking: () => showThinking(terminal),
    text: (piece) => terminal.write(piece),
    call: (name, args, depth) => terminal.line(`${"  │ ".repeat(depth)}→ ${brief(`${name} ${args}`)}`, "cyan"),
    result({ text, code, labs }, depth) {
      const [first = "", ...rest] = text.trimEnd().split("\n");
      const more = rest.length > 0 ? terminal.t(` (+${rest.length} more)`, `（另有 ${rest.length} 行）`) : "";
      const by = labs?.length ? terminal.t(`  [your ${labs.join(", ")}]`, `  [你的 ${labs.join("、")}]`) : "";
      terminal.line(
        `${"  │ ".repeat(depth)}  ${code ? "✗ " : ""}${brief(first, 140)}${more}${by}`,
        code ? "yellow" : "dim",
      );
    },
    retry(error, delayMs) {
      const [cause, seconds] = [textOf(error), Math.ceil(delayMs / 1000)];
      terminal.say(`${cause.en} Trying again in ${seconds} s.`, `${cause.zh} ${seconds} 秒后重试。`, "yellow");
    },
    compacted(before, after) {
      terminal.say(
        `Compacted from about ${before} tokens to ${after}.`,
        `对话已从约 ${before} token 压缩到 ${after}。`,
        "dim",
      );
    },
    warn: (error) => terminal.line(textOf(error)[terminal.language], "yellow"),
    async approve({ preview, signal }) {
      terminal.diff(preview);
      if (!terminal.interactive) {
        terminal.say(
          "There is no terminal to ask on, so the answer is no.",
          "没有终端可以询问，按拒绝处理。",
          "yellow",
        );
        return { approved: false, hint: "Nobody is there to ask. The user can allow this in a policy." };
      }
      const question = terminal.t("Allow? [y/N, or say what to do instead]", "允许吗？[y/N，或直接说该怎么做]");
      const { yes, text } = await terminal.ask(question, signal);
      return { approved: yes, by: "terminal", hint: yes || !text ? undefined : `The user says: ${text}` };
    },
  };
}

/** Counts the seconds while the model shows nothing, so that a long wait does not look like a hang. */
function showThinking(terminal: Terminal): () => void {
  let seconds = 0;
  const timer = setInterval(() => {
    seconds++;
    const text = terminal.t(`Thinking… ${seconds} s`, `模型思考中…… ${seconds} 秒`);
    if (terminal.interactive) terminal.status(text);
    // A log file cannot be redrawn, so it gets a line only now and then.
    else if ((seconds === 3 || seconds % 30 === 0) && terminal.isQuiet) terminal.line(text, "dim");
  }, 1000);
  return () => {
    clearInterval(timer);
    terminal.clearStatus();
  };
}

/** One line, of at most `width` characters. */
export function brief(text: string, width = 100): string {
  const characters = [...text.slice(0, 10 * width).replace(/\s+/g, " ")];
  return characters.length > width ? `${characters.slice(0, width - 1).join("")}…` : characters.join("");
}
