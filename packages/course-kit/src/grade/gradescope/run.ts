// Marks one submission inside Gradescope's container, in the checkout that `lab autograder` packed.
import { join } from "node:path";
import { z } from "zod";
import { CourseError, readJson } from "../../lab/files.ts";
import { loadLab } from "../../lab/lab.ts";
import { GAP_MARKER, type Language } from "../../lab/manifest.ts";
import { assessSuites } from "../../run/assess.ts";
import { runVariants } from "../../run/runner.ts";
import { type Chosen, chooseCode } from "../input/choose.ts";
import { openPath } from "../input/open.ts";
import { screenCode } from "../input/screen.ts";
import { searchSubmission } from "../input/search.ts";
import { type Starter, starterOf } from "../input/starters.ts";
import { mark, suitesOf } from "../mark.ts";
import type { Part } from "../results.ts";
import { type GradescopeResults, gradescopeResults, type HiddenResults, withHiddenTests } from "./results.ts";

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

/** The contents of results.json for the files in `folder`. The hidden tests are not in the checkout yet. */
export async function markVisible(root: string, folder: string): Promise<GradescopeResults> {
  const { starters, parts, language } = load(root);
  const results = [];
  for (const [starter, chosen] of await chooseAll(folder, starters))
    results.push({ lab: starter.lab, marks: await mark(starter, chosen, { parts, confinement }) });
  return gradescopeResults(results, language);
}

/** Adds the hidden tests to `visible`, once they have been copied into the checkout. */
export async function markHidden(root: string, folder: string, visible: GradescopeResults): Promise<GradescopeResults> {
  const { starters, language } = load(root);
  const hidden: HiddenResults = [];
  for (const [{ lab }, chosen] of await chooseAll(folder, starters)) {
    const canRun = "code" in chosen && lab.manifest.hidden.length > 0;
    const [run] = canRun ? await assessSuites(lab, ["hidden"], chosen.code, { confinement }) : [];
    hidden.push([lab.name, lab.manifest.hidden.map((_, index) => run?.tests[index]?.passed ?? false)]);
  }
  return withHiddenTests(visible, hidden, language);
}

async function chooseAll(folder: string, starters: Starter[]): Promise<[Starter, Chosen][]> {
  const findings = await searchSubmission([{ ...openPath(folder), name: "" }], starters);
  await screenCode([findings]);
  return starters.map((starter) => [starter, chooseCode(findings, starter, starters.length === 1)]);
}

/** No solution is packed, so the starter stands in: its tests must run, and reach its gaps. */
export async function checkInstall(root: string): Promise<void> {
  for (const { lab, files } of load(root).starters) {
    const variants = suitesOf(lab, ["lab"]).map((suite) => ({ source: files, suite }));
    const runs = await runVariants(lab, variants, { confinement, shareWorker: true });
    const [fault] = runs.flatMap(({ faults }) => faults);
    if (!fault && JSON.stringify(runs[0]?.tests).includes(GAP_MARKER)) continue;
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
