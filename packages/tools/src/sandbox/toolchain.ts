// Finds the folders that an installed program needs in order to run, from the layout around it.

import * as fs from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { unlessFailing } from "../core/errors.ts";
import { isInside } from "../core/paths.ts";
import { realPathOf } from "../system/files.ts";
import { trustedFolders } from "../system/find-program.ts";

// What programs need beside "bin". The rest of an installation, such as "etc" and "ssl/private", can hold credentials.
const INSTALLED_PART = /^(?:s?bin|lib(?:32|64|exec)?|include|share|boot|pyvenv\.cfg|.+-linux-gnu)$/;
const TLS_SETTINGS = ["ssl/cacert.pem", "ssl/cert.pem", "ssl/certs", "ssl/openssl.cnf"];
// Go and Java are found by these files. They need all of their folder, and keep nothing of the user's in it.
const SDK_SIGNS = ["pkg/tool", "lib/jvm.cfg"];
const VERSION_MANAGER_PARTS = ["shims", "bin", "libexec", "versions", "version", "installs", "plugins", "pyenv.d"];

/**
 * What an installed program needs in order to run, for a sandbox's `readOnly`. `program` is absolute. No folder is
 * given that holds the home folder or `workspace`.
 */
export function toolchainOf(program: string, workspace?: string): string[] {
  const searched = trustedFolders(process.env.PATH);
  return withoutWideFolders(neededBy(linkChain(program), searched), workspace);
}

/** The same for all the programs in `searched`, the folders of a PATH. */
export function toolchainIn(searched: readonly string[], workspace: string): string[] {
  const isOutsideUsr = (path: string) => !isInside("/usr", realPathOf(path) ?? "/usr");
  const isExecutable = (path: string) => fs.statSync(path).isFile() && fs.statSync(path).mode & 0o111;
  const linkedPrograms = searched
    .filter((folder) => !folder.includes("/node_modules/"))
    .flatMap((folder) => entriesOf(folder).flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : [])))
    .filter((link) => isOutsideUsr(link) && isExecutable(link));
  const installations = searched.filter(isOutsideUsr).flatMap((folder) => installationAround(folder, searched));
  return withoutWideFolders([...installations, ...neededBy(linkedPrograms.flatMap(linkChain), searched)], workspace);
}

/** Leaves out what does not exist, and any folder that holds the home folder, /tmp or the workspace. */
function withoutWideFolders(paths: readonly string[], workspace: string | undefined): string[] {
  const kept = [homedir(), "/tmp", workspace ?? []].flat().map((folder) => realPathOf(folder) ?? folder);
  return [...new Set(paths)].filter((path) => {
    const real = realPathOf(path);
    return real !== undefined && !kept.some((folder) => isInside(real, folder));
  });
}

/** /usr and /etc are shown in any case. */
function neededBy(files: readonly string[], searched: readonly string[]): string[] {
  return files
    .filter((file) => !isInside("/usr", file) && !isInside("/etc", file))
    .flatMap((file) => [...installationAround(dirname(file), searched), file]);
}

/** What the programs in `folder` need. */
function installationAround(folder: string, searched: readonly string[]): string[] {
  const packages = /^.*?\/node_modules(?=\/|$)/.exec(folder);
  if (packages) return [packages[0]];
  const prefix = dirname(folder);
  const within = (top: string, parts: string[]) => parts.map((part) => join(top, part));
  // A version manager's shim starts a program from somewhere else.
  if (basename(folder) === "shims") return within(prefix, VERSION_MANAGER_PARTS);
  if (basename(folder) !== "bin") return searched.includes(folder) ? [folder] : [];
  if (within(prefix, SDK_SIGNS).some(fs.existsSync)) return [prefix];

  const names = entriesOf(prefix).flatMap(({ name }) => (INSTALLED_PART.test(name) ? name : []));
  // In the home folder and in ~/.local, "share" and "ssl" hold the user's own data, such as keyrings.
  const isPersonal = prefix === realPathOf(homedir()) || basename(prefix) === ".local";
  const parts = within(prefix, isPersonal ? names.filter((name) => name !== "share") : [...names, ...TLS_SETTINGS]);
  if (fs.existsSync(join(folder, "m2.conf"))) parts.push(join(prefix, "conf/logging"));
  if (fs.existsSync(join(folder, "rustup")) || fs.existsSync(join(folder, "cargo"))) {
    const { RUSTUP_HOME = inHome(".rustup"), CARGO_HOME = inHome(".cargo") } = process.env;
    parts.push(...within(RUSTUP_HOME, ["toolchains", "settings.toml"]), ...within(CARGO_HOME, ["registry", "git"]));
  }
  // pipx and uv give each tool a virtualenv, whose Python is installed somewhere else.
  const python = fs.existsSync(join(prefix, "pyvenv.cfg")) ? linkChain(join(folder, "python")) : [];
  const elsewhere = python.filter((file) => realPathOf(dirname(file)) !== realPathOf(folder));
  return [...parts, ...neededBy(elsewhere, searched)];
}

/** Each name that the system passes on its way from `path` to the file itself. */
function linkChain(path: string): string[] {
  if (realPathOf(path) === undefined) return [];
  const folder = realPathOf(dirname(path)) as string;
  const here = join(folder, basename(path));
  const next = fs.lstatSync(here).isSymbolicLink() ? linkChain(resolve(folder, fs.readlinkSync(here))) : [];
  return [path, here, ...next];
}

/** The folders of pnpm's store that hold packages. Without them, each install would download all a project's packages. */
export function packagesInStore(store: string): string[] {
  const versions = entriesOf(store).filter((entry) => entry.isDirectory() && /^v\d+$/.test(entry.name));
  return versions.map(({ name }) => join(store, name)).filter((folder) => fs.existsSync(join(folder, "files")));
}

/** The sandbox's home folder is at the real path of the user's. */
export function inHome(path: string): string {
  return join(realPathOf(homedir()) ?? homedir(), path);
}

/** Nearest first. */
export function foldersAbove(folder: string): string[] {
  return dirname(folder) === folder ? [] : [dirname(folder), ...foldersAbove(dirname(folder))];
}

export function entriesOf(folder: string): fs.Dirent[] {
  return unlessFailing(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
}
