// pnpm verify:portable [part…]: runs the labs and the tools' tests on Linux with two traits of macOS: the portable walk,
// and a temporary folder behind a link, as /var is there.
import { equal } from "node:assert/strict";
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import spawn from "cross-spawn";
import { type Part, runParts } from "./parts.ts";

const CHECKOUT = fileURLToPath(new URL("..", import.meta.url));
const SOURCE = ["--import", "tsx", "--conditions=coding-agent-source"];

/** The tools choose their walk by whether this folder exists. */
const HIDE_DESCRIPTORS = `
  const fs = require("node:fs");
  const { existsSync } = fs;
  fs.existsSync = (path) => path !== "/proc/self/fd" && existsSync(path);
  require("node:module").syncBuiltinESMExports();`;
const CHECK_WALK = `
  import { opener, portableOpener } from "./packages/tools/src/boundary/handles.ts";
  if (opener !== portableOpener) throw new Error("The portable walk is not in use");`;

function portably(...command: string[]): Part {
  return async (scratch) => {
    const [preload, link] = [join(scratch, "preload.cjs"), join(scratch, "var")];
    writeFileSync(preload, HIDE_DESCRIPTORS);
    // Run as root, some tests become another user.
    chmodSync(scratch, 0o755);
    mkdirSync(join(scratch, "private"));
    symlinkSync("private", link);
    const env = { ...process.env, AGENT_STATE_DIR: undefined, TMPDIR: link, NODE_OPTIONS: `--require "${preload}"` };
    for (const args of [[...SOURCE, "--input-type=module", "-e", CHECK_WALK], command])
      equal(spawn.sync(process.execPath, args, { cwd: CHECKOUT, env, stdio: "inherit" }).status, 0, args.join(" "));
  };
}

await runParts({
  labs: portably(...SOURCE, "scripts/verify-lesson.ts", "--all"),
  tests: portably("node_modules/vitest/vitest.mjs", "run", "--root", "packages/tools"),
});
