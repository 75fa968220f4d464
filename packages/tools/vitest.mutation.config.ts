// Stryker runs in a copy of this folder, so this imports nothing from above it.
// Each mutant runs the tests again, so they are the quick suites that aim at the mutated files.
export default {
  test: {
    include: ["test/**/{paths,rules,policy}.test.ts", "test/changes/*.test.ts"],
    // These start processes or mount disks, where a mutant is not seen.
    exclude: ["test/changes/{processes,disks}.test.ts"],
    testTimeout: 60_000,
  },
};
