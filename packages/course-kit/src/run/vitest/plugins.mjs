// Vite plugins that let one server, and one worker, serve many versions of a lab.
import { mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** `#lab` is the `index.ts` of whichever folder LAB_SOURCE names when the tests are loaded. */
export function labUnderTest() {
  const id = "\0lab-under-test";
  // Vite's module names use forward slashes on every system.
  const code = `import { sep } from "node:path";
    module.exports = await import(process.env.LAB_SOURCE.replaceAll(sep, "/") + "/index.ts");`;
  return {
    name: "lab-under-test",
    enforce: "pre",
    resolveId: { filter: { id: /^#lab$/ }, handler: () => id },
    load: (wanted) => (wanted === id ? code : null),
  };
}

/**
 * Bundles each of `packages` that is TypeScript source, when it is first imported. Vitest would translate its files
 * one by one and load them again for each variant, which takes ten times as long as a lab's tests.
 */
export function bundledPackages(packages, scratch) {
  const bundles = new Map();
  return {
    name: "bundled-packages",
    enforce: "pre",
    async resolveId(name, importer) {
      if (!packages.includes(name)) return null;
      const entry = (await this.resolve(name, importer))?.id;
      if (!entry?.endsWith(".ts")) return null;
      const dependencies = join(realpathSync(join(scratch, "node_modules", name)), "node_modules");
      if (!bundles.has(name)) bundles.set(name, bundle(entry, dependencies, join(scratch, `package-${bundles.size}`)));
      return bundles.get(name);
    },
  };
}

async function bundle(entry, dependencies, dir) {
  mkdirSync(dir);
  symlinkSync(dependencies, join(dir, "node_modules"), "junction");
  const { build } = await import("esbuild");
  await build({
    entryPoints: { index: entry },
    outdir: join(dir, "bundle"),
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    keepNames: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: `node${process.versions.node}`,
    tsconfigRaw: {},
    logLevel: "silent",
    plugins: [keepFileUrls],
  });
  return join(dir, "bundle", "index.mjs").replaceAll("\\", "/");
}

/** Code that looks for a file beside itself must still look beside its source. */
export const keepFileUrls = {
  name: "keep-file-urls",
  setup: (build) =>
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replaceAll("import.meta.url", () => JSON.stringify(pathToFileURL(path))),
      loader: "ts",
    })),
};
