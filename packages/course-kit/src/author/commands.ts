// Declares the commands of those who write and publish labs.
import type { Command } from "commander";
import type { Context } from "../ui/ui.ts";

export function addAuthorCommands(program: Command, context: Context): void {
  const { ui, exitWith } = context;
  program
    .command("new")
    .description(ui.t("start a new lab from a scaffold", "用模板新建一个实验"))
    .argument("<name>", ui.t("such as 16-some-topic", "例如 16-some-topic"))
    .action(async (name: string) => (await import("./new-lab.ts")).newLab(context, name));

  program
    .command("sync")
    .description(
      ui.t("derive starters from solutions, never over someone's work", "由参考答案生成起始代码，不会覆盖已有的改动"),
    )
    .argument(
      "[lesson]",
      ui.t("8, 08 or a lab's folder name (default: every lab)", "8、08 或实验的目录名（默认是全部）"),
    )
    .action(async (lesson?: string) => exitWith((await import("./sync.ts")).sync(context, lesson)));

  program
    .command("publish")
    .description(ui.t("write the students' edition, without the answers", "生成不含答案的学生版"))
    .argument(
      "<dir>",
      ui.t("a new folder, an earlier edition, or a .zip file", "新文件夹、以前发布的学生版，或一个 .zip 文件"),
    )
    .option("--lessons <lessons...>", ui.t("such as 1-5 8 (default: all)", "例如 1-5 8（默认是全部）"))
    .option(
      "--solutions <lessons...>",
      ui.t("release the answers to these (default: none)", "同时发布这些课的答案（默认不发布）"),
    )
    .option("--withdraw", ui.t("take back lessons that are no longer in --lessons", "撤回不再列在 --lessons 里的课"))
    .action(async (dir: string, flags) => (await import("./publish.ts")).publish(context, ui.typedPath(dir), flags));
}
