// `lab grade`: reads a download, marks the class, and writes the gradebook and the pages.
import { join } from "node:path";
import { probeSandbox } from "@coding-agent/tools/internal";
import { CourseError, timestamp } from "../lab/files.ts";
import { findLab, listLabs, loadLab } from "../lab/lab.ts";
import { oneLine } from "../ui/escape.ts";
import type { Context, Ui } from "../ui/ui.ts";
import { chooseCode } from "./input/choose.ts";
import { matchRoster } from "./input/match-roster.ts";
import { BoundedReader, CLASS_LIMITS, openPath } from "./input/open.ts";
import { type RosterEntry, readRoster } from "./input/roster.ts";
import { screenCode } from "./input/screen.ts";
import { searchSubmission } from "./input/search.ts";
import { type Starter, starterOf } from "./input/starters.ts";
import { listSubmissions } from "./input/submissions.ts";
import { markClass, type Searched } from "./mark-class.ts";
import { checkOutput, writeOutput } from "./output/folder.ts";
import { showSummary } from "./output/summary.ts";
import { type Part, STATUS_NAMES, type StudentResult, scoreOf } from "./results.ts";
import { requireSoundLab } from "./trial.ts";

export interface GradeOptions {
  parts: Part[];
  /** How many submissions run at once. */
  jobs: number;
  /** By default, every lesson that anyone has begun. */
  lesson?: string;
  /** A CSV file of the students. */
  roster?: string;
  out?: string;
  /** Set aside marks that `out` already holds. */
  force?: boolean;
  timeoutMs?: number;
  requireSandbox?: boolean;
}

/** @example await grade(context, "/downloads/submissions.zip", { parts: ["lab", "homework"], jobs: 2 }); */
export async function grade(context: Context, download: string, options: GradeOptions): Promise<void> {
  const { ui, courseDir, stateDir } = context;
  const { parts, jobs, timeoutMs, out = join(stateDir, "grades", timestamp()) } = options;
  const lesson = options.lesson === undefined ? undefined : findLab(courseDir, options.lesson);
  const roster = options.roster === undefined ? undefined : readRoster(options.roster);
  checkOutput(out, download, options.force);

  const known = listLabs(courseDir).map((name) => starterOf(loadLab(courseDir, name)));
  const { searched, passedOver } = await readClass(download, known, roster);
  await screenCode(searched.map(({ findings }) => findings));
  const starters = lesson ? known.filter(({ lab }) => lab.name === lesson) : labsBegun(searched, known, download);
  const labs = starters.map(({ lab }) => lab);

  const sandbox = await chooseSandbox(ui, options.requireSandbox);
  const hidden = [download, out, stateDir, ...(options.roster ? [options.roster] : [])];
  const marking = { parts, jobs, timeoutMs, confinement: { sandbox, hidden } };
  for (const lab of labs) await requireSoundLab(lab, marking);

  let finished = 0;
  const onMarked = ({ student, labs: results }: StudentResult) => {
    const marks = results
      .flatMap((each) => each.marks)
      .map((each) => `${scoreOf(each)} ${ui.pick(STATUS_NAMES[each.status])}`);
    ui.warn(`[${++finished}/${searched.length}] ${oneLine(student)}: ${marks.join(", ")}`);
  };
  const result = {
    labs,
    parts,
    passedOver,
    sandbox,
    ...(await markClass(searched, starters, { ...marking, onMarked })),
  };

  const replaced = writeOutput(out, result, ui.language);
  showSummary(ui, result, out, replaced);
}

/** Every student in a download, with the code that each handed in. */
export async function readClass(
  download: string,
  starters: Starter[],
  roster?: RosterEntry[],
): Promise<{ searched: Searched[]; passedOver: string[] }> {
  const reader = new BoundedReader(CLASS_LIMITS);
  try {
    const labNames = starters.map(({ lab }) => lab.name);
    const labFiles = starters.flatMap(({ files }) => [...files.keys()]);
    const { submissions, passedOver } = await listSubmissions(openPath(download), reader, { labNames, labFiles });
    const collator = new Intl.Collator("zh", { numeric: true });
    submissions.sort((a, b) => collator.compare(a.name, b.name));
    const searched: Searched[] = [];
    for (const submission of roster ? matchRoster(submissions, roster) : submissions) {
      searched.push({ submission, findings: await searchSubmission(submission.nodes, starters) });
    }
    return { searched, passedOver };
  } finally {
    reader.close();
  }
}

function labsBegun(searched: Searched[], starters: Starter[], download: string): Starter[] {
  const begun = starters.filter((starter) =>
    searched.some(({ findings }) => {
      const chosen = chooseCode({ ...findings, unopened: [] }, starter, false);
      return "code" in chosen || chosen.status === "unreadable";
    }),
  );
  if (begun.length > 0) return begun;
  throw new CourseError({
    en: `No work on any lab was recognised in ${download}. Name a lab with --lesson, and each student's row will say what is wrong.`,
    zh: `在 ${download} 里没有认出任何做过的实验。请用 --lesson 指定一课，每位学生的那一行会说明原因。`,
  });
}

async function chooseSandbox(ui: Ui, required = false): Promise<boolean> {
  const status = await probeSandbox();
  if (status.available) {
    ui.say("Each submission runs in a sandbox (bubblewrap).", "每份提交都在沙箱（bubblewrap）中运行。");
    return true;
  }
  const none = { en: `There is no sandbox here: ${status.reason}.`, zh: `这台机器上没有沙箱：${status.reason}。` };
  if (required) throw new CourseError(none);
  ui.say(
    `${none.en}\nStudents' code will run as you, and can read and change whatever you can.`,
    `${none.zh}\n学生的代码将以你的身份运行，你能读写的东西它都能读写。`,
    "yellow",
  );
  return false;
}
