// Works out how a project is tested, linted and built, from its files alone. None of its code is run.

import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { ActionPolicy } from "../../../commands/actions.ts";
import type { Slot } from "../../../commands/slots.ts";
import { ToolError, unlessFailing } from "../../../core/errors.ts";
import { isInside } from "../../../core/paths.ts";
import { readFile } from "../../../file-tools.ts";
import { findRepository } from "../../../git/repository.ts";
import { toolchainOf } from "../../../sandbox/host.ts";
import { foldersAbove, realPathOf, smallText } from "../../../system/files.ts";
import { findProgram, trustedFolders } from "../../../system/run-process.ts";
import { Workspace } from "../../../workspace/workspace.ts";
import { lookUp } from "../../../workspace-path.ts";
import type { Installer } from "./install.ts";

export interface Project {
  kind: "node" | "python" | "cargo" | "go" | "maven" | "cmake" | "make";
  actions: Record<string, ActionPolicy & { argv: string[] }>;
  /** Folders that hold the project's own programs, from the root. */
  programFolders?: string[];
  /** What it needs outside the root, beside the programs on the PATH. */
  readOnly?: string[];
  installer?: Installer;
}

const FILES: Slot[] = [{ name: "file", type: "path", optional: true, repeat: true }];
// What a package inherits from the top of its monorepo.
const SHARED_SETTINGS =
  /^(?:package\.json|pnpm-workspace\.yaml|tsconfig.*\.json|biome\.jsonc?|.+\.config\.[cm]?[jt]s|\.(?:editorconfig|(?:eslint|prettier|babel)rc.*))$/;
const PYTHON_SETTINGS = ["pyproject.toml", "setup.cfg", "tox.ini"];
const PYTHON_SIGNS = [...PYTHON_SETTINGS, "setup.py", "requirements.txt", "pytest.ini", ".python-version"];
const IS_WINDOWS = process.platform === "win32";

const cargo = (command: string) => ({ argv: ["cargo", command, "--offline"] });
const go = (command: string) => ({ argv: ["go", command, "./..."] });
const maven = (goal: string) => ({ argv: ["mvn", "--offline", "--batch-mode", goal] });

/** The kinds of project whose actions are always the same. */
const BY_BUILD_FILE: Record<string, Project> = {
  "Cargo.toml": {
    kind: "cargo",
    actions: { test: { ...cargo("test"), args: [nameSlot()] }, lint: cargo("clippy"), build: cargo("build") },
  },
  "go.mod": {
    kind: "go",
    actions: { test: { ...go("test"), args: [nameSlot("-run=")] }, lint: go("vet"), build: go("build") },
  },
  "pom.xml": {
    kind: "maven",
    actions: { test: { ...maven("test"), args: [nameSlot("-Dtest=")] }, build: maven("compile") },
  },
  "CMakeLists.txt": {
    kind: "cmake",
    actions: {
      configure: { argv: ["cmake", "-S", ".", "-B", "build"] },
      build: { argv: ["cmake", "--build", "build"], description: "after configure" },
      test: {
        argv: ["ctest", "--test-dir", "build", "--output-on-failure"],
        args: [nameSlot("-R")],
        description: "after build",
      },
    },
  },
};

/** A repository can be several kinds of project at once. */
export async function detectProjects(root: string): Promise<Project[]> {
  const fixed = Object.entries(BY_BUILD_FILE).flatMap(([file, project]) => (has(root, file) ? project : []));
  const projects = [await nodeProject(root), pythonProject(root), ...fixed].filter((found) => found !== undefined);
  // Beside another build system, a Makefile is mostly a wrapper around it.
  const make = projects.some(({ actions }) => actions.test) ? undefined : await makeProject(root);
  return make ? [...projects, make] : projects;
}

async function nodeProject(root: string): Promise<Project | undefined> {
  if (!has(root, "package.json")) return undefined;
  const { scripts, packageManager } = parseManifest((await readFile(root, "package.json")).content);
  const above = monorepoAbove(root);
  const uses = (name: "pnpm" | "yarn", ...files: string[]) => {
    const hasFile = [root, ...above].some((folder) => files.some((file) => existsSync(join(folder, file))));
    return hasFile || String(packageManager).startsWith(`${name}@`) ? name : undefined;
  };
  const manager = uses("pnpm", "pnpm-lock.yaml", "pnpm-workspace.yaml") ?? uses("yarn", "yarn.lock") ?? "npm";
  const actions: Project["actions"] = {};
  for (const name of ["test", "lint", "format", "typecheck", "build"]) {
    // `npm init` writes a test script that only fails.
    if (typeof scripts?.[name] !== "string" || scripts[name].includes("no test specified")) continue;
    // Only npm wants "--" before a script's arguments; pnpm would pass it on. CI keeps test runners from watching.
    const argv = [manager, "run", name, ...(manager === "npm" ? ["--"] : [])];
    actions[name] = name === "test" ? { argv, args: FILES, env: { CI: "1" } } : { argv };
  }
  const settings = above.flatMap((folder) =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
      entry.isFile() && SHARED_SETTINGS.test(entry.name) ? join(folder, entry.name) : [],
    ),
  );
  const hoisted = above.map((folder) => join(folder, "node_modules/.bin")).filter((path) => realPathOf(path) === path);
  return {
    kind: "node",
    actions,
    programFolders: ["node_modules/.bin", ...hoisted],
    readOnly: [...settings, ...linkedPackages(root, above.at(-1) ?? root)],
    // In a monorepo an install writes at the top, which lies outside the root.
    ...(manager !== "yarn" && above.length === 0 && { installer: { name: manager } }),
  };
}

/** The folders from `root`'s parent up to the top of the monorepo that it is a package of. None if it stands alone. */
function monorepoAbove(root: string): string[] {
  const { top } = findRepository(root);
  const isInReach = (folder: string) =>
    existsSync(join(top, ".git")) ? isInside(top, folder) : !isInside(folder, homedir());
  const above = foldersAbove(root).filter(isInReach);
  const isTop = (folder: string) =>
    existsSync(join(folder, "pnpm-workspace.yaml")) || smallText(join(folder, "package.json")).includes('"workspaces"');
  return above.slice(0, above.findIndex(isTop) + 1);
}

/** The other packages of the monorepo at `top` that `root` depends on, directly or through one another. */
function linkedPackages(root: string, top: string): string[] {
  const found = new Set([root]);
  for (const folder of found) {
    const manifest = unlessFailing(() => JSON.parse(smallText(join(folder, "package.json")).trim()));
    for (const name of Object.keys({ ...manifest?.dependencies, ...manifest?.devDependencies })) {
      const places = [folder, ...foldersAbove(folder)].map((each) => realPathOf(join(each, "node_modules", name)));
      const real = places.find(Boolean) ?? root;
      const isSibling = isInside(top, real) && !isInside(real, root) && !isInside(root, real);
      if (isSibling && !real.includes("node_modules") && existsSync(join(real, "package.json"))) found.add(real);
    }
  }
  return [...found].slice(1);
}

function parseManifest(text: string): { scripts?: Record<string, unknown>; packageManager?: unknown } {
  try {
    return JSON.parse(text) ?? {};
  } catch (error) {
    throw new ToolError("INVALID_INPUT", `package.json is not valid JSON: ${(error as Error).message}`);
  }
}

function pythonProject(root: string): Project | undefined {
  const venv = [".venv", "venv", "env", ".env"].find((name) => has(root, `${name}/pyvenv.cfg`));
  if (!venv && !PYTHON_SIGNS.some((name) => has(root, name))) return undefined;
  const bin = venv && `${venv}/${IS_WINDOWS ? "Scripts" : "bin"}`;
  const python = bin ? `${bin}/python` : IS_WINDOWS ? "python" : "python3";
  const inVenv = (name: string) => has(root, `${bin}/${name}${IS_WINDOWS ? ".exe" : ""}`);
  const onPath = (name: string) => findProgram(name, trustedFolders(process.env.PATH, root), root) !== undefined;
  const textOf = (name: string) => (has(root, name) ? smallText(join(root, name)) : "");
  const inherits = !venv || /^include-system-site-packages *= *true/im.test(textOf(`${venv}/pyvenv.cfg`));
  // Where a project is set up for pytest, unittest would find no test and report success.
  const usesPytest =
    inVenv("pytest") ||
    (inherits && onPath("pytest")) ||
    ["pytest.ini", "conftest.py", "tests/conftest.py"].some((name) => has(root, name)) ||
    PYTHON_SETTINGS.some((name) => /^\[(?:tool[.:])?pytest\b/m.test(textOf(name)));
  const start = has(root, "tests") && !has(root, "tests/__init__.py") ? ["-s", "tests"] : [];
  const test = usesPytest
    ? { argv: [python, "-m", "pytest"], args: [{ ...FILES[0], name: "file or file::test" } as Slot] }
    : { argv: [python, "-m", "unittest", "discover", ...start], args: [nameSlot("-k")] };
  const tool = (name: string, ...words: string[]) =>
    (inVenv(name) || onPath(name)) && { argv: [...(inVenv(name) ? [python, "-m"] : []), name, ...words], args: FILES };
  const [lint, format] = [tool("ruff", "check") || tool("flake8"), tool("ruff", "format")];
  const actions = { test, ...(lint && { lint }), ...(format && { format }) };
  if (!venv || !bin) return { kind: "python", actions };

  // The project controls this link, so what it leads to is shown only if that is an installation of Python.
  const base = realPathOf(join(root, python)) ?? "";
  const isPython =
    /^python3\.\d+t?$/.test(basename(base)) && existsSync(join(dirname(base), "../lib", basename(base), "os.py"));
  // A virtualenv that uv made has no pip of its own.
  const pip = inVenv("pip") ? [python, "-m", "pip"] : ["python3", "-m", "pip", "--python", python];
  const readOnly = isPython ? toolchainOf(base, root) : [];
  return { kind: "python", actions, programFolders: [bin], readOnly, installer: { name: "pip", argv: pip, venv } };
}

async function makeProject(root: string): Promise<Project | undefined> {
  const name = ["GNUmakefile", "Makefile", "makefile"].find((file) => has(root, file));
  if (!name) return undefined;
  // Target names are ASCII, and this encoding takes any byte in a comment.
  const { content } = await readFile(root, name, { encoding: "windows-1252" });
  const actions: Project["actions"] = {};
  for (const [action, targets] of Object.entries({ test: ["test", "check"], lint: ["lint"] })) {
    const target = targets.find((each) => new RegExp(`^${each}[ \\t]*:(?!=)`, "m").test(content));
    if (target) actions[action] = { argv: ["make", target] };
  }
  return { kind: "make", actions: { ...actions, build: { argv: ["make"] } } };
}

function nameSlot(prefix?: string): Slot {
  return { name: "test name", type: "text", pattern: "[\\w:.-]+", optional: true, ...(prefix && { prefix }) };
}

/** A path that is protected, or lies behind a link out of the root, counts as absent: no command could use it. */
function has(root: string, path: string): boolean {
  return unlessFailing(() => lookUp(Workspace.at(root).access(), path, "either").exists) ?? false;
}
