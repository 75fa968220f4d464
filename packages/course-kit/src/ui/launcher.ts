// How the user starts this checkout's scripts, so that a printed command works as typed.
import { existsSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, relative } from "node:path";
import type { Terminal } from "./terminal.ts";

/**
 * What to type in the place of `pnpm`, such as `npx.cmd -y pnpm@10` or `pnpm -w`.
 * @example `${launcherOf(terminal, root)} lab doctor`
 */
export function launcherOf(
  { env, cwd }: Pick<Terminal, "env" | "cwd">,
  root: string,
  platform: string = process.platform,
): string {
  return `${programOf(env, platform === "win32")}${folderOption(cwd, root)}`;
}

/** The version of the pnpm that started this script. */
export function pnpmVersion(env: NodeJS.ProcessEnv): string | undefined {
  return /^pnpm\/(\S+)/.exec(env.npm_config_user_agent ?? "")?.[1];
}

/** A default PowerShell refuses the .ps1 form of `npx` and `pnpm`. The .cmd form works in every Windows shell. */
function programOf(env: NodeJS.ProcessEnv, isWindows: boolean): string {
  const { npm_execpath: program = "", npm_config_user_agent: agent, COREPACK_ROOT, PATH = "" } = env;
  const version = pnpmVersion(env);
  const isInstalled = COREPACK_ROOT
    ? PATH.split(delimiter).some((dir) => existsSync(join(dir, "pnpm")))
    : !/[\\/]_npx[\\/]/.test(program) && (version !== undefined || agent === undefined);
  if (isInstalled) return isWindows && /\.[cm]?js$/.test(program) ? "pnpm.cmd" : "pnpm";
  return `${isWindows ? "npx.cmd" : "npx"} -y pnpm@${Number.parseInt(version ?? "10", 10)}`;
}

/** pnpm looks for a script in the nearest package.json, and every starter has one. */
function folderOption(cwd: string, root: string): string {
  const route = relative(root, cwd);
  if (route.startsWith("..") || isAbsolute(route)) return ` --dir "${relative(cwd, root)}"`;
  for (let dir = route; dir !== "" && dir !== "."; dir = dirname(dir)) {
    if (existsSync(join(root, dir, "package.json"))) return " -w";
  }
  return "";
}
