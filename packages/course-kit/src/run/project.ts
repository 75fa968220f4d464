// The vitest settings of a lab. The runner and the labs' own test scripts share them, so they cannot disagree.
import { join } from "node:path";
import type { ViteUserConfig } from "vitest/config";
import type { Suite } from "../lab/manifest.ts";

/** Plain data, because the runner sends it to another process. */
export const LAB_SETTINGS: ViteUserConfig = {
  ssr: { resolve: { conditions: ["coding-agent-source"] } },
  test: {
    testTimeout: 20_000,
    hookTimeout: 20_000,
    // Chai's default cuts a message at 40 characters, in the middle of the reason.
    chaiConfig: { truncateThreshold: 400 },
  },
};

/** A vitest configuration that runs one of a lab's suites, with `#lab` standing for `source`. */
export function labProject(labDir: string, source: string, suite: Suite): ViteUserConfig {
  return {
    ...LAB_SETTINGS,
    root: labDir,
    resolve: { alias: { "#lab": join(source, "index.ts") } },
    test: { ...LAB_SETTINGS.test, include: [`tests/${suite}.test.ts`], env: { LAB_SOURCE: source } },
  };
}
