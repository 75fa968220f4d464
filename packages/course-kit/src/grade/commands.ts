// Declares the commands that mark a class.
import { availableParallelism } from "node:os";
import { type Command, InvalidArgumentError } from "commander";
import type { Context } from "../ui/ui.ts";
import type { Part } from "./results.ts";

interface GradeFlags {
  homework?: boolean;
  lesson?: string;
  roster?: string;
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
  const onlyHomework = ui.t("mark only the homework (default: lab and homework)", "只评作业（默认实验和作业都评）");
  const onlyLab = ui.t("mark only the lab", "只评实验");
  program
    .command("grade")
    .description(ui.t("mark a class", "给全班评分"))
    .argument("<submissions>", ui.t("a zip or a folder, as it was downloaded", "下载得到的压缩包或文件夹"))
    .option(
      "--lesson <lesson>",
      ui.t("only this lesson (default: each one handed in)", "只评这一课（默认评所有交了的）"),
    )
    .option(
      "--roster <csv>",
      ui.t("the class list, to match names and find the absent", "学生名单，用来核对姓名、找出缺交的人"),
    )
    .option("--homework", onlyHomework)
    .option("--no-homework", onlyLab)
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
    .action(async (download: string, flags: GradeFlags) => {
      const { grade } = await import("./grade.ts");
      const [out, roster] = [flags.out, flags.roster].map((path) => (path === undefined ? path : ui.typedPath(path)));
      const timeoutMs = flags.timeout && flags.timeout * 1000;
      await grade(context, ui.typedPath(download), { ...flags, parts: partsOf(flags), out, roster, timeoutMs });
    });

  program
    .command("autograder")
    .description(ui.t("write the zip that Gradescope runs", "生成供 Gradescope 运行的自动评分压缩包"))
    .requiredOption("--lesson <lessons...>", ui.t("the lessons of this assignment", "这次作业包含的课"))
    .option("--homework", onlyHomework)
    .option("--no-homework", onlyLab)
    .option("--out <file>", ui.t("where to write (default: a new file in .lab)", "输出文件（默认在 .lab 下新建）"))
    .option("--force", ui.t("replace a file that is already there", "覆盖已有的文件"))
    .action(async (flags: { lesson: string[]; homework?: boolean; out?: string; force?: boolean }) => {
      const { writeAutograder } = await import("./gradescope/pack.ts");
      const out = flags.out === undefined ? undefined : ui.typedPath(flags.out);
      await writeAutograder(context, { lessons: flags.lesson, parts: partsOf(flags), out, force: flags.force });
    });
}

function partsOf({ homework }: { homework?: boolean }): Part[] {
  return homework === undefined ? ["lab", "homework"] : [homework ? "homework" : "lab"];
}
