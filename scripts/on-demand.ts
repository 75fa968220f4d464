// Installs what only maintainers need when it is first asked for, so that students never wait for it.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import spawn from "cross-spawn";

const HOME = fileURLToPath(new URL("../.on-demand", import.meta.url));

/**
 * Returns the git-ignored folder whose node_modules holds `dependencies`. It installs again only when they change.
 *
 * @example installOnDemand("site", { vitepress: "1.6.4" })
 */
export function installOnDemand(name: string, dependencies: Record<string, string>): string {
  const dir = join(HOME, name);
  const manifest = JSON.stringify({ private: true, type: "module", dependencies }, null, 2);
  // Written last, so that an interrupted install is tried again.
  const stamp = join(dir, "installed.json");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === manifest) return dir;

  console.error(`Installing ${Object.keys(dependencies).join(", ")} into ${dir}`);
  rmSync(dir, { recursive: true, force: true });
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, "package.json"), manifest);
  // npm, because pnpm would take the folder for a part of this workspace.
  const args = ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  const { status, error } = spawn.sync("npm", args, { cwd: dir, stdio: ["ignore", 2, 2] });
  if (status !== 0) throw new Error(`npm install failed in ${dir}: ${error?.message ?? `exit code ${status}`}`);
  writeFileSync(stamp, manifest);
  return dir;
}

/**
 * Imports one package, installing it first if need be. The caller states its type.
 *
 * @example const { Instrumenter } = await importOnDemand<Stryker>("@stryker-mutator/instrumenter", "9.6.1");
 */
export function importOnDemand<Module>(name: string, version: string): Promise<Module> {
  const entry = join(installOnDemand(name.replace(/^@/, "").replace("/", "-"), { [name]: version }), "entry.js");
  // A package's name is resolved from the file that imports it.
  if (!existsSync(entry)) writeFileSync(entry, `export * from ${JSON.stringify(name)};\n`);
  return import(pathToFileURL(entry).href);
}
