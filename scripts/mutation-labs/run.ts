// Runs a lab's tests against its mutants in one vitest worker, which is replaced only when a mutant hangs or ends it.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { createVitest, type Vitest } from "vitest/node";
import { labProject } from "../../packages/course-kit/src/run/project.ts";
import type { Mutant } from "./instrument.ts";
import type { Event, Plan, Verdict } from "./worker.ts";

const WORKER = fileURLToPath(new URL("worker.ts", import.meta.url));
const BASELINE_TIMEOUT_MS = 60_000;

export async function runMutants(
  lab: string,
  files: Map<string, string>,
  mutants: Mutant[],
): Promise<Map<string, Verdict>> {
  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "mutation-")));
  const vitest = await startVitest(lab, files, scratch);
  try {
    const suites = ["lab", "hidden"]
      .map((name) => join(lab, "tests", `${name}.test.ts`))
      .filter((file) => existsSync(file));
    const run = (trials: Plan["trials"], timeouts: Plan["timeouts"]) =>
      runPlan(vitest, scratch, {
        suites,
        trials,
        timeouts,
        timeoutMs: Math.max(0, ...Object.values(timeouts)) || BASELINE_TIMEOUT_MS,
      });

    // First with no mutant switched on, to learn which test reaches which.
    const baseline = await run([{ id: "baseline", skip: [] }], {});
    const outcome = baseline.find((event) => event.type === "verdict");
    if (outcome?.verdict !== "survived")
      throw new Error(`the solution fails its tests: ${outcome?.reason ?? "no result"}`);
    const tests = baseline.filter((event) => event.type === "test");
    const timeouts = Object.fromEntries(tests.map(({ name, ms }) => [name, 3000 + 3 * ms]));
    // A test that seems to reach nothing may run the code in another process.
    const cannotKill = (id: string) => tests.filter(({ reached }) => reached.length > 0 && !reached.includes(id));

    const verdicts = new Map<string, Verdict>();
    for (let left = mutants; left.length > 0; left = left.filter(({ id }) => !verdicts.has(id))) {
      const events = await run(
        left.map(({ id }) => ({ id, skip: cannotKill(id).map(({ name }) => name) })),
        timeouts,
      );
      for (const event of events) if (event.type === "verdict") verdicts.set(event.id, event.verdict);
      const last = events.findLast((event) => event.type === "start");
      if (!last) throw new Error("vitest ran no mutant");
      // It hung the worker or ended it.
      if (!verdicts.has(last.id)) verdicts.set(last.id, "timeout");
    }
    return verdicts;
  } finally {
    await vitest.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

function startVitest(lab: string, files: Map<string, string>, scratch: string): Promise<Vitest> {
  const [source, temp] = [join(scratch, "src"), join(scratch, "tmp")];
  for (const [path, text] of files) {
    mkdirSync(dirname(join(source, path)), { recursive: true });
    writeFileSync(join(source, path), text);
  }
  mkdirSync(temp);
  writeFileSync(join(scratch, "package.json"), '{ "type": "module" }');
  symlinkSync(join(lab, "..", "..", "node_modules"), join(scratch, "node_modules"), "junction");

  const { test, ...vite } = labProject(lab, source, "lab");
  const env = { ...test?.env, MUTATION_DIR: scratch, TMPDIR: temp, TMP: temp, TEMP: temp };
  const options = {
    ...test,
    env,
    root: lab,
    config: false as const,
    watch: false,
    cache: false as const,
    reporters: [{}],
  };
  return createVitest("test", options, { ...vite, cacheDir: join(scratch, "cache") });
}

async function runPlan(vitest: Vitest, scratch: string, plan: Plan): Promise<Event[]> {
  const log = join(scratch, "events.jsonl");
  writeFileSync(log, "");
  writeFileSync(join(scratch, "plan.json"), JSON.stringify(plan));
  const readEvents = (): Event[] =>
    readFileSync(log, "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));

  // A test's own timeout cannot fire while a mutant keeps the worker busy.
  const watchdog = setInterval(() => {
    if (Date.now() - statSync(log).mtimeMs < 3 * plan.timeoutMs) return;
    const last = readEvents().findLast((event) => event.type === "start");
    if (!last) return;
    clearInterval(watchdog);
    process.kill(last.pid, "SIGKILL");
  }, 1000);
  try {
    await vitest.runTestSpecifications([vitest.getRootProject().createSpecification(WORKER)]);
  } finally {
    clearInterval(watchdog);
  }
  return readEvents();
}
