import { join } from "node:path";
import type { ViteUserConfig } from "vitest/config";
import type { Suite } from "../lab/manifest.ts";

/**
 * The vitest settings that run one of a lab's suites with `#lab` standing for `source`. The runner and the labs' own
 * test scripts both use them, so they cannot disagree. Plain data, because the runner sends it to another process.
 */
export function labProject(labDir: string, source: string, suite: Suite): ViteUserConfig {
  return {
    root: labDir,
    resolve: { alias: { "#lab": join(source, "index.ts") } },
    ssr: { resolve: { conditions: ["coding-agent-source"] } },
    test: {
      include: [`tests/${suite}.test.ts`],
      env: { LAB_SOURCE: source },
      testTimeout: 20_000,
      hookTimeout: 20_000,
      // Chai's default cuts a message at 40 characters, in the middle of the reason.
      chaiConfig: { truncateThreshold: 400 },
    },
  };
}
