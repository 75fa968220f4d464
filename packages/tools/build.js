// Builds dist/, and copies the manual in. Plain JavaScript, because installing from git runs it with nothing but Node.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { copyManual } from "./copy-manual.js";

const here = dirname(fileURLToPath(import.meta.url));
const commandDir = join(here, "dist", "command");
const read = (...path) => readFileSync(join(...path), "utf8");

// In a pnpm workspace the package's own `prepare` runs too, and two builds would delete each other's files.
if (process.argv.includes("--unless-workspace") && existsSync(join(here, "node_modules"))) process.exit(0);

copyManual();
rmSync(join(here, "dist"), { recursive: true, force: true });
const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "-p", join(here, "tsconfig.build.json")], { stdio: "inherit" });

/** Each of these would take milliseconds to load, in every run of the command. */
const quickStart = {
  name: "quick-start",
  setup(bundler) {
    const replace = (filter, contentsOf) => bundler.onLoad({ filter }, ({ path }) => ({ contents: contentsOf(path) }));
    replace(/hosts.version\.ts$/, () => `export const VERSION = "${JSON.parse(read(here, "package.json")).version}";`);
    // Commander needs it only for subcommands that are programs of their own, and we have none.
    replace(/commander.lib.command\.js$/, (path) => read(path).replace("require('node:child_process')", "undefined"));
    // The tables of Chinese and Japanese encodings are large and seldom used.
    bundler.onResolve({ filter: /encodings\.json$/ }, ({ path, resolveDir }) => {
      copyFileSync(join(resolveDir, path), join(commandDir, basename(path)));
      return { path: `../dist/command/${basename(path)}`, external: true };
    });
  },
};

/** zod would compile each schema into a function, which takes longer than it saves in a single request. */
const ONE_SHOT = "globalThis.__zod_globalConfig = { jitless: true }; const uptimeMs = () => process.uptime() * 1000;";

/** The library stays file for file. The command is bundled, since finding and loading modules is most of its start-up. */
async function bundle(name, isOneShot) {
  const { metafile, outputFiles } = await build({
    absWorkingDir: here,
    entryPoints: ["src/hosts/cli/main.ts"],
    write: false,
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20.19",
    mainFields: ["module", "main"],
    minify: true,
    metafile: true,
    plugins: [quickStart],
    // ripgrep finds its binary beside itself. The table of address ranges loads late, and should get its own updates.
    external: ["@vscode/ripgrep", "ipaddr.js", ...(isOneShot ? ["./mcp-command.ts"] : [])],
    // bin/agent-tools.js runs the bundle as a script, which has neither `import()` nor `import.meta`.
    supported: { "dynamic-import": false },
    // The `performance` global takes two milliseconds to load, and we use it only to measure intervals.
    define: { "import.meta.url": "bundleUrl", ...(isOneShot && { "performance.now": "uptimeMs" }) },
    banner: { js: `(function (require, bundleUrl) { "use strict"; ${isOneShot ? ONE_SHOT : ""}` },
    footer: { js: "})" },
  });
  // It is read as Latin-1, which is quickest. esbuild escapes other characters everywhere but in patterns and comments.
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const code = outputFiles[0].text.replace(/[\u0080-\uffff]/g, escaped);
  writeFileSync(join(commandDir, name), `${code}// ${hash("sha256", code).slice(0, 16)}`);
  return Object.keys(metafile.inputs);
}

mkdirSync(commandDir, { recursive: true });
await bundle("main.js", true);
const inputs = await bundle("mcp.js", false);

const bundled = inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []);
const notices = [...new Set(bundled)].sort().map((folder) => {
  const { name, version, license } = JSON.parse(read(here, folder, "package.json"));
  const texts = readdirSync(join(here, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...texts.map((file) => read(here, folder, file))].join("\n\n");
});
writeFileSync(join(commandDir, "THIRD-PARTY-LICENSES.txt"), notices.join("\n\n---\n\n"));
