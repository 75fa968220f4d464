import type { ViteUserConfig } from "vitest/config";

// No test uses the network, and Node reads these certificates at the start of every worker and every child process.
delete process.env.NODE_EXTRA_CA_CERTS;

/** Tests import `@coding-agent/tools` from its source, so they never see a stale build. */
export const sharedConfig: ViteUserConfig = {
  ssr: { resolve: { conditions: ["coding-agent-source"] } },
  // Left alone, vitest keeps a core free, which on two cores means one file at a time.
  test: {
    maxWorkers: "100%",
    // Loading the package anew for each file would take longer than most files' tests.
    isolate: false,
    include: ["test/**/*.test.ts"],
    exclude: ["**/fixtures/**"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
};
