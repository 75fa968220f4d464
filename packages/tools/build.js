// Builds dist/, and copies the manual in. Plain JavaScript, because installing from git runs it with nothing but Node.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { copyManual } from "./copy-manual.js";

const here = dirname(fileURLToPath(import.meta.url));
const commandDir = join(here, "dist", "command");

// In a pnpm workspace the package's own `prepare` runs too, and two builds would delete each other's files.
if (process.argv.includes("--unless-workspace") && existsSync(join(here, "node_modules"))) process.exit(0);

copyManual();
rmSync(join(here, "dist"), { recursive: true, force: true });
const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "-p", join(here, "tsconfig.build.json")], { stdio: "inherit" });

/** The tables of Chinese and Japanese encodings are large and seldom used. V8 passes over a string much sooner than code. */
const tablesAsText = {
  name: "tables-as-text",
  setup: (bundler) =>
    bundler.onLoad({ filter: /encodings\.json$/ }, ({ path }) => ({
      contents: `module.exports = JSON.parse(${JSON.stringify(JSON.stringify(JSON.parse(readFileSync(path, "utf8"))))});`,
    })),
};

// The library stays file for file. The command is bundled, since finding and loading modules is most of its start-up.
const { metafile } = await build({
  absWorkingDir: here,
  entryPoints: ["src/hosts/cli/main.ts"],
  outdir: commandDir,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  minifyWhitespace: true,
  minifySyntax: true,
  metafile: true,
  plugins: [tablesAsText],
  // ripgrep finds its binary beside itself. The table of address ranges loads late, and should get its own updates.
  external: ["@vscode/ripgrep", "ipaddr.js"],
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
});

const bundled = Object.keys(metafile.inputs).flatMap(
  (input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [],
);
const notices = [...new Set(bundled)].sort().map((folder) => {
  const read = (name) => readFileSync(join(here, folder, name), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(join(here, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...texts.map(read)].join("\n\n");
});
writeFileSync(join(commandDir, "THIRD-PARTY-LICENSES.txt"), notices.join("\n\n---\n\n"));
