// pnpm test:browser. These tests need Chromium, so they are no part of `pnpm test`.
import { defineConfig } from "vitest/config";
import { sharedConfig } from "../vitest.shared.ts";

export default defineConfig({
  ssr: sharedConfig.ssr,
  test: {
    root: import.meta.dirname,
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
