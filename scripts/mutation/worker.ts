// The sandboxed process that runs one test at a time, with one mutant switched on or with none.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { isModuleNamespaceObject } from "node:util/types";
import { compileFunction } from "node:vm";
import { createCollector } from "./collect.ts";

export interface Request {
  file: string;
  /** Without it, the file is only loaded. */
  test?: string;
  mutant?: string;
  /** Load the modules anew, so that their caches are empty, and record which mutants are reached. */
  measure?: boolean;
  /** How many switches the test may pass before it is taken to be in an endless loop. */
  maxHits?: number;
}

export interface Reply {
  outcome: "passed" | "failed" | "timeout";
  reason?: string;
  /** `reached` has "7" for mutant 7, and "7 true" or "7 false" for each way that its expression came out. */
  measured?: { ms: number; hits: number; reached: string[]; tests: { name: string; text: string }[] };
}

const [scriptPath, manifestPath] = process.argv.slice(2) as [string, string];
const script = compileFunction(readFileSync(scriptPath, "utf8"), ["exports", "require", "mutationProbe"]);
const require = createRequire(manifestPath);
const packages = new Map<string, unknown>();

/** The script takes what `require` gives as a package's default export, also where the package is an ES module. */
function requirePackage(name: string): unknown {
  if (!packages.has(name)) {
    const found = require(name);
    packages.set(name, isModuleNamespaceObject(found) && "default" in (found as object) ? found.default : found);
  }
  return packages.get(name);
}

/** A copy of every module, so that what one mutant leaves in a cache or a queue never meets another. */
function load(mutant?: string) {
  const { vitest, collect } = createCollector();
  const counts = { hits: 0, maxHits: Infinity, reached: undefined as Set<string> | undefined };
  const probe = {
    isActive: (id: string) => id === mutant,
    cover(...ids: string[]) {
      if (++counts.hits > counts.maxHits) throw new Error("endless loop");
      if (counts.reached) for (const id of ids) counts.reached.add(id);
      return ids;
    },
    note(ids: string[], value: unknown) {
      if (counts.reached) for (const id of ids) counts.reached.add(`${id} ${Boolean(value)}`);
      return value;
    },
  };
  const loaders: Record<string, () => void> = {};
  script(loaders, (name: string) => (name === "vitest" ? vitest : requirePackage(name)), probe);
  const files = new Map<string, ReturnType<typeof collect>>();
  function testsOf(file: string) {
    const tests = files.get(file) ?? collect(file, loaders[file] as () => void);
    files.set(file, tests);
    return tests;
  }
  return { mutant, counts, testsOf };
}

const original = load();
let mutated = original;

async function answer({ file, test, mutant, measure, maxHits = Infinity }: Request): Promise<Reply> {
  if (mutant && mutant !== mutated.mutant) mutated = load(mutant);
  const { counts, testsOf } = measure ? load() : mutant ? mutated : original;
  const reached = new Set<string>();
  Object.assign(counts, { hits: 0, maxHits, reached: measure && reached });
  try {
    const tests = testsOf(file);
    const started = ownTime();
    if (test) {
      reached.clear();
      // A mutant can change a table's row, and so its name. Then nothing runs, and nothing is killed.
      if (!mutant && !tests.has(test)) throw new Error("its name differs from one load to the next");
      await tests.get(test)?.run();
    }
    if (!measure) return { outcome: "passed" };
    const listed = test ? [] : [...tests].map(([name, { text }]) => ({ name, text }));
    const measured = { ms: ownTime() - started, hits: counts.hits, reached: [...reached], tests: listed };
    return { outcome: "passed", measured };
  } catch (error) {
    return { outcome: counts.hits > maxHits ? "timeout" : "failed", reason: String(error).slice(0, 500) };
  }
}

/** The clock, less the time spent waiting for a core: a busy machine does not make a test look slow. */
function ownTime(): number {
  return performance.now() - Number(readFileSync("/proc/self/schedstat", "utf8").split(" ")[1]) / 1e6;
}

// A stray error may come from an earlier mutant, so it kills nothing.
process.on("uncaughtException", () => {});
process.on("message", async (request: Request) => process.send?.(await answer(request)));
process.send?.({ outcome: "passed" });
