// Runs once before the tests. Many of them start these programs, and a bundle starts five times sooner than the source.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export default async function bundlePrograms() {
  const folder = fs.mkdtempSync(join(tmpdir(), "programs-"));
  fs.copyFileSync(here("../../package.json"), join(folder, "package.json"));
  fs.symlinkSync(here("../../node_modules"), join(folder, "node_modules"), "junction");
  await build({
    entryPoints: { cli: here("../../src/hosts/cli/main.ts"), changer: here("changer.ts") },
    outdir: folder,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    mainFields: ["module", "main"],
    external: ["@vscode/ripgrep"],
    banner: { js: 'import { createRequire as from } from "node:module"; const require = from(import.meta.url);' },
  });
  process.env.BUNDLED_PROGRAMS = folder;
  return () => fs.rmSync(folder, { recursive: true, force: true });
}
