// The entry point of `pnpm lab`. Each command loads its own code when it runs, so the quick ones start quickly.
import { parseArgs } from "node:util";
import { Option } from "commander";
import { isEdition } from "../lab/edition.ts";
import { addStudentCommands } from "../student/commands.ts";
import { launcherOf } from "../ui/launcher.ts";
import { processTerminal, type Terminal } from "../ui/terminal.ts";
import { type Context, Ui } from "../ui/ui.ts";
import { argumentsOf, createProgram, enterCourse, namedCourse, reportErrors } from "./program.ts";

/** Runs one command in the checkout at `root`, and resolves to its exit code. */
export function labMain(root: string, terminal: Terminal = processTerminal()): Promise<number> {
  const args = argumentsOf(terminal);
  // Read ahead of commander, because the help is in the chosen language too.
  const options = {
    lang: { type: "string" },
    course: { type: "string" },
    help: { type: "boolean", short: "h" },
  } as const;
  const { values, positionals } = parseArgs({ args, options, strict: false });
  const locale = typeof values.lang === "string" ? values.lang : systemLocale(terminal.env);
  const ui = new Ui(terminal, /^zh/i.test(locale) ? "zh" : "en");
  ui.launcher = launcherOf(terminal, root);

  return reportErrors(ui, async () => {
    let succeeded = true;
    const flag = typeof values.course === "string" ? values.course : undefined;
    const { dir: courseDir, stateDir } = enterCourse(root, ui, namedCourse(root, terminal, flag));
    const context: Context = { root, courseDir, stateDir, ui, exitWith: (result) => (succeeded = result) };
    const help = ui.command("lab --help");
    const languages = new Option("--lang <language>", ui.t("language (default: the locale's)", "语言（默认跟随系统）"));
    const program = createProgram("lab", terminal)
      .description(ui.t("Work on the labs of the course.", "完成课程里的实验。"))
      .addOption(languages.choices(["en", "zh", "zh-CN"]))
      .option(
        "--course <name>",
        ui.t("a folder in bootcamps, if there are several", "bootcamps 里有多门课程时，指定其中一门"),
      )
      .helpOption("-h, --help", ui.t("show this help", "显示帮助"))
      .helpCommand("help [command]", ui.t("show a command's help", "显示某个命令的帮助"))
      .configureHelp({ showGlobalOptions: true })
      .showHelpAfterError(ui.t(`For the commands and options: ${help}`, `命令或选项有误，用法见 ${help}`));
    addStudentCommands(program, context);
    // The students' edition leaves these folders out, and so need not install what they use.
    if (!isEdition(root)) {
      const [grade, author] = await Promise.all([import("../grade/commands.ts"), import("../author/commands.ts")]);
      grade.addGradeCommands(program, context);
      author.addAuthorCommands(program, context);
    }
    // Commander would take an unknown command for an argument of a default one, and lose its "did you mean".
    const isBare = positionals.length === 0 && !values.help;
    await program.parseAsync(isBare ? ["list", ...args] : args, { from: "user" });
    return succeeded;
  });
}

function systemLocale({ LC_ALL, LC_MESSAGES, LANG }: NodeJS.ProcessEnv): string {
  return LC_ALL || LC_MESSAGES || LANG || Intl.DateTimeFormat().resolvedOptions().locale;
}
