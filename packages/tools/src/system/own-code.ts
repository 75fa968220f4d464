// Finds the code that enforces the rules. An agent that could edit it could turn every rule off.

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { pathInside } from "../core/inside.ts";
import { realPathOf } from "./find-program.ts";
import { smallText } from "./find-repository.ts";

const PACKAGE = "@coding-agent/tools";
const COMMANDS = ["agent-tools", "agent-tools.cmd", "agent-tools.ps1"];

let running: string[] | undefined;

/** What `root` holds of the running package and of the copy that `npx agent-tools` would start, with their dependencies. */
export function ownCode(root: string): string[] {
  const thisFile = fileURLToPath(import.meta.url);
  // With no package around it, this code has been bundled into the host's own file.
  running ??= [process.execPath, ...withDependencies(packageAround(thisFile) ?? thisFile)];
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

function packageAround(path: string): string | undefined {
  const folder = dirname(path);
  if (folder === path) return undefined;
  return manifestOf(folder).name === PACKAGE ? folder : packageAround(folder);
}

function withDependencies(start: string): string[] {
  const places = new Set([start]);
  const packages = new Set([realPathOf(start) ?? start]);
  for (const folder of packages) {
    const { dependencies, optionalDependencies } = manifestOf(folder);
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
      // Node takes the nearest copy, so the empty places on the way to it count too.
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
  try {
    return { ...JSON.parse(smallText(join(folder, "package.json"))) };
  } catch {
    return {};
  }
}
