// Declares the commands that mark a class.
import { availableParallelism } from "node:os";
import { type Command, InvalidArgumentError } from "commander";
import { suiteOf } from "../lab/lab.ts";
import type { Context } from "../ui/ui.ts";

interface GradeFlags {
  homework?: boolean;
  lesson?: string;
  out?: string;
  force?: boolean;
  timeout?: number;
  jobs: number;
  requireSandbox?: boolean;
}

export function addGradeCommands(program: Command, context: Context): void {
  const { ui } = context;
  const upTo = (most: number) => (text: string) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(ui.t(`Expected a whole number from 1 to ${most}.`, `应为 1 到 ${most} 的整数。`));
  };
  program
    .command("grade")
    .description(ui.t("mark a class", "给全班评分"))
    .argument("<folder>", ui.t("holds one subfolder for each student", "每位学生在其中各有一个子文件夹"))
    .option(
      "--lesson <lesson>",
      ui.t("only this lesson (default: each one handed in)", "只评这一课（默认评所有交了的）"),
    )
    .option("--homework", ui.t("mark the homework, not the lab", "评作业，而不是实验"))
    .option(
      "--out <dir>",
      ui.t("where to write (default: a new folder in .lab/grades)", "输出目录（默认在 .lab/grades 下新建）"),
    )
    .option("--force", ui.t("replace marks that are already there", "覆盖输出目录里已有的成绩"))
    .option(
      "--timeout <seconds>",
      ui.t("for each run (default: the lab's)", "每次运行的时限（默认用实验的设置）"),
      upTo(3600),
    )
    .option("--jobs <count>", ui.t("runs at once", "同时运行的数量"), upTo(64), Math.min(availableParallelism(), 8))
    .option("--require-sandbox", ui.t("stop if there is no sandbox", "没有沙箱就不评分"))
    .action(async (folder: string, flags: GradeFlags) => {
      const { grade } = await import("./grade.ts");
      const out = flags.out === undefined ? undefined : ui.typedPath(flags.out);
      const timeoutMs = flags.timeout && flags.timeout * 1000;
      await grade(context, ui.typedPath(folder), { ...flags, suite: suiteOf(flags), out, timeoutMs });
    });
}
