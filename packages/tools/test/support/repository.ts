// Repositories for the git actions' tests, which run on the system's git and on a new one.
import { execFileSync } from "node:child_process";
import { delimiter } from "node:path";
import { beforeEach, describe } from "vitest";
import type { Policy } from "../../src/index.ts";
import { commandsOn, PATIENT, setEnv } from "./commands.ts";
import { plant, type Tree, workspace } from "./fixtures.ts";
import { has, needs } from "./needs.ts";

export const GIT_ACTIONS = Object.fromEntries(
  ["status", "diff", "log", "show", "blame"].map((name) => [`git-${name}`, PATIENT]),
);

/** `NEW_GIT` names a folder that holds git 2.54 or newer. .ci/run installs one. */
export function describeOnEachGit(suite: (isNew: boolean) => void) {
  const { NEW_GIT, PATH = "" } = process.env;
  for (const isNew of [false, true]) {
    const title = !isNew
      ? "the system's git"
      : NEW_GIT
        ? "a new git"
        : "a new git (skipped: NEW_GIT names no folder that holds one)";
    describe.skipIf(isNew && !NEW_GIT && has("git"))(title, () => {
      beforeEach(() => {
        needs("git");
        const home = workspace({
          ".gitconfig": "[user]\nname=A\nemail=a@example.com\n[init]\ndefaultBranch=main\n",
        }).root;
        setEnv("HOME", home);
        setEnv("XDG_CONFIG_HOME", home);
        if (isNew) setEnv("PATH", NEW_GIT + delimiter + PATH);
      });
      suite(isNew);
    });
  }
}

/** Makes `cwd` a repository, and commits what it holds. */
export function gitIn(cwd: string, ...initFlags: string[]) {
  needs("git");
  const env = { PATH: process.env.PATH, HOME: process.env.HOME };
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "maintenance.auto=false", ...args], { cwd, env, encoding: "utf8", stdio: "pipe" });
  const commit = (message: string) => git("add", "-Af") + git("commit", "--allow-empty", "-m", message);
  git("init", ...initFlags);
  commit("first");
  return { git, commit };
}

/** A repository in which `committed` is committed, and `edits` then written. */
export async function repository(committed: Tree, edits: Tree, extras: Partial<Policy> = {}) {
  const place = await commandsOn(committed, GIT_ACTIONS, extras);
  const tools = gitIn(place.root);
  plant(place.root, edits);
  return { ...place, ...tools };
}
