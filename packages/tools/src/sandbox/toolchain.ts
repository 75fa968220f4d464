// Finds the folders that an installed program needs inside a sandbox.

import { lstatSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isInside } from "../core/paths.ts";
import { realPathOf } from "../system/files.ts";
import { findProgram, trustedFolders } from "../system/find-program.ts";

// Not "etc" or "share": under ~/.local and the like, those hold settings and keyrings.
const PREFIX_PARTS = ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"];

// What scripts commonly start, beside an action's own program.
const USUAL_PROGRAMS = ["node", "npm", "pnpm", "yarn", "python3", "cargo", "go", "cmake"];
// Where those programs keep downloaded tools. No setting or key lies there.
const USUAL_STORES = [".cache/node/corepack", ".local/share/pnpm/.tools", ".local/share/uv/python"];
const MANAGER_VARIABLES = ["RUSTUP_HOME", "CARGO_HOME", "PYENV_VERSION"];

/** What `program` and the usual tools on `searchPath` need in a sandbox. */
export function usualToolchains(
  program: string,
  searchPath: string | undefined,
  workspace: string,
): { folders: string[]; env: Record<string, string> } {
  const searched = trustedFolders(searchPath, workspace);
  const programs = [program, ...USUAL_PROGRAMS.flatMap((name) => findProgram(name, searched, workspace) ?? [])];
  const stores = USUAL_STORES.map((path) => join(homedir(), path)).filter(realPathOf);
  const variables = MANAGER_VARIABLES.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []));
  return { folders: [...toolchainsFor(programs, workspace), ...stores], env: Object.fromEntries(variables) };
}

/** A program in the workspace gets no folder, as it could be a link to anywhere. The system's own need none. */
export function toolchainsFor(programs: readonly string[], workspace: string): string[] {
  const isSystems = (path: string) => [path, realPathOf(path) ?? ""].every((name) => isInside("/usr", name));
  const installed = programs.filter((path) => !isInside(workspace, path) && !isSystems(path));
  return [...new Set(installed.flatMap((path) => toolchainOf(path, workspace)))];
}

/**
 * What an installed program needs in order to run, for a sandbox's `readOnly`. `program` is absolute. No folder is
 * given that holds the home folder or `workspace`.
 */
export function toolchainOf(program: string, workspace?: string): string[] {
  const searched = trustedFolders(process.env.PATH);
  const kept = [homedir(), workspace ?? []].flat().map((folder) => realPathOf(folder) ?? folder);
  const isNarrow = (path: string) => {
    const real = realPathOf(path);
    return real !== undefined && !kept.some((folder) => isInside(real, folder));
  };
  const paths = linkChain(program).flatMap((file) => [...installationOf(file, searched), ...managedBy(file), file]);
  return [...new Set(paths)].filter(isNarrow);
}

function installationOf(file: string, searched: readonly string[]): string[] {
  const packages = /^.*?\/node_modules(?=\/)/.exec(file);
  if (packages) return [packages[0]];
  const folder = dirname(file);
  if (basename(folder) === "bin") return PREFIX_PARTS.map((part) => join(dirname(folder), part));
  return searched.includes(folder) ? [folder] : [];
}

/** A version manager's shim starts a program from somewhere else. Of cargo's home, the credentials are left out. */
function managedBy(file: string): string[] {
  const folder = dirname(file);
  const within = (home: string, parts: string[]) => parts.map((part) => join(home, part));
  if (basename(folder) === "shims") {
    return within(dirname(folder), ["shims", "bin", "libexec", "versions", "version", "plugins", "pyenv.d"]);
  }
  if (!/^(?:cargo|rustc|rustup)$/.test(basename(file))) return [];
  const { RUSTUP_HOME = join(homedir(), ".rustup"), CARGO_HOME = join(homedir(), ".cargo") } = process.env;
  return [...within(RUSTUP_HOME, ["toolchains", "settings.toml"]), ...within(CARGO_HOME, ["registry", "git"])];
}

/** Each name that the system passes on its way from `path` to the file itself. */
function linkChain(path: string): string[] {
  if (realPathOf(path) === undefined) return [];
  const folder = realPathOf(dirname(path)) as string;
  const here = join(folder, basename(path));
  return [path, here, ...(lstatSync(here).isSymbolicLink() ? linkChain(resolve(folder, readlinkSync(here))) : [])];
}
