// Works out how a project is tested, linted and built, from its files alone. None of its code is run.

import type { ActionPolicy } from "../../../commands/actions.ts";
import type { Slot } from "../../../commands/slots.ts";
import { ToolError } from "../../../core/errors.ts";
import { readFile } from "../../../file-tools.ts";
import { findProgram, trustedFolders } from "../../../system/find-program.ts";
import { accessTo } from "../../../workspace/workspace.ts";
import { lookUp } from "../../../workspace-path.ts";

export interface Project {
  kind: "node" | "python" | "cargo" | "cmake" | "make";
  actions: Record<string, ActionPolicy & { argv: string[] }>;
  /** Folders in the workspace that hold the project's own programs. */
  programFolders: string[];
}

const FILES: Slot[] = [{ name: "file", type: "path", optional: true, repeat: true }];
const IS_WINDOWS = process.platform === "win32";

/** A repository can be several kinds of project at once. */
export async function detectProjects(root: string): Promise<Project[]> {
  const found = [await nodeProject(root), pythonProject(root), cargoProject(root), cmakeProject(root)];
  const projects = found.filter((project) => project !== undefined);
  // Beside another build system, a Makefile is mostly a wrapper around it.
  const make = projects.some(({ actions }) => actions.test) ? undefined : await makeProject(root);
  return make ? [...projects, make] : projects;
}

async function nodeProject(root: string): Promise<Project | undefined> {
  if (!has(root, "package.json")) return undefined;
  const { scripts, packageManager } = parseManifest((await readFile(root, "package.json")).content);
  const uses = (name: string, ...files: string[]) =>
    String(packageManager).startsWith(`${name}@`) || files.some((file) => has(root, file));
  const manager = uses("pnpm", "pnpm-lock.yaml", "pnpm-workspace.yaml")
    ? "pnpm"
    : uses("yarn", "yarn.lock")
      ? "yarn"
      : "npm";
  const actions: Project["actions"] = {};
  for (const name of ["test", "lint", "typecheck", "build"]) {
    // `npm init` writes a test script that only fails.
    if (typeof scripts?.[name] !== "string" || scripts[name].includes("no test specified")) continue;
    // Only npm wants "--" before a script's arguments; pnpm would pass it on. CI keeps test runners from watching.
    const argv = [manager, "run", name, ...(manager === "npm" ? ["--"] : [])];
    actions[name] = name === "test" ? { argv, args: FILES, env: { CI: "1" } } : { argv };
  }
  return { kind: "node", actions, programFolders: ["node_modules/.bin"] };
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
  const signs = [
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "requirements.txt",
    "pytest.ini",
    "tox.ini",
    ".python-version",
  ];
  if (!venv && !signs.some((name) => has(root, name))) return undefined;
  const bin = venv && `${venv}/${IS_WINDOWS ? "Scripts" : "bin"}`;
  const python = bin ? `${bin}/python` : IS_WINDOWS ? "python" : "python3";
  const inVenv = (name: string) => has(root, `${bin}/${name}${IS_WINDOWS ? ".exe" : ""}`);
  const onPath = (name: string) => findProgram(name, trustedFolders(process.env.PATH, root), root) !== undefined;
  const isInstalled = bin ? inVenv : onPath;
  const linter = isInstalled("ruff") ? ["ruff", "check"] : isInstalled("flake8") ? ["flake8"] : undefined;
  const test = isInstalled("pytest")
    ? { argv: [python, "-m", "pytest"], args: [{ ...FILES[0], name: "file or file::test" } as Slot] }
    : {
        argv: [
          python,
          "-m",
          "unittest",
          "discover",
          ...(has(root, "tests") && !has(root, "tests/__init__.py") ? ["-s", "tests"] : []),
        ],
        args: [nameSlot("-k")],
      };
  const actions = { test, ...(linter && { lint: { argv: [python, "-m", ...linter], args: FILES } }) };
  return { kind: "python", actions, programFolders: bin ? [bin] : [] };
}

function cargoProject(root: string): Project | undefined {
  if (!has(root, "Cargo.toml")) return undefined;
  const cargo = (command: string) => ({ argv: ["cargo", command, "--offline"] });
  const actions = { test: { ...cargo("test"), args: [nameSlot()] }, lint: cargo("clippy"), build: cargo("build") };
  return { kind: "cargo", actions, programFolders: [] };
}

function cmakeProject(root: string): Project | undefined {
  if (!has(root, "CMakeLists.txt")) return undefined;
  const actions = {
    configure: { argv: ["cmake", "-S", ".", "-B", "build"] },
    build: { argv: ["cmake", "--build", "build"], description: "after configure" },
    test: {
      argv: ["ctest", "--test-dir", "build", "--output-on-failure"],
      args: [nameSlot("-R")],
      description: "after build",
    },
  };
  return { kind: "cmake", actions, programFolders: [] };
}

async function makeProject(root: string): Promise<Project | undefined> {
  const name = ["GNUmakefile", "Makefile", "makefile"].find((file) => has(root, file));
  if (!name) return undefined;
  // Target names are ASCII, and this encoding takes any byte in a comment.
  const { content } = await readFile(root, name, { encoding: "windows-1252" });
  const target = (...names: string[]) => names.find((each) => new RegExp(`^${each}[ \\t]*:(?!=)`, "m").test(content));
  const [test, lint] = [target("test", "check"), target("lint")];
  const actions = {
    ...(test && { test: { argv: ["make", test] } }),
    ...(lint && { lint: { argv: ["make", lint] } }),
    build: { argv: ["make"] },
  };
  return { kind: "make", actions, programFolders: [] };
}

function nameSlot(prefix?: string): Slot {
  return { name: "test name", type: "text", pattern: "[\\w:.-]+", optional: true, ...(prefix && { prefix }) };
}

function has(root: string, path: string): boolean {
  try {
    return lookUp(accessTo(root, {}), path, "either").exists;
  } catch {
    // Protected, or behind a link that leads out: no model could use it either.
    return false;
  }
}
