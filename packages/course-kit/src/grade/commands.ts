// Declares the commands that mark a class.
import { availableParallelism } from "node:os";
import { type Command, InvalidArgumentError, Option } from "commander";
import { CourseError } from "../lab/files.ts";
import type { Context } from "../ui/ui.ts";
import type { Part } from "./results.ts";

interface GradeFlags {
  homework?: boolean;
  lesson?: string[];
  class?: string;
  student?: string;
  late?: boolean;
  groups?: boolean;
  roster?: string;
  out?: string;
  force?: boolean;
  timeout?: number;
  jobs: number;
  unsandboxed?: boolean;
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
    .argument("[submissions]", ui.t("a zip or a folder, as it was downloaded", "下载得到的压缩包或文件夹"))
    .option(
      "--class <dir>",
      ui.t("add to this class folder, which lasts the term", "加入这个班级文件夹，整个学期都用它"),
    )
    .option(
      "--lesson <lessons>",
      ui.t(
        "such as 8, 7-8 or capstone (default: those that most have begun)",
        "例如 8、7-8 或 capstone（默认是多数人做了的课）",
      ),
      (lessons: string, earlier: string[] = []) => [...earlier, lessons],
    )
    .option(
      "--roster <csv>",
      ui.t("the class list, to match names and find the absent", "学生名单，用来核对姓名、找出缺交的人"),
    )
    .option(
      "--groups",
      ui.t("one member's work counts for their group on the roster", "一名组员的提交算作名单上全组的"),
    )
    .option(
      "--student <id>",
      ui.t("with --class: whose work this is, or whom to mark again", "配合 --class：这是谁的作业，或只给谁重新评分"),
    )
    .option("--late", ui.t("with --class: flag this download as late", "配合 --class：把这次下载标为迟交"))
    .option("--homework", onlyHomework)
    .option("--no-homework", onlyLab)
    .option(
      "--out <dir>",
      ui.t("where to write (default: a new folder in .lab/grades)", "输出目录（默认在 .lab/grades 下新建）"),
    )
    .option(
      "--force",
      ui.t(
        "replace the marks in --out; with --class, run everything again",
        "覆盖 --out 里已有的成绩；配合 --class 则全部重新运行",
      ),
    )
    .option(
      "--timeout <seconds>",
      ui.t("for each run (default: the lab's)", "每次运行的时限（默认用实验的设置）"),
      upTo(3600),
    )
    .option("--jobs <count>", ui.t("runs at once", "同时运行的数量"), upTo(64), Math.min(availableParallelism(), 8))
    .option("--unsandboxed", ui.t("with no sandbox, run students' code as you", "没有沙箱时，以你的身份运行学生的代码"))
    .addOption(new Option("--require-sandbox").hideHelp().conflicts("unsandboxed"))
    .action(async (typed: string | undefined, flags: GradeFlags) => {
      const paths = [typed, flags.class, flags.out, flags.roster];
      const [download, dir, out, roster] = paths.map((path) => (path === undefined ? path : ui.typedPath(path)));
      const options = {
        ...flags,
        parts: partsOf(flags),
        out,
        roster,
        timeoutMs: flags.timeout && flags.timeout * 1000,
      };
      if (dir && !out) return (await import("./class/add.ts")).addToClass(context, dir, download, options);
      if (download && !dir && !flags.student && !flags.late)
        return (await import("./grade.ts")).grade(context, download, options);
      throw new CourseError({
        en: "Use pnpm lab grade <download> --class <folder> for a class that lasts, or <download> --out <folder> for one set of files. --student and --late need --class.",
        zh: "长期使用的班级请用 pnpm lab grade <下载的文件> --class <文件夹>；只要一套成绩文件请用 <下载的文件> --out <文件夹>。--student 和 --late 需要配合 --class。",
      });
    });

  const classFolder = ui.t("a class folder, from grade --class", "班级文件夹，由 grade --class 生成");
  program
    .command("desk")
    .description(ui.t("mark a class by hand, in the browser", "在浏览器里给全班人工评分"))
    .argument("<class>", classFolder)
    .option(
      "--port <number>",
      ui.t("on this machine (default: a free one)", "本机端口（默认任选一个空闲的）"),
      upTo(65_535),
    )
    .action(async (dir: string, { port = 0 }: { port?: number }) => {
      await (await import("./desk/serve.ts")).serveDesk(context, ui.typedPath(dir), port);
    });

  program
    .command("return")
    .description(
      ui.t("fill in the learning system's export, and zip the feedback", "把成绩填进教学平台导出的表格，并打包反馈"),
    )
    .argument("<class>", classFolder)
    .requiredOption("--lesson <lessons>", ui.t("such as 8, 7-8 or capstone", "例如 8、7-8 或 capstone"))
    .requiredOption(
      "--into <csv>",
      ui.t("the gradebook or worksheet that you exported", "从教学平台导出的成绩册或评分表"),
    )
    .option("--column <name>", ui.t("the column to fill (default: the lesson's)", "要填的列（默认是这一课的那一列）"))
    .requiredOption("--out <dir>", ui.t("where to write", "输出目录"))
    .option("--tests-only", ui.t("leave hand marks out", "不计人工评分"))
    .option("--force", ui.t("replace files that are already there", "覆盖已有的文件"))
    .action(async (dir: string, flags: { lesson: string; into: string; out: string }) => {
      const [into, out] = [ui.typedPath(flags.into), ui.typedPath(flags.out)];
      await (await import("./return/return.ts")).returnMarks(context, ui.typedPath(dir), { ...flags, into, out });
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
      await writeAutograder(context, {
        lessons: flags.lesson,
        parts: partsOf(flags) ?? ["lab", "homework"],
        out,
        force: flags.force,
      });
    });
}

function partsOf({ homework }: { homework?: boolean }): Part[] | undefined {
  return homework === undefined ? undefined : [homework ? "homework" : "lab"];
}
