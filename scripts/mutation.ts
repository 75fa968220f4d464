// pnpm mutation [Stryker's flags]: checks that the package's tests notice small mistakes in its guards and changes.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installOnDemand } from "./on-demand.ts";

const home = installOnDemand("stryker", {
  "@stryker-mutator/core": "9.6.1",
  "@stryker-mutator/vitest-runner": "9.6.1",
  typescript: "~6.0.3",
  vitest: "~4.1.12",
});
const stryker = join(home, "node_modules", "@stryker-mutator", "core", "bin", "stryker.js");
const cwd = fileURLToPath(new URL("../packages/tools", import.meta.url));
const { status } = spawnSync(process.execPath, [stryker, "run", ...process.argv.slice(2)], { cwd, stdio: "inherit" });
process.exitCode = status ?? 1;
