// Cuts the package.json files and the lockfile down to what the edition's own code imports, so it installs quickly.
import { join, posix } from "node:path";
import yaml from "js-yaml";
import { z } from "zod";
import type { EditionFiles } from "../../lab/edition.ts";
import { CourseError, parseJson, readJson, readText, toJson } from "../../lab/files.ts";

const versions = z.record(z.string(), z.string()).optional();
const packageSchema = z.looseObject({
  scripts: versions,
  dependencies: versions,
  devDependencies: versions,
  optionalDependencies: versions,
  peerDependencies: versions,
});
type Package = z.infer<typeof packageSchema>;

const SECTIONS = ["dependencies", "devDependencies", "optionalDependencies"] as const;
type Importer = Partial<Record<(typeof SECTIONS)[number], Record<string, { specifier: string; version: string }>>>;

interface Lockfile {
  importers: Record<string, Importer>;
  packages: Record<string, unknown>;
  snapshots: Record<string, { dependencies?: Record<string, string>; optionalDependencies?: Record<string, string> }>;
}

const STUDENT_SCRIPTS = /^(lab|verify:lesson|agent|agent-tools|demo|site|site:build)$/;
const TOOLCHAIN = ["@types/node", "esbuild", "tsx", "typescript", "vite", "vitest"];
const LAB_PACKAGE = /\/labs\/[^/]+\/(starter|solution)$/;

/** The edition's top package.json. */
export function topPackage(root: string, course: string): { scripts: Record<string, string> } {
  const { license, engines, scripts, devDependencies } = readJson(join(root, "package.json"), packageSchema);
  const kept = pick(scripts, (name) => STUDENT_SCRIPTS.test(name));
  const top = {
    name: `${course}-students`,
    private: true,
    license,
    type: "module",
    engines,
    scripts: { ...kept, test: `${kept["verify:lesson"]} --started`, typecheck: "tsc -p ." },
    devDependencies: pick(devDependencies, (name) => TOOLCHAIN.includes(name)),
  };
  return top;
}

/** Rewrites each workspace package among `files`, and adds the lockfile. Versions stay as this checkout locks them. */
export function trimPackages(root: string, files: EditionFiles): void {
  const lock = yaml.load(readText(join(root, "pnpm-lock.yaml"))) as Lockfile;
  const importers: Lockfile["importers"] = {};
  for (const [path, bytes] of [...files].filter(([path]) => posix.basename(path) === "package.json")) {
    const dir = posix.dirname(path);
    const isAsWritten = dir === "." || dir.startsWith("bootcamps/");
    if (!lock.importers[dir] && !LAB_PACKAGE.test(dir) && !/^bootcamps\/[^/]+$/.test(dir)) continue;
    const whole = parseJson(new TextDecoder().decode(bytes), path, packageSchema);
    const trimmed = isAsWritten ? whole : trim(whole, codeIn(dir, files));
    if (!isAsWritten) files.set(path, Buffer.from(toJson(trimmed)));
    importers[dir] = importerOf(trimmed, lock.importers[dir] ?? {});
  }
  const text = yaml.dump({ ...lock, importers, ...reachable(lock, importers) }, { lineWidth: -1, noRefs: true });
  files.set("pnpm-lock.yaml", Buffer.from(text));
}

/** The edition runs packages from their source, so they need no scripts, no build and no optional peers. */
function trim(whole: Package, code: string): Package {
  const { scripts, bin, peerDependencies = {}, peerDependenciesMeta, ...rest } = whole;
  const isImported = (name: string) => code.includes(`"${name}"`) || code.includes(`"${name}/`);
  const isUsed = (name: string) =>
    !(name in peerDependencies) && (name === "@types/node" || isImported(name.replace(/^@types\//, "")));
  return { ...rest, ...Object.fromEntries(SECTIONS.map((key) => [key, rest[key] && pick(rest[key], isUsed)])) };
}

function codeIn(dir: string, files: EditionFiles): string {
  const code = [...files].filter(([path]) => path.startsWith(`${dir}/`) && /\.[cm]?[jt]s$/.test(path));
  return code.map(([, bytes]) => String(bytes)).join("\n");
}

function importerOf(manifest: Package, locked: Importer): Importer {
  const importer: Importer = {};
  for (const section of SECTIONS) {
    for (const [name, specifier] of Object.entries(manifest[section] ?? {})) {
      const entry = locked[section]?.[name];
      if (entry?.specifier !== specifier) {
        throw new CourseError({
          en: `pnpm-lock.yaml does not hold ${name} ${specifier}. Run pnpm install first.`,
          zh: `pnpm-lock.yaml 里没有 ${name} ${specifier}。请先运行 pnpm install。`,
        });
      }
      importer[section] = { ...importer[section], [name]: entry };
    }
  }
  return importer;
}

/** A snapshot's key is `name@version(peers)`, and its package's key is that without the peers. */
function reachable(lock: Lockfile, importers: Lockfile["importers"]): Pick<Lockfile, "packages" | "snapshots"> {
  // The version of an alias is already a key.
  const keyOf = (name: string, version: string) => (version in lock.snapshots ? version : `${name}@${version}`);
  const direct = Object.values(importers).flatMap((importer) => Object.values(importer).flatMap(Object.entries));
  const keys = new Set(direct.map(([name, { version }]) => keyOf(name, version)));
  for (const key of keys) {
    const { dependencies, optionalDependencies } = lock.snapshots[key] ?? {};
    for (const [name, version] of Object.entries({ ...dependencies, ...optionalDependencies }))
      keys.add(keyOf(name, version));
  }
  const packages = new Set([...keys].map((key) => key.replace(/\(.*/, "")));
  return {
    packages: pick(lock.packages, (key) => packages.has(key)),
    snapshots: pick(lock.snapshots, (key) => keys.has(key)),
  };
}

function pick<T>(record: Record<string, T> | undefined, isKept: (key: string) => boolean): Record<string, T> {
  return Object.fromEntries(Object.entries(record ?? {}).filter(([key]) => isKept(key)));
}
