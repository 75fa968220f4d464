// Declares the commands of students.
import type { Command } from "commander";
import { suiteOf } from "../lab/lab.ts";
import type { Context } from "../ui/ui.ts";
import { chooseLab } from "./current-lab.ts";

interface Flags {
  homework?: boolean;
  yes?: boolean;
  poll?: boolean;
  test?: string;
}

export function addStudentCommands(program: Command, context: Context): void {
  const { ui, exitWith } = context;
  const labOf = (lesson: string | undefined, flags: Flags) => chooseLab(context, lesson, suiteOf(flags));
  const lessonHelp = ui.t("8, 08 or a lab's folder name", "8、08 或实验的目录名");
  const yes = ["-y, --yes", ui.t("do not ask", "不再询问")] as const;
  const onLab = (name: string, en: string, zh: string) =>
    program
      .command(name)
      .description(ui.t(en, zh))
      .argument("[lesson]", lessonHelp + ui.t(" (default: the one you are on)", "（默认是正在做的那一课）"))
      .option("--homework", ui.t("the homework, not the lab", "针对作业，而不是实验"));

  program
    .command("list")
    .description(ui.t("show your progress and what to do next", "查看进度和下一步"))
    .action(async () => (await import("./list.ts")).list(context));

  onLab("check", "run the tests on your code", "测试你的代码").action(async (lesson, flags: Flags) => {
    const { check } = await import("./check.ts");
    exitWith(await check(context, labOf(lesson, flags), suiteOf(flags)));
  });

  onLab("watch", "run the tests each time you save", "每次保存都重新测试")
    .option("--poll", ui.t("look for changes by polling (WSL, containers)", "用轮询发现改动（WSL、容器）"))
    .action(async (lesson, flags: Flags) => {
      const { watch } = await import("./watch.ts");
      await watch(context, labOf(lesson, flags), suiteOf(flags), flags.poll === true);
    });

  onLab("hint", "show one more hint", "再看一条提示")
    .option("--test <id>", ui.t("for this test (default: the first that fails)", "指定测试（默认是第一个失败的）"))
    .action(async (lesson, flags: Flags) => {
      const { hint } = await import("./hint.ts");
      await hint(context, labOf(lesson, flags), suiteOf(flags), flags.test);
    });

  onLab("diff", "compare your code with the solution", "对比你的代码和参考答案")
    .option(...yes)
    .action(async (lesson, flags: Flags) => {
      const { diff } = await import("./diff.ts");
      exitWith(await diff(context, labOf(lesson, flags), suiteOf(flags), flags.yes === true));
    });

  program
    .command("reset")
    .description(ui.t("back up your code and start a lab again", "备份你的代码，重新开始一个实验"))
    .argument("<lesson>", lessonHelp)
    .option(...yes)
    .action(async (lesson, flags: Flags) => {
      const { reset } = await import("./reset.ts");
      exitWith(await reset(context, labOf(lesson, flags), flags.yes === true));
    });

  program
    .command("update")
    .description(ui.t("bring in a newer edition, and keep your work", "更新到新的学生版，保留你的代码"))
    .argument(
      "[source]",
      ui.t("a zip, a folder or a git URL (default: where it came from)", "zip、文件夹或 git 地址（默认是原来的来源）"),
    )
    .action(async (source?: string) => exitWith(await (await import("./update.ts")).update(context, source)));

  program
    .command("submit")
    .description(ui.t("pack your code and written answers into one zip", "把代码和书面作答打包成一个 zip"))
    .argument(
      "[lessons...]",
      lessonHelp + ui.t(", or capstone (default: each one you have started)", "，或 capstone（默认是所有做过的）"),
    )
    .option("--out <file>", ui.t("where to write (default: submission.zip)", "输出文件（默认是 submission.zip）"))
    .action(async (lessons: string[], flags) => (await import("./submit.ts")).submit(context, lessons, flags.out));

  program
    .command("doctor")
    .description(ui.t("check that this machine is ready", "检查这台机器的环境"))
    .action(async () => exitWith(await (await import("./doctor.ts")).doctor(context)));
}
