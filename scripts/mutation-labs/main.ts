// pnpm mutation:labs [lessons]: do a lab's tests notice small mistakes in the code that a student writes?
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { describeMutant } from "./instrument.ts";
import { instrumentRegions } from "./regions.ts";
import { runMutants } from "./run.ts";

const MIN_PERCENT = 90;
const BOOTCAMPS = fileURLToPath(new URL("../../bootcamps", import.meta.url));

function findLabs(lessons: string[]): string[] {
  const all = readdirSync(BOOTCAMPS)
    .map((course) => join(BOOTCAMPS, course, "labs"))
    .filter((dir) => existsSync(dir))
    .flatMap((dir) => readdirSync(dir).map((name) => join(dir, name)))
    .filter((dir) => existsSync(join(dir, "lab.json")));
  if (all.length === 0) throw new Error(`${BOOTCAMPS} holds no lab`);
  if (lessons.length === 0) return all;
  return lessons.flatMap((lesson) => {
    const found = all.filter((dir) => `${basename(dir)}-`.startsWith(`${lesson.padStart(2, "0")}-`));
    if (found.length === 0) throw new Error(`No lab is named "${lesson}". Give a number or a folder's name.`);
    return found;
  });
}

async function passes(lab: string): Promise<boolean> {
  const { files, mutants, ignored } = await instrumentRegions(join(lab, "solution", "src"));
  if (mutants.length === 0) throw new Error("its regions hold nothing to mutate");
  const verdicts = await runMutants(lab, files, mutants);
  const survivors = mutants.filter(({ id }) => verdicts.get(id) === "survived");
  const timeouts = mutants.filter(({ id }) => verdicts.get(id) === "timeout").length;
  const killed = mutants.length - survivors.length;
  const percent = Math.floor((1000 * killed) / mutants.length) / 10;
  const ok = percent >= MIN_PERCENT;
  const score = `${percent}% killed (${killed} of ${mutants.length}; ${timeouts} by timeout; ${ignored} ignored)`;
  console.log([`${ok ? "✓" : "✗"} ${basename(lab)}: ${score}`, ...survivors.map(describeMutant)].join("\n"));
  return ok;
}

const report = (subject: string) => (error: Error) => {
  console.error(`✗ ${subject}: ${error.message}`);
  return false;
};

async function main(): Promise<boolean> {
  let ok = true;
  for (const lab of findLabs(process.argv.slice(2).filter((arg) => arg !== "--"))) {
    if (!(await passes(lab).catch(report(basename(lab))))) ok = false;
  }
  return ok;
}

// Vitest sets an exit code of its own for each mutant that fails a test.
process.exit((await main().catch(report("mutation:labs"))) ? 0 : 1);
