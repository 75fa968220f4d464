// pnpm mutation [boundary | journal] [Stryker's options]: do the tests notice small mistakes in the code that keeps
// users' files safe? This file only installs Stryker and starts it. stryker.config.ts has the settings.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installOnDemand } from "../on-demand.ts";
import { configOf, GROUPS } from "./stryker.config.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const REPORTS = join(ROOT, "reports", "mutation");
/** Vite compiles its configuration file into this folder. */
const VITE_TEMP = join(ROOT, "scripts", "node_modules", ".vite-temp");

const args = process.argv.slice(2).filter((arg) => arg !== "--");
const groups = args[0] === undefined || args[0].startsWith("-") ? Object.keys(GROUPS) : args.splice(0, 1);
const home = installOnDemand("stryker", {
  "@stryker-mutator/core": "9.6.1",
  "@stryker-mutator/vitest-runner": "9.6.1",
  vitest: "4.1.12",
});
for (const folder of [REPORTS, VITE_TEMP]) mkdirSync(folder, { recursive: true });

for (const group of groups) {
  const config = join(REPORTS, `${group}.config.json`);
  writeFileSync(config, JSON.stringify(configOf(group)));
  // A mutant of the boundary can write or delete anywhere. So only the reports and a memory disk are writable.
  const confined = [
    ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--bind", REPORTS, REPORTS],
    ...["--perms", "1777", "--tmpfs", "/dev/tmp", "--setenv", "TMPDIR", "/dev/tmp", "--tmpfs", VITE_TEMP],
    // For root, bubblewrap covers parts of /proc, and no sandbox starts inside. Skipped tests would lower the score.
    ...["--setenv", "REQUIRE_SANDBOX", "1"],
    ...["--unshare-pid", "--unshare-net", "--die-with-parent"],
  ];
  const stryker = [process.execPath, join(home, "node_modules/@stryker-mutator/core/bin/stryker.js"), "run", config];
  const { status, error } = spawnSync("bwrap", [...confined, ...stryker, ...args], { cwd: ROOT, stdio: "inherit" });
  if (error) throw new Error("pnpm mutation needs Linux and bubblewrap", { cause: error });
  if (status !== 0) process.exitCode = 1;
}
