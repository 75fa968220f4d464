// The file that vitest runs: the lab's suite once for each mutant, up to its first failure.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, describe, test, vi } from "vitest";

export type Verdict = "killed" | "timeout" | "survived";

export interface Plan {
  suites: string[];
  /** Mutants, each with the names of the tests that do not reach it. */
  trials: { id: string; skip: string[] }[];
  /** By test name, so that a quick test that hangs is not waited for as long as the slowest one. */
  timeouts: Record<string, number>;
  /** For any other test. */
  timeoutMs: number;
}

export type Event =
  | { type: "start"; id: string; pid: number }
  | { type: "test"; name: string; ms: number; reached: string[] }
  | { type: "verdict"; id: string; verdict: Verdict; reason?: string };

/** What instrumented code reads and writes, as `globalThis.__stryker__`. It throws past `hitLimit`, which ends a loop. */
const stryker = {
  activeMutant: "",
  hitCount: 0,
  hitLimit: 20_000_000,
  mutantCoverage: { static: {} as Record<string, number>, perTest: {} },
};
Object.assign(globalThis, { __stryker__: stryker });

const dir = process.env.MUTATION_DIR as string;
const plan: Plan = JSON.parse(readFileSync(join(dir, "plan.json"), "utf8"));
// Written at once, so that it outlives a crash.
const emit = (event: Event) => appendFileSync(join(dir, "events.jsonl"), `${JSON.stringify(event)}\n`);

function switchOn(id: string): void {
  Object.assign(stryker, { activeMutant: id, hitCount: 0 });
  // For the processes that a test starts.
  process.env.__STRYKER_ACTIVE_MUTANT__ = id;
  emit({ type: "start", id, pid: process.pid });
}

/** The mutants whose code has run since the last call. */
function takeReached(): string[] {
  const hits = stryker.mutantCoverage.static;
  const ids = Object.keys(hits);
  for (const id of ids) delete hits[id];
  return ids;
}

vi.setConfig({ testTimeout: plan.timeoutMs, hookTimeout: plan.timeoutMs });
// The real package, but loaded only once: resetModules leaves a mock in place.
vi.doMock("@coding-agent/tools", (original) => original());
const testWithTimeout = new Proxy(test, {
  apply: (_test, _self, [name, body, last]) => test(name, body, last ?? plan.timeouts[name]),
});
vi.doMock("vitest", async (original) => ({ ...(await original<object>()), test: testWithTimeout }));

for (const { id, skip } of plan.trials) {
  describe(id, async () => {
    let isDecided = false;
    function decide(verdict: Verdict, reason?: string): void {
      if (!isDecided) emit({ type: "verdict", id, verdict, reason });
      isDecided = true;
    }

    // Loaded afresh, because a mutant may be in code that runs on import.
    switchOn(id);
    vi.resetModules();
    for (const suite of plan.suites) await import(suite).catch((error) => decide("killed", String(error)));
    const reachedOnImport = takeReached();

    beforeEach((context) => {
      const { name } = context.task;
      if (isDecided || skip.includes(name)) return context.skip();
      switchOn(id);
      const started = Date.now();
      context.onTestFinished(() => {
        const reached = takeReached();
        emit({
          type: "test",
          name,
          ms: Date.now() - started,
          reached: reached.length ? [...reached, ...reachedOnImport] : [],
        });
      });
      context.onTestFailed(({ task }) => {
        const message = task.result?.errors?.[0]?.message ?? "";
        decide(message.startsWith("Test timed out") ? "timeout" : "killed", `${name}: ${message}`);
      });
    });
    afterAll(() => decide("survived"));
  });
}
