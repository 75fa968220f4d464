import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { labMain } from "../../src/cli/lab.ts";
import { nodeProblem } from "../../src/cli/node-version.ts";
import { syncServiceOf } from "../../src/student/synced-folder.ts";
import { launcherOf } from "../../src/ui/launcher.ts";
import { makeLab, REPOSITORY } from "../support/fixture-lab.ts";
import { startInProcess } from "../support/terminal.ts";

const started = (npm_execpath: string, npm_config_user_agent = "pnpm/10.34.10 npm/? node/v22") => ({
  npm_execpath,
  npm_config_user_agent,
});
const NPX = started("/home/li/.npm/_npx/1f/node_modules/pnpm/bin/pnpm.cjs");

test.for([
  ["linux", started("/usr/lib/node_modules/pnpm/bin/pnpm.cjs"), "pnpm"],
  ["darwin", NPX, "npx -y pnpm@10"],
  ["linux", started("/usr/lib/node_modules/npm/bin/npm-cli.js", "npm/11.0.0"), "npx -y pnpm@10"],
  ["linux", { ...started("/home/li/.cache/node/corepack/pnpm.cjs"), COREPACK_ROOT: "/corepack" }, "npx -y pnpm@10"],
  ["win32", started("C:\\npm-cache\\_npx\\1f\\node_modules\\pnpm\\bin\\pnpm.cjs"), "npx.cmd -y pnpm@10"],
  ["win32", started("C:\\npm\\node_modules\\pnpm\\bin\\pnpm.cjs"), "pnpm.cmd"],
  ["win32", started("C:\\pnpm\\pnpm.exe"), "pnpm"],
] as const)("on %s, started as %j, the command is %s", ([platform, env, command]) => {
  expect(launcherOf({ env, cwd: REPOSITORY }, REPOSITORY, platform)).toBe(command);
});

test("a student who came through npx is never told to type pnpm", async () => {
  const { root } = makeLab();
  for (const args of [[], ["chekc"], ["doctor"], ["diff", "1", "-y"], ["new", "02-next"]]) {
    const { output } = await startInProcess(labMain, root, args, { env: NPX }).ended;
    expect(output).toMatch(/npx(\.cmd)? -y pnpm@10 lab/);
    expect(output).not.toMatch(/pnpm (lab|install|verify)/);
  }
});

test("an old Node is named, with its remedy", () => {
  for (const old of ["18.20.8", "20.18.3", "21.7.3", "22.11.0"])
    expect(nodeProblem(old)).toMatch(/too old.*nodejs\.org/);
  for (const fit of ["20.19.0", "22.12.0", "24.0.0", "100.0.0"]) expect(nodeProblem(fit)).toBeUndefined();
});

test("a synced folder is spotted by its name or by the system's record of it", async () => {
  const { root } = makeLab();
  const serviceOf = (path: string, env = {}) => {
    mkdirSync(join(root, path), { recursive: true });
    return syncServiceOf(join(root, path), env);
  };
  for (const name of ["OneDrive - 某大学", "OneDrive-Personal", "Dropbox (Team)", "我的坚果云"])
    expect(serviceOf(`${name}/c`)).toBe(name);
  expect(serviceOf("Documents/c", { HOME: root, OneDrive: join(root, "Doc") })).toBeUndefined();
  serviceOf("Library/Mobile Documents/com~apple~CloudDocs/Documents");
  expect(serviceOf("Documents/c", { HOME: root })).toBe("iCloud Drive");

  const { output } = await startInProcess(labMain, root, ["doctor"], { env: { ...NPX, OneDrive: root } }).ended;
  expect(output).toMatch(/! folder: the course lies in OneDrive\n.*Move the course out/);
});

test("labs and their code are found where readdir calls every entry a link, as under OneDrive", () => {
  const { courseDir } = makeLab();
  const module = (path: string) => JSON.stringify(new URL(`../../src/lab/${path}`, import.meta.url).href);
  const script = `
    import { Dirent } from "node:fs";
    Object.assign(Dirent.prototype, { isSymbolicLink: () => true, isFile: () => false, isDirectory: () => false });
    const { listLabs, loadLab } = await import(${module("lab.ts")});
    const { isStarted, shippedStarter } = await import(${module("shipped.ts")});
    const lab = loadLab(process.argv[1], listLabs(process.argv[1])[0]);
    console.log(lab.name, ...shippedStarter(lab).files.keys(), String(isStarted(lab)));`;
  const args = ["--import=tsx", "--input-type=module", "-e", script, courseDir];
  expect(execFileSync(process.execPath, args, { cwd: REPOSITORY, encoding: "utf8" })).toBe(
    "01-arithmetic index.ts false\n",
  );
});
