// Finds the folders that an installed program needs inside a sandbox.

import { lstatSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isInside } from "../core/inside.ts";
import { realPathOf, trustedFolders } from "../system/find-program.ts";

// Not "etc" or "share": under ~/.local and the like, those hold settings and keyrings.
const PREFIX_PARTS = ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"];

/**
 * What an installed program needs in order to run, for a sandbox's `readOnly`. `program` is absolute. No folder is
 * given that holds the home folder or `workspace`. What a version manager's shim starts cannot be told from here.
 */
export function toolchainOf(program: string, workspace?: string): string[] {
  const searched = trustedFolders(process.env.PATH);
  const kept = [homedir(), workspace ?? []].flat().map((folder) => realPathOf(folder) ?? folder);
  const isNarrow = (path: string) => {
    const real = realPathOf(path);
    return real !== undefined && !kept.some((folder) => isInside(real, folder));
  };
  const paths = linkChain(program).flatMap((file) => [...installationOf(file, searched), file]);
  return [...new Set(paths)].filter(isNarrow);
}

function installationOf(file: string, searched: readonly string[]): string[] {
  const packages = /^.*?\/node_modules(?=\/)/.exec(file);
  if (packages) return [packages[0]];
  const folder = dirname(file);
  if (basename(folder) === "bin") return PREFIX_PARTS.map((part) => join(dirname(folder), part));
  return searched.includes(folder) ? [folder] : [];
}

/** Each name that the system passes on its way from `path` to the file itself. */
function linkChain(path: string): string[] {
  if (realPathOf(path) === undefined) return [];
  const folder = realPathOf(dirname(path)) as string;
  const here = join(folder, basename(path));
  return [path, here, ...(lstatSync(here).isSymbolicLink() ? linkChain(resolve(folder, readlinkSync(here))) : [])];
}
