// The entry point of `pnpm verify:lesson`.
import { join } from "node:path";
import { verifyLessons } from "../gate/verify-lessons.ts";
import { processTerminal, type Terminal } from "../ui/terminal.ts";
import { Ui } from "../ui/ui.ts";
import { argumentsOf, createProgram, reportErrors } from "./program.ts";

/** Runs the gate in the checkout at `root`, and resolves to its exit code. */
export function verifyLessonMain(root: string, terminal: Terminal = processTerminal()): Promise<number> {
  const ui = new Ui(terminal, "en");
  return reportErrors(ui, () => {
    const program = createProgram("verify:lesson", terminal)
      .description("Proves that a lab is sound: its starter fails, its solutions pass and its pitfalls are caught.")
      .argument("[lessons...]", "8, 08 or a lab's folder name")
      .option("--all", "every lesson")
      .option("--published", "judge each starter as it ships, not as it is on disk")
      .option("--json", "print one JSON document")
      .parse(argumentsOf(terminal), { from: "user" });
    return verifyLessons(ui, join(root, "bootcamps", "coding-agent"), program.args, program.opts());
  });
}
