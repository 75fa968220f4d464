// The rules that only a change meets: what is read-only, and what other programs run without asking.

import { caseless, levelsOf } from "../core/paths.ts";
import { caselessGlobs, floatingGlobs, type PathTest } from "./globs.ts";
import type { DiskFacts } from "./protected-paths.ts";

/**
 * Whoever changes one of these gets code run later, outside every rule here. So through the executor such a change
 * always asks, unless `skipAsk` names the file.
 */
export const RUN_BY_OTHERS: readonly string[] = Object.freeze([
  // git, and the programs that manage its hooks
  "{.git,.gitconfig,.gitmodules,.githooks,.git-hooks,.husky,.huskyrc*,husky.config.*,.pre-commit-config.{yaml,yml}}",
  "{prek.toml,.lefthook,.lefthook-local,{,.}lefthook{,-local}.*,.lintstagedrc*,lint-staged.config.*,.overcommit.yml}",
  "{,.}simple-git-hooks.*",
  // Continuous integration
  "**/{.github,.gitea,.forgejo}/{workflows,actions,hooks}",
  "**/{.gitlab/ci,.azure/pipelines}",
  "{*.gitlab-ci.yml,.circleci,.buildkite,.woodpecker,.azure-pipelines,.teamcity,Jenkinsfile,Jenkinsfile.*}",
  "{.travis,.drone,.cirrus,.woodpecker,{,.}appveyor,azure-pipelines*,bitbucket-pipelines,cloudbuild,buildspec}.{yml,yaml}",
  // Editors and shells
  "{.vscode,*.code-workspace,.idea,.run,.zed,.devcontainer,.devcontainer.json,.gitpod.yml,.dir-locals.el}",
  "{.exrc,.vimrc,.nvimrc,.nvim.lua,.envrc,.direnv,{,.}mise{,.local}.toml,.bashrc,.bash_profile,.profile,.zshrc,.zshenv,.zprofile}",
  // Agents
  "{.mcp.json,.claude,.claude.json,.codex,.gemini,.cursor,.windsurf,.continue,.roo,.kiro,.qwen,.amazonq,.agents}",
  "{.opencode,opencode.json,opencode.jsonc,.aider.conf.yml}",
  // Installed dependencies, and what a package manager runs
  "{node_modules,bower_components,site-packages,__pypackages__,.venv,.pnp.*,.pnpmfile.*,.npmrc,.yarnrc,.yarnrc.yml}",
  "**/{.yarn/{releases,plugins,cache,unplugged},.cargo/config{,.toml},vendor/{bundle,bin,composer,autoload.php}}",
]);

const isListedAsRunByOthers = caselessGlobs(RUN_BY_OTHERS);

export type ChangeRules = Record<"isOwnCode" | "isReadOnly" | "isRunByOthers", PathTest>;

export function changeRules(readOnly: readonly string[], skipAsk: readonly string[], disk: DiskFacts): ChangeRules {
  // What a link leads to is the same file under another name.
  const withTargets = (test: PathTest) => either(test, within(disk.targetsOf(test)));
  const isProgram = withTargets(either(isListedAsRunByOthers, within(disk.programs())));
  const lifts = floatingGlobs(skipAsk);
  return {
    isOwnCode: within(disk.ownCode()),
    isReadOnly: withTargets(caselessGlobs(readOnly)),
    isRunByOthers: (path) => isProgram(path) && !levelsOf(path).some(lifts),
  };
}

function either(first: PathTest, second: PathTest): PathTest {
  return (path) => first(path) || second(path);
}

function within(folders: readonly string[]): PathTest {
  const plain = new Set(folders.map(caseless));
  return (path) => plain.size > 0 && levelsOf(caseless(path)).some((level) => plain.has(level));
}
