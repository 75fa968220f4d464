// Marks one submission inside Gradescope's container, in the checkout that `lab autograder` packed.
import { join } from "node:path";
import { z } from "zod";
import { CourseError, readJson } from "../../lab/files.ts";
import { loadLab } from "../../lab/lab.ts";
import type { Language } from "../../lab/manifest.ts";
import { runVariants } from "../../run/runner.ts";
import { chooseCode } from "../input/choose.ts";
import { openPath } from "../input/open.ts";
import { screenCode } from "../input/screen.ts";
import { searchSubmission } from "../input/search.ts";
import { GAP, starterOf } from "../input/starters.ts";
import { mark, suitesOf } from "../mark.ts";
import type { Part } from "../results.ts";
import { gradescopeResults } from "./results.ts";

export interface Settings {
  version: 1;
  course: string;
  lessons: string[];
  parts: Part[];
  language: Language;
}

export const SETTINGS_FILE = "autograder.json";

const settingsSchema: z.ZodType<Settings> = z.object({
  version: z.literal(1),
  course: z.string(),
  lessons: z.array(z.string()),
  parts: z.array(z.enum(["lab", "homework"])),
  language: z.enum(["en", "zh"]),
});

/** The container is the sandbox, and bubblewrap cannot start inside one. */
const confinement = { sandbox: false, hidden: [] };

/** The contents of results.json for the files in `folder`. */
export async function markSubmission(root: string, folder: string): Promise<object> {
  const { starters, parts, language } = load(root);
  const findings = await searchSubmission([{ ...openPath(folder), name: "" }], starters);
  await screenCode([findings]);
  const results = [];
  for (const starter of starters) {
    const chosen = chooseCode(findings, starter, starters.length === 1);
    results.push({ lab: starter.lab, marks: await mark(starter, chosen, { parts, confinement }) });
  }
  return gradescopeResults(results, language);
}

/** No solution is packed, so the starter stands in: its tests must run, and reach its gaps. */
export async function checkInstall(root: string): Promise<void> {
  for (const { lab, files } of load(root).starters) {
    const variants = suitesOf(lab, ["lab"]).map((suite) => ({ source: files, suite }));
    const runs = await runVariants(lab, variants, { confinement, shareWorker: true });
    const [fault] = runs.flatMap(({ faults }) => faults);
    if (!fault && JSON.stringify(runs[0]?.tests).includes(GAP)) continue;
    throw new CourseError(
      `The tests of ${lab.name} do not run here: ${fault?.message ?? "none reached the starter's gap"}`,
    );
  }
}

function load(root: string) {
  const settings = readJson(join(root, SETTINGS_FILE), settingsSchema);
  const courseDir = join(root, "bootcamps", settings.course);
  return { ...settings, starters: settings.lessons.map((name) => starterOf(loadLab(courseDir, name))) };
}
