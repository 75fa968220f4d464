// pnpm test:browser. These tests need Chromium, so they are no part of `pnpm test`.
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { conditions: ["coding-agent-source"] },
  ssr: { resolve: { conditions: ["coding-agent-source"] } },
  test: {
    root: import.meta.dirname,
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
