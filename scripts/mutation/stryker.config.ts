// Stryker's settings. Each group runs only its own tests: nearly every test passes through the boundary, and a
// surviving mutant would otherwise have to run them all.
import { availableParallelism } from "node:os";

/** Paths are from packages/tools. Left out are the tests that work in other processes, where no mutant is active. */
export const GROUPS: Record<string, { mutate: string[]; tests: string[] }> = {
  boundary: {
    mutate: ["src/workspace-path.ts", "src/boundary/*.ts"],
    tests: [
      "test/boundary/{details,handles,rules,paths,workspace-rules}.test.ts",
      "test/read/read*.test.ts",
      "test/secrets/changes.test.ts",
    ],
  },
  journal: {
    mutate: ["src/changes/journal/*.ts"],
    tests: ["test/changes/{journal,journal-*,undo,recovery,session,folders,messages}.test.ts"],
  },
};

export function configOf(group: string): object {
  const { mutate, tests } = GROUPS[group] ?? {};
  if (!mutate || !tests) throw new Error(`Expected one of ${Object.keys(GROUPS).join(", ")}, not "${group}"`);
  const inPackage = (globs: string[]) => globs.map((glob) => `packages/tools/${glob}`);
  return {
    testRunner: "vitest",
    vitest: { configFile: "scripts/mutation/vitest.config.ts", related: false },
    mutate: inPackage(mutate),
    testFiles: inPackage(tests),
    ignorePatterns: ["/.on-demand", "/reports", "/bootcamps", "/site", "dist"],
    disableTypeChecks: false,
    // A mutant of a constant that is computed when its module loads would need every test, so it is not scored.
    ignoreStatic: true,
    concurrency: availableParallelism(),
    tempDirName: `reports/mutation/${group}-copy`,
    // With --incremental, a later run tries only the mutants whose code or tests have changed.
    incrementalFile: `reports/mutation/${group}.json`,
    reporters: ["progress", "clear-text", "html"],
    clearTextReporter: { reportTests: false, logTests: false },
    htmlReporter: { fileName: `reports/mutation/${group}.html` },
    thresholds: { high: 90, low: 80, break: 90 },
  };
}
