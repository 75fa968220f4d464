// pnpm mutation [parts of paths]: do the package's tests notice small mistakes in its guards and its change code?
//   --budget MS   how much test time one mutant may take in a round
//   --workers N   how many run at once
//   --resume      keep the last run's kills, and give each survivor one round of tests that it has not met
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { bundle, PACKAGE } from "./bundle.ts";
import { describeMutant, instrument, type Mutant } from "./instrument.ts";
import { likeliestTests } from "./order.ts";
import { prepareWorkers, Worker } from "./sandbox.ts";
import { attempt, measure } from "./trial.ts";
import { openVerdicts } from "./verdicts.ts";

const MIN_PERCENT = 90;
/** A later round knows which tests killed a survivor's neighbours. */
const ROUNDS = 4;
const GROUPS = {
  "boundary and policy":
    /^src\/(boundary\/(path-syntax|protected-paths|file-rules|globs|walk)|workspace-path|executor\/policy)\.ts$/,
  changes: /^src\/changes\/.*\.ts$/,
};
const TESTS = /^test\/(boundary\/.*|changes\/.*|executor\/policy.*|secrets\/changes)\.test\.ts$/;
/** These do their work in other processes or threads, which have no mutant. */
const OTHER_PROCESSES = /\/(processes|disks|walk)\.test\.ts$/;
const FOLDER = fileURLToPath(new URL("../../reports/mutation", import.meta.url));

const { values: options, positionals: parts } = parseArgs({
  args: process.argv.slice(2).filter((arg) => arg !== "--"),
  allowPositionals: true,
  options: {
    budget: { type: "string", default: "400" },
    workers: { type: "string", default: String(availableParallelism()) },
    resume: { type: "boolean" },
  },
});
const [budgetMs, workerCount] = [Number(options.budget), Number(options.workers)];
if (!(budgetMs > 0 && workerCount >= 1)) throw new Error("--budget and --workers take a positive number");

const paths = ["src", "test"].flatMap((folder) =>
  readdirSync(join(PACKAGE, folder), { recursive: true, encoding: "utf8" }).map((name) => `${folder}/${name}`),
);
const sources = paths.filter((path) => Object.values(GROUPS).some((group) => group.test(path)));
const isChosen = (path: string) => parts.length === 0 || parts.some((part) => path.includes(part));
if (!sources.some(isChosen)) throw new Error(`No mutated file has ${parts.join(" or ")} in its path`);
const testFiles = paths.filter((path) => TESTS.test(path) && !OTHER_PROCESSES.test(path));

// Every file, so that the mutants keep their numbers and the stored measurements hold.
const {
  files,
  mutants: all,
  ignored,
} = await instrument(
  sources.map((name) => ({ name, content: readFileSync(join(PACKAGE, name), "utf8"), mutate: true })),
);
const mutants = all.filter(({ file }) => isChosen(file));
prepareWorkers(FOLDER, await bundle(files, testFiles));
const verdicts = openVerdicts(join(FOLDER, "verdicts.json"), mutants);
const workers = Array.from({ length: workerCount }, () => new Worker(FOLDER));
const baseline = await measure(workers[0] as Worker, testFiles, [...files.values()].join(), FOLDER);
console.error(
  `${mutants.length} mutants (${ignored} ignored), ${baseline.tests.length} tests (${baseline.slow} too slow)`,
);

const known = new Set(mutants.map(verdicts.of).flatMap(({ killer, passed }) => [killer, ...passed]));

async function judge(worker: Worker, mutant: Mutant): Promise<void> {
  const verdict = verdicts.of(mutant);
  const siblings = mutants.filter(({ file }) => file === mutant.file);
  const tests = likeliestTests(
    mutant,
    siblings,
    baseline,
    (other) => verdicts.of(other).killer,
    ({ id }) => !known.has(id),
  );
  const passed = new Set(verdict.passed);
  let leftMs = budgetMs;
  for (const test of tests) {
    if (leftMs <= 0) break;
    if (passed.has(test.id) || (test.ms > budgetMs && test.id !== verdict.killer)) continue;
    leftMs -= test.ms + 0.5;
    const outcome = await attempt(worker, mutant.id, test);
    if (outcome) return void Object.assign(verdict, { outcome, killer: test.id, passed: [] });
    passed.add(test.id);
  }
  verdict.passed = [...passed];
}

const isAlive = (mutant: Mutant) => !verdicts.of(mutant).outcome;
const isTried = (mutant: Mutant) => verdicts.of(mutant).passed.length > 0;
let queue: Mutant[] = [];
const progress = setInterval(() => {
  verdicts.save();
  console.error(`${Math.round(process.uptime())} s: ${queue.length} to go`);
}, 30_000);
// An earlier killer stays, as the test to try first.
if (!options.resume)
  for (const mutant of mutants) Object.assign(verdicts.of(mutant), { outcome: undefined, passed: [] });
for (let round = 0; round < (options.resume ? 1 : ROUNDS); round++) {
  // A run that was cut short goes on with the mutants that it had not tried.
  queue = mutants.filter(isAlive).sort((a, b) => Number(isTried(a)) - Number(isTried(b)));
  await Promise.all(
    workers.map(async (worker) => {
      for (let mutant = queue.shift(); mutant; mutant = queue.shift()) await judge(worker, mutant);
    }),
  );
}
for (const worker of workers) worker.stop();
clearInterval(progress);
verdicts.save();

for (const mutant of mutants.filter(isAlive)) console.log(describeMutant(mutant));
for (const [name, pattern] of Object.entries(GROUPS)) {
  const group = mutants.filter(({ file }) => pattern.test(file));
  if (group.length === 0) continue;
  const killed = group.length - group.filter(isAlive).length;
  const timeouts = group.filter((mutant) => verdicts.of(mutant).outcome === "timeout").length;
  const percent = Math.floor((1000 * killed) / group.length) / 10;
  if (percent < MIN_PERCENT) process.exitCode = 1;
  const mark = percent < MIN_PERCENT ? "✗" : "✓";
  console.log(`${mark} ${name}: ${percent}% killed (${killed} of ${group.length}; ${timeouts} by timeout)`);
}
