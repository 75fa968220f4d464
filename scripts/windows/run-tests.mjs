// node run-tests.mjs <package folder> [file filters]: runs on Windows Node. A skip must say whose gap it is.
import { startVitest } from "vitest/node";

const [root, ...filters] = process.argv.slice(2);

const skipReporter = {
  onTestRunEnd(modules) {
    const counts = new Map();
    for (const test of modules.flatMap((module) => [...module.children.allTests("skipped")])) {
      const { note = "" } = test.result();
      if (/^(Windows|Wine) lacks /.test(note)) counts.set(note, (counts.get(note) ?? 0) + 1);
      else {
        console.log(`FAIL skipped, and not by needs(): ${test.module.relativeModuleId} > ${test.fullName}`);
        process.exitCode = 1;
      }
    }
    for (const note of [...counts.keys()].sort()) console.log(`SKIP ${String(counts.get(note)).padStart(3)}  ${note}`);
  },
};

// Wine starts a process, or opens a file, many times slower than Linux does.
const patience = { testTimeout: 240_000, hookTimeout: 240_000 };
await startVitest("test", filters, { root, watch: false, reporters: ["default", skipReporter], ...patience });
