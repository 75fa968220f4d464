// Finds what the file rules cannot tell from a name alone.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Handle } from "../boundary/handles.ts";
import { readBytes } from "../boundary/open-file.ts";
import type { DiskFacts } from "../boundary/protected-paths.ts";
import { Walk } from "../boundary/walk.ts";
import { unlessFailing } from "../core/errors.ts";
import { nameOf, pathInside } from "../core/paths.ts";
import { findRepository, gitFoldersOf, gitPrograms } from "../git/repository.ts";
import { foldersAbove, realPathOf, smallText } from "../system/files.ts";
import { reservedPaths, workspacePathsOf } from "../system/state-folder.ts";
import type { Notable } from "./folders.ts";

/** `notable` is what the folder cache found. The facts that only a change needs are looked up when it asks. */
export function diskFacts(root: string, notable: readonly Notable[], stateDir: string): DiskFacts {
  const all = (kind: Notable["kind"]) => notable.filter((each) => each.kind === kind).map(({ path }) => path);
  // A link to the root itself must not take in the whole workspace.
  const inside = (hostPaths: string[]) => workspacePathsOf(root, hostPaths).filter((path) => path !== "");
  const topOf = (gitEntry: string) => dirname(join(root, gitEntry));
  const gitFolders = (gitEntry: string) => Object.values(gitFoldersOf(topOf(gitEntry)));
  let own: string[] | undefined;
  return {
    reserved: reservedPaths(root, [stateDir]),
    targetsOf(test) {
      const links = all("link").filter(test);
      const hostPaths = [...links.map((link) => join(root, link)), ...all("git").filter(test).flatMap(gitFolders)];
      return inside(hostPaths).filter((target) => !test(target));
    },
    isHarmless: (path) => isHarmless([root], path),
    ownCode: () => (own ??= ownCode(root)),
    programs() {
      const tops = new Set([findRepository(root).top, ...all("git").map(topOf)]);
      return [...all("virtualenv"), ...inside([...tops].flatMap(gitPrograms))];
    },
  };
}

const PEM_BYTES = 4 * 1024 * 1024;
const PUBLIC_BLOCK =
  /-----BEGIN ((?:TRUSTED )?CERTIFICATE(?: REQUEST)?|X509 CRL|(?:RSA )?PUBLIC KEY|DH PARAMETERS)-----[\w\s+/=]*-----END \1-----/g;
const KEY_MATERIAL = /-----|private[- ]key|^[\w+/=]{40,}\s*$/im;

/**
 * Two things have a protected name and hold no secret: a .pem of certificates, and a virtualenv named .env.
 * The first of `roots` in which `path` exists decides. A path that does not exist yet is never harmless.
 */
export function isHarmless(roots: readonly string[], path: string): boolean {
  const name = nameOf(path);
  const isPem = /\.pem$/i.test(name);
  if (!isPem && !/^\.env|\.env$/i.test(name)) return false;
  try {
    const root = roots.find((each) => look(each, path, () => true));
    if (root === undefined) return false;
    if (isPem) return look(root, path, (file) => holdsOnlyCertificates(file, path));
    return look(root, `${path}/pyvenv.cfg`, ({ stats }) => stats.isFile());
  } catch {
    return false;
  }
}

/** Uses the walk, so that a link cannot make the answer depend on a file outside the root. */
function look(root: string, path: string, test: (found: Handle) => boolean): boolean {
  using walk = new Walk(root);
  walk.follow(path, { followLastLink: true, onLink() {} });
  return walk.missing.length === 0 && test(walk.last);
}

function holdsOnlyCertificates(file: Handle, path: string): boolean {
  const text = readBytes(file, path, PEM_BYTES)?.toString("latin1") ?? "";
  const rest = text.replace(PUBLIC_BLOCK, "");
  return rest !== text && !KEY_MATERIAL.test(rest);
}

const PACKAGE = "@coding-agent/tools";
const COMMANDS = ["agent-tools", "agent-tools.cmd", "agent-tools.ps1"];

let running: string[] | undefined;

/**
 * The workspace paths of the code that enforces the rules: the running package, the copy that `npx agent-tools` would
 * start, and their dependencies. An agent that could edit them could turn every rule off.
 */
function ownCode(root: string): string[] {
  const thisFile = fileURLToPath(import.meta.url);
  const ownFolder = () => foldersAbove(thisFile).find((folder) => manifestOf(folder).name === PACKAGE);
  // With no package around it, this code has been bundled into the host's own file.
  running ??= [process.execPath, ...withDependencies(ownFolder() ?? thisFile)];
  const realRoot = realPathOf(root) ?? root;
  const installed = join(realRoot, "node_modules");
  const commands = COMMANDS.map((command) => join(installed, ".bin", command));
  const hostPaths = [...running, ...commands, ...withDependencies(join(installed, PACKAGE))];
  return hostPaths.flatMap((path) => pathInside(realRoot, path) ?? []).flatMap(partsOf);
}

/** Where the root is a package's own folder, its code is reserved, and not the whole workspace. */
function partsOf(path: string): string[] {
  return path === "" ? ["package.json", "bin", "dist", "src"] : [path];
}

function withDependencies(start: string): string[] {
  // Loaded only now, because it takes a few milliseconds that a read should not pay.
  const { createRequire } = process.getBuiltinModule("node:module");
  const places = new Set([start]);
  const packages = new Set([realPathOf(start) ?? start]);
  for (const folder of packages) {
    const { dependencies, optionalDependencies } = manifestOf(folder);
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
      // Node takes the nearest copy, so a package created in a nearer node_modules would replace this one.
      for (const modules of createRequire(join(folder, "package.json")).resolve.paths(name) ?? []) {
        places.add(join(modules, name));
        if (!existsSync(join(modules, name))) continue;
        packages.add(realPathOf(join(modules, name)) ?? join(modules, name));
        break;
      }
    }
  }
  return [...places, ...packages];
}

function manifestOf(folder: string): { name?: string; dependencies?: object; optionalDependencies?: object } {
  return { ...unlessFailing(() => JSON.parse(smallText(join(folder, "package.json")))) };
}
