import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { sharedConfig } from "../../../../vitest.shared.ts";

const inHere = (path: string) => fileURLToPath(new URL(path, import.meta.url));

// A file in as-labs/ is named for a lab, and exports the agent's own part under that lab's names. The lab's visible and
// hidden suites then run against it, so that the course and the agent cannot drift apart.
const labs = readdirSync(inHere("as-labs")).flatMap((file) => /^(\d\d-.*)\.ts$/.exec(file)?.[1] ?? []);

export default defineConfig({
  ...sharedConfig,
  plugins: [
    {
      name: "agent-as-lab",
      enforce: "pre",
      resolveId(id, importer) {
        const lab = id === "#lab" && labs.find((lab) => importer?.includes(`/labs/${lab}/`));
        return lab ? this.resolve(inHere(`as-labs/${lab}.ts`)) : undefined;
      },
    },
  ],
  test: {
    ...sharedConfig.test,
    name: "mine",
    dir: inHere("../.."),
    include: ["agent/test/*.test.ts", ...labs.map((lab) => `labs/${lab}/tests/{lab,hidden}.test.ts`)],
  },
});
