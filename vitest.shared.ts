import type { ViteUserConfig } from "vitest/config";

/** Tests import `@coding-agent/tools` from its source, so they never see a stale build. */
export const sharedConfig: ViteUserConfig = {
  ssr: { resolve: { conditions: ["coding-agent-source"] } },
  // Left alone, vitest keeps a core free, which on two cores means one file at a time.
  test: {
    maxWorkers: "100%",
    include: ["test/**/*.test.ts"],
    exclude: ["**/fixtures/**"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
};
