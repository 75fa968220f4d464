// Stryker starts vitest once for each mutant, so these settings cut the time that it takes to reach a failing test.
import { relative } from "node:path";
import { mergeConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { sharedConfig } from "../../vitest.shared.ts";

/** Vitest starts with the slowest file, which suits parallel runs. Here the first failure ends the run. */
class QuickestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const duration = ({ project, moduleId }: TestSpecification) =>
      this.ctx.cache.getFileTestResults(`${project.name}:${relative(this.ctx.config.root, moduleId)}`)?.duration ?? 0;
    return files.toSorted((a, b) => duration(a) - duration(b));
  }
}

export default mergeConfig(sharedConfig, {
  cacheDir: ".vite",
  test: {
    include: ["packages/tools/test/**/*.test.ts"],
    // All test files share one load of the package.
    isolate: false,
    // The package loads this on first use. Stryker would take its constants for code that only the first test covers.
    setupFiles: ["packages/tools/src/changes/prepare.ts"],
    sequence: { sequencer: QuickestFirst },
  },
});
