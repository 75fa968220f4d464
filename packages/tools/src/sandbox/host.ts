// What a sandbox shows of the host: the toolchain and the settings that programs need, without their credentials.

import * as fs from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import type { PathTest } from "../boundary/globs.ts";
import { protection } from "../boundary/protected-paths.ts";
import { unlessFailing } from "../core/errors.ts";
import { isInside, joinPath } from "../core/paths.ts";
import { foldersAbove, namesIn, realPathOf, smallText, versionOf } from "../system/files.ts";
import { trustedFolders } from "../system/run-process.ts";
import type { Overlay } from "./overlay.ts";
import type { SandboxJob, View } from "./sandbox.ts";
import { mirrorsOnly, settingsOnly, withoutCredentials } from "./settings.ts";

const ETC_FOLDERS = ["/etc", "/usr/etc", "/usr/local/etc"];
// From the home folder: where package managers keep what they have downloaded.
const DOWNLOADS = [
  ...[".cache/node/corepack", ".local/share/pnpm/.tools", ".cache/ms-playwright"],
  ...[".local/share/uv/python", ".m2/repository", ".tool-versions"],
];
const USER_SETTINGS = [
  ".npmrc",
  ".config/pnpm/rc",
  ".config/pip/pip.conf",
  ".pip/pip.conf",
  ".config/go/env",
  ".m2/settings.xml",
];
// These say where a toolchain is, or how text and times are written.
const VARIABLE =
  /^(?:LANG|LC_ALL|TZ|RUSTUP_(?:HOME|TOOLCHAIN)|CARGO_HOME|PYENV_VERSION|JAVA_HOME|GO(?:ROOT|PATH|MODCACHE|FLAGS))$/;
// pnpm can be set to install before it runs a script, which cannot work without a network.
const NO_INSTALL = { pnpm_config_verify_deps_before_run: "false" };
// WSL puts Windows's PATH on the end of its own. Those programs cannot start in a sandbox.
const WINDOWS_DRIVE = /^\/mnt\/[a-z]\//;
// An installation can have 100,000 files, so only this many levels are searched for protected names.
const PATH_FOLDER_DEPTH = 3;
const INSTALLATION_DEPTH = 2;

/** A command's own variables, and those of the host that its toolchain needs. */
export function withHostVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const variables = Object.entries(process.env).filter(([name, value]) => value && VARIABLE.test(name));
  return { ...NO_INSTALL, ...Object.fromEntries(variables), ...env };
}

/** Finds the host's part of a sandbox. Keep it between commands: it reads again only what has changed. */
export class Host {
  readonly #defaultNames = protectedNames();
  readonly #cache = new Map<string, { version: string; value: unknown }>();

  /** Adds the host's part to a view of the workspace. */
  async addTo(view: View, job: SandboxJob, overlay: Overlay): Promise<void> {
    const { root } = overlay.mount;
    const { argv, env } = job.process;
    // A mount from inside the workspace would go round what is hidden there.
    const isOutside = (path: string) => ![path, realPathOf(path) ?? path].some((name) => isInside(root, name));
    const named = job.readable.map((path) => resolve(path.replace(/^~(?=\/|$)/, homedir))).filter(isOutside);
    // A repository could make these links to anywhere, so no link is followed.
    const above = (name: string) =>
      foldersAbove(root)
        .map((folder) => join(folder, name))
        .filter(isRealPath);

    const searched = trustedFolders(env.PATH, root).filter((folder) => !WINDOWS_DRIVE.test(folder));
    const onPath = this.#cached(`PATH ${env.PATH}`, searched, () => toolchainIn(searched, root));
    // Node runs the relay to the proxy.
    const programs = job.proxy ? [argv[0], process.execPath] : [argv[0]];
    const started = programs.flatMap((program) => (isInside(root, program) ? [] : toolchainOf(program, root)));
    const toolchain = [...new Set([...onPath, ...started])];
    const goModules = goSetting("GOMODCACHE") ?? join(goSetting("GOPATH") ?? inHome("go"), "pkg/mod");
    // Node looks for a package in each folder above, which is where a monorepo installs it.
    const downloads = [goModules, ...DOWNLOADS.map(inHome), ...above("node_modules")];

    // For each file or folder: the text to show in its place, or false to hide it.
    const replaced = new Map<string, string | false>();
    // Go's clones of private modules hold their remotes' addresses.
    replaced.set(join(goModules, "cache/vcs"), false);
    for (const folder of toolchain) {
      const depth = searched.includes(folder) ? PATH_FOLDER_DEPTH : INSTALLATION_DEPTH;
      for (const path of this.#protectedIn(folder, depth)) replaced.set(path, false);
    }
    for (const folder of ETC_FOLDERS.filter(isRealPath)) await this.#addSystemSettings(folder, replaced);
    const cargo = join(process.env.CARGO_HOME || inHome(".cargo"), "config.toml");
    // Go keeps its own defaults under a name that is protected.
    const goDefaults = [...replaced.keys()].filter((path) => basename(path) === "go.env");
    for (const file of [...USER_SETTINGS.map(inHome), cargo, ...goDefaults, ...above(".npmrc")]) {
      const text = basename(file) !== ".npmrc" || job.isHiddenByDefault(".npmrc") ? smallText(file) : "";
      if (text) replaced.set(file, await (file.endsWith(".xml") ? mirrorsOnly(text) : settingsOnly(text, env)));
    }
    // A file that the policy names is shown as it is.
    for (const path of named) replaced.delete(path);
    // The user's own globs to protect also hold in the other packages of a monorepo.
    for (const folder of named.filter((path) => fs.existsSync(join(path, "package.json")))) {
      for (const path of this.#protectedIn(folder, Infinity, job.rules.protect)) replaced.set(path, false);
    }

    view.readOnly.push(...["/etc", ...toolchain, ...downloads].filter(isOutside), ...named);
    for (const [path, text] of [...replaced].filter(([path]) => isOutside(path))) {
      if (text === false) view.hidden.push(path);
      else view.moved.push([overlay.keep(text), path]);
    }
    // pnpm refuses to add a package unless its store is where it was, and that can be on any disk.
    view.temporary = [env.npm_config_store_dir ?? ""].filter((path) => isAbsolute(path) && isOutside(path));
    if (view.overlay?.mounter === "bubblewrap") view.borrowed = view.temporary.flatMap(packagesInStore);
  }

  /** The real paths below `shown` that have protected names, and its sockets. Installed packages are not searched. */
  #protectedIn(shown: string, depth: number, protect?: readonly string[]): string[] {
    const top = realPathOf(shown) ?? shown;
    const names = protect ? protectedNames(protect) : this.#defaultNames;
    const search = (folder: string, levels: number): string[] => {
      const here = join(top, folder);
      if (levels === 0 || basename(here) === "node_modules") return [];
      const { matches, folders } = this.#cached(JSON.stringify([top, folder, protect]), [here], () => {
        const entries = entriesOf(here).filter((entry) => !entry.isSymbolicLink());
        const isMatch = (entry: fs.Dirent) => names(joinPath(folder, entry.name)) || entry.isSocket() || entry.isFIFO();
        const folders = entries.filter((entry) => entry.isDirectory() && !isMatch(entry));
        return { matches: entries.filter(isMatch), folders };
      });
      return [
        ...matches.map(({ name }) => join(here, name)).filter((path) => !isCertificate(path)),
        ...folders.flatMap(({ name }) => search(joinPath(folder, name), levels - 1)),
      ];
    };
    return search("", depth);
  }

  /** Shows all that any user may read, less protected names and credentials. A list of wanted files would always lag. */
  async #addSystemSettings(folder: string, replaced: Map<string, string | false>): Promise<void> {
    for (const entry of entriesOf(folder)) {
      const path = `${folder}/${entry.name}`;
      const stats = entry.isSymbolicLink() ? undefined : unlessFailing(() => fs.lstatSync(path));
      if (!stats) continue;
      const isPublic = stats.isDirectory() ? (stats.mode & 0o005) === 0o005 : stats.isFile() && stats.mode & 0o004;
      if (!isPublic || /^secrets?$/.test(entry.name)) replaced.set(path, false);
      else if (stats.isDirectory() && !this.#defaultNames(path)) await this.#addSystemSettings(path, replaced);
      else {
        const shown = await this.#cached(path, [stats], () => this.#publicPartOf(path));
        if (shown !== true) replaced.set(path, shown);
      }
    }
  }

  /** True for all of it, false for none, or else the text to show. */
  async #publicPartOf(path: string): Promise<boolean | string> {
    if (this.#defaultNames(path) && !isCertificate(path)) return false;
    const text = smallText(path);
    if (/PRIVATE KEY(?: BLOCK)?-----/.test(text)) return false;
    const cleaned = text.includes("\0") ? text : await withoutCredentials(text);
    return cleaned === text || cleaned;
  }

  /** Computes the value again only when one of `sources` has changed. */
  #cached<T>(key: string, sources: readonly (string | fs.Stats)[], compute: () => T): T {
    const version = sources.map(versionOf).join();
    if (this.#cache.get(key)?.version !== version) this.#cache.set(key, { version, value: compute() });
    return this.#cache.get(key)?.value as T;
  }
}

/** Judges paths outside the workspace, by name alone: the default names and `protect`. */
function protectedNames(protect?: readonly string[]): PathTest {
  const nothing = () => [];
  const disk = { reserved: [], targetsOf: nothing, isHarmless: () => false, ownCode: nothing, programs: nothing };
  return protection({ protect }, disk).coversEntry;
}

function isRealPath(path: string): boolean {
  return realPathOf(path) === path;
}

function isCertificate(path: string): boolean {
  const text = path.endsWith(".pem") ? smallText(path) : "";
  return text.includes("CERTIFICATE-----") && !text.includes("PRIVATE KEY");
}

/** A setting of Go's, from the environment or from `go env -w`. */
function goSetting(name: string): string | undefined {
  const saved = new RegExp(`^${name}=(/.+)`, "m").exec(smallText(inHome(".config/go/env")));
  return (process.env[name] || saved?.[1])?.split(":")[0];
}

// A program's toolchain is found from the layout of the folders around it.
// This is what programs need beside "bin". The rest of an installation, such as "etc" and "ssl/private", can hold credentials.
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
function toolchainIn(searched: readonly string[], workspace: string): string[] {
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

  const names = namesIn(prefix).filter((name) => INSTALLED_PART.test(name));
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
function packagesInStore(store: string): string[] {
  const versions = entriesOf(store).filter((entry) => entry.isDirectory() && /^v\d+$/.test(entry.name));
  return versions.map(({ name }) => join(store, name)).filter((folder) => fs.existsSync(join(folder, "files")));
}

/** The sandbox's home folder is at the real path of the user's. */
function inHome(path: string): string {
  return join(realPathOf(homedir()) ?? homedir(), path);
}

function entriesOf(folder: string): fs.Dirent[] {
  return unlessFailing(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
}
