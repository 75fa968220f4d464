// What a sandbox shows of the host: the programs on the PATH, the packages that they downloaded, and public settings.

import * as fs from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { PathTest } from "../boundary/globs.ts";
import { protection } from "../boundary/protected-paths.ts";
import { unlessFailing } from "../core/errors.ts";
import { isInside, joinPath } from "../core/paths.ts";
import { realPathOf, smallText } from "../system/files.ts";
import { trustedFolders } from "../system/find-program.ts";
import { mirrorsOnly, settingsOnly, withoutCredentials } from "./settings.ts";

export interface HostView {
  readOnly: string[];
  /** Paths inside those that must stay unreadable. */
  hidden: string[];
  /** Files to show with this text, which is theirs without the credentials. */
  cleaned: Map<string, string>;
  env: NodeJS.ProcessEnv;
}

// The folders beside "bin" that programs need. The rest of an installation, such as "etc", can hold credentials.
const INSTALLED_PART = /^(?:s?bin|lib(?:32|64|exec)?|include|share|boot|ssl|pyvenv\.cfg|.+-linux-gnu)$/;
// Go and Java are found by these files. They need all of their folder, and keep nothing of the user's in it.
const SDK_SIGNS = ["pkg/tool", "lib/jvm.cfg"];
const VERSION_MANAGER_PARTS = ["shims", "bin", "libexec", "versions", "version", "installs", "plugins", "pyenv.d"];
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
// WSL puts Windows's PATH on the end of its own. Those programs cannot start in a sandbox.
const WINDOWS_DRIVE = /^\/mnt\/[a-z]\//;
const PATH_FOLDER_DEPTH = 3;

/** Finds the host's part of a sandbox. Keep it between commands: it reads again only what has changed. */
export class Host {
  readonly #root: string;
  readonly #names = protectedNames();
  readonly #remembered = new Map<string, { version: string; value: unknown }>();

  /** `root` is the workspace's real path. */
  constructor(root: string) {
    this.#root = root;
  }

  /** `program` is absolute, and `env` is the command's environment. */
  async viewFor(program: string, env: NodeJS.ProcessEnv): Promise<HostView> {
    const searched = trustedFolders(env.PATH, this.#root).filter((folder) => !WINDOWS_DRIVE.test(folder));
    const programs = this.#remember(`PATH ${env.PATH}`, searched, () => this.#programsIn(searched));
    const own = isInside(this.#root, program) ? [] : toolchainOf(program, this.#root);
    // A repository could make these links to anywhere, so no link is followed.
    const above = (name: string) =>
      foldersAbove(this.#root)
        .map((folder) => join(folder, name))
        .filter((path) => realPathOf(path) === path);
    const modules = goSetting("GOMODCACHE") ?? join(goSetting("GOPATH") ?? inHome("go"), "pkg/mod");
    const variables = Object.entries(process.env).filter(([name, value]) => value && VARIABLE.test(name));
    const view: HostView = {
      // Node looks for a package in each folder above, which is where a monorepo installs it.
      readOnly: ["/etc", ...programs.folders, ...own, modules, ...DOWNLOADS.map(inHome), ...above("node_modules")],
      // Go's clones of private modules hold their remotes' addresses.
      hidden: [...programs.hidden, join(modules, "cache/vcs")],
      cleaned: new Map(),
      env: Object.fromEntries(variables),
    };
    this.#addSystemSettings(view);
    const cargo = join(process.env.CARGO_HOME || inHome(".cargo"), "config.toml");
    for (const file of [...USER_SETTINGS.map(inHome), cargo, ...above(".npmrc")]) {
      const text = smallText(file);
      if (text) view.cleaned.set(file, file.endsWith(".xml") ? mirrorsOnly(text) : await settingsOnly(text, env));
    }
    return view;
  }

  #programsIn(searched: readonly string[]): { folders: string[]; hidden: string[] } {
    const isSystems = (path: string) => isInside("/usr", realPathOf(path) ?? "/usr");
    const links = searched
      .filter((folder) => !folder.includes("/node_modules/"))
      .flatMap((folder) =>
        entriesOf(folder).flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : [])),
      );
    const isProgram = (path: string) =>
      !isSystems(path) && fs.statSync(path).isFile() && fs.statSync(path).mode & 0o111;
    const found = [
      ...searched.flatMap((folder) => (isSystems(folder) ? [] : installationAround(folder, searched))),
      ...links
        .filter(isProgram)
        .flatMap(linkChain)
        .flatMap((file) => neededBy(file, searched)),
    ];
    const folders = [...new Set(found)].filter((path) => isNarrow(path, this.#root));
    const hidden = folders.flatMap((folder) =>
      protectedIn(realPathOf(folder) as string, this.#names, searched.includes(folder) ? PATH_FOLDER_DEPTH : 1),
    );
    return { folders, hidden };
  }

  /** All that any user may read in /etc, less protected names and credentials. A list of wanted files would always lag. */
  #addSystemSettings(view: HostView, folder = "/etc"): void {
    for (const entry of entriesOf(folder)) {
      const path = `${folder}/${entry.name}`;
      const stats = entry.isSymbolicLink() ? undefined : unlessFailing(() => fs.lstatSync(path));
      if (!stats) continue;
      const isPublic = stats.isDirectory() ? (stats.mode & 0o005) === 0o005 : stats.isFile() && stats.mode & 0o004;
      if (!isPublic || /^secrets?$/.test(entry.name)) view.hidden.push(path);
      else if (stats.isDirectory() && !this.#names(path)) this.#addSystemSettings(view, path);
      else {
        const shown = this.#remember(path, [stats], () => this.#publicPartOf(path));
        if (shown === false) view.hidden.push(path);
        else if (shown !== true) view.cleaned.set(path, shown);
      }
    }
  }

  /** True for all of it, false for none, or else the text to show. */
  #publicPartOf(path: string): boolean | string {
    if (isProtected(path, path, this.#names)) return false;
    const text = smallText(path);
    if (text.includes("PRIVATE KEY-----")) return false;
    const cleaned = text.includes("\0") ? text : withoutCredentials(text);
    return cleaned === text || cleaned;
  }

  #remember<T>(key: string, sources: readonly (string | fs.Stats)[], compute: () => T): T {
    const version = sources.map(versionOf).join();
    if (this.#remembered.get(key)?.version !== version) this.#remembered.set(key, { version, value: compute() });
    return this.#remembered.get(key)?.value as T;
  }
}

/** Changes whenever the file, or the folder's list of names, does. */
export function versionOf(source: string | fs.Stats): string {
  const stats = typeof source === "string" ? unlessFailing(() => fs.lstatSync(source)) : source;
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

/** Judges paths outside the workspace, by name alone: the default names and `protect`. */
export function protectedNames(protect?: readonly string[]): PathTest {
  const nothing = () => [];
  const disk = { reserved: [], targetsOf: nothing, isHarmless: () => false, ownCode: nothing, programs: nothing };
  return protection({ protect }, disk).coversEntry;
}

/** The paths in a folder outside the workspace that have protected names. Installed packages are not searched. */
export function protectedIn(top: string, names: PathTest, depth: number, folder = ""): string[] {
  return entriesOf(join(top, folder)).flatMap((entry) => {
    const path = joinPath(folder, entry.name);
    if (entry.isSymbolicLink() || entry.name === "node_modules" || basename(top) === "node_modules") return [];
    if (isProtected(join(top, path), path, names) || entry.isSocket() || entry.isFIFO()) return join(top, path);
    return entry.isDirectory() && depth > 1 ? protectedIn(top, names, depth - 1, path) : [];
  });
}

function isProtected(hostPath: string, name: string, names: PathTest): boolean {
  if (!names(name)) return false;
  const text = name.endsWith(".pem") ? smallText(hostPath) : "";
  return !text.includes("CERTIFICATE-----") || text.includes("PRIVATE KEY");
}

/**
 * What an installed program needs in order to run, for a sandbox's `readOnly`. `program` is absolute. No folder is
 * given that holds the home folder or `workspace`.
 */
export function toolchainOf(program: string, workspace?: string): string[] {
  const searched = trustedFolders(process.env.PATH);
  const paths = linkChain(program).flatMap((file) => neededBy(file, searched));
  return [...new Set(paths)].filter((path) => isNarrow(path, workspace));
}

function isNarrow(path: string, workspace: string | undefined): boolean {
  const real = realPathOf(path);
  const kept = [homedir(), "/tmp", workspace ?? []].flat().map((folder) => realPathOf(folder) ?? folder);
  return real !== undefined && !kept.some((folder) => isInside(real, folder));
}

function neededBy(file: string, searched: readonly string[]): string[] {
  return isInside("/usr", file) || isInside("/etc", file) ? [] : [...installationAround(dirname(file), searched), file];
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

  // In the home folder and in ~/.local, "share" and "ssl" hold the user's own data, such as keyrings.
  const isPersonal = prefix === realPathOf(homedir()) || basename(prefix) === ".local";
  const isWanted = (name: string) => INSTALLED_PART.test(name) && !(isPersonal && /^(?:share|ssl)$/.test(name));
  const parts = within(
    prefix,
    entriesOf(prefix)
      .map(({ name }) => name)
      .filter(isWanted),
  );
  if (fs.existsSync(join(folder, "m2.conf"))) parts.push(join(prefix, "conf/logging"));
  if (fs.existsSync(join(folder, "rustup")) || fs.existsSync(join(folder, "cargo"))) {
    const { RUSTUP_HOME = inHome(".rustup"), CARGO_HOME = inHome(".cargo") } = process.env;
    parts.push(...within(RUSTUP_HOME, ["toolchains", "settings.toml"]), ...within(CARGO_HOME, ["registry", "git"]));
  }
  // pipx and uv give each tool a virtualenv, whose Python is installed somewhere else.
  const python = fs.existsSync(join(prefix, "pyvenv.cfg")) ? linkChain(join(folder, "python")) : [];
  const elsewhere = python.filter((file) => realPathOf(dirname(file)) !== realPathOf(folder));
  return [...parts, ...elsewhere.flatMap((file) => neededBy(file, searched))];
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

/** A setting of Go's, from the environment or from `go env -w`. */
function goSetting(name: string): string | undefined {
  const saved = new RegExp(`^${name}=(/.+)`, "m").exec(smallText(inHome(".config/go/env")));
  return (process.env[name] || saved?.[1])?.split(":")[0];
}

/** The sandbox's home folder is at the real path of the user's. */
function inHome(path: string): string {
  return join(realPathOf(homedir()) ?? homedir(), path);
}

/** Nearest first. */
export function foldersAbove(folder: string): string[] {
  return dirname(folder) === folder ? [] : [dirname(folder), ...foldersAbove(dirname(folder))];
}

function entriesOf(folder: string): fs.Dirent[] {
  return unlessFailing(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
}
