// node start.mjs <script.ts> [arguments]: runs a TypeScript script from a cached bundle.
// tsx takes longer to load the kit than a lab's tests take to run, and a student would wait for that on every check.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { keepFileUrls } from "../run/vitest/plugins.mjs";

const script = resolve(process.argv.splice(2, 1)[0]);
// The bundle holds absolute paths, so a checkout that was moved or copied gets another.
const cache = resolve(
  "node_modules",
  ".cache",
  `start-${createHash("sha256").update(script).digest("hex").slice(0, 12)}`,
);
const recordFile = join(cache, "record.json");

function versionOf(file) {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
}

function cachedEntry() {
  if (!existsSync(recordFile)) return undefined;
  const { entry, sources } = JSON.parse(readFileSync(recordFile, "utf8"));
  return Object.entries(sources).every(([file, version]) => versionOf(file) === version) ? entry : undefined;
}

/** In one step, because another command may be reading the same file. */
function replace(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.${process.pid}`, content);
  renameSync(`${file}.${process.pid}`, file);
}

/** Notes the version of each file that the bundle depends on, and leaves installed packages to Node. */
function trackSources(sources) {
  const setup = (build) =>
    build.onResolve({ filter: /./ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (pluginData === "tracked") return undefined;
      const found = await build.resolve(path, { kind, resolveDir, pluginData: "tracked" });
      // The students' edition lacks the commands of staff, which it never loads.
      if (found.external || (found.errors.length > 0 && kind === "dynamic-import")) return { path, external: true };
      if (found.errors.length > 0) return found;
      sources[found.path] = versionOf(found.path);
      return found.path.endsWith(".ts") ? found : { path: pathToFileURL(found.path).href, external: true };
    });
  return { name: "track-sources", setup };
}

async function bundle() {
  const sources = Object.fromEntries(["pnpm-lock.yaml", process.argv[1]].map((file) => [file, versionOf(file)]));
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    entryPoints: [script],
    entryNames: "entry-[hash]",
    outdir: cache,
    outExtension: { ".js": ".mjs" },
    write: false,
    bundle: true,
    splitting: true,
    keepNames: true,
    platform: "node",
    format: "esm",
    // The oldest Node that we support, since the cache outlives a change of version.
    target: "node20.19",
    conditions: ["coding-agent-source"],
    tsconfigRaw: {},
    plugins: [trackSources(sources), keepFileUrls],
  });
  // A file's name holds the hash of its content.
  for (const { path, contents } of outputFiles) if (!existsSync(path)) replace(path, contents);
  const entry = outputFiles.map(({ path }) => path).find((path) => path.startsWith(join(cache, "entry-")));
  replace(recordFile, JSON.stringify({ entry, sources }));
  return entry;
}

await import(pathToFileURL(cachedEntry() ?? (await bundle())).href);
