// The files that other programs run without asking. Whoever changes one gets code run later, outside every rule here.

import { caselessGlobs, type PathTest } from "./globs.ts";

/** Through the executor, a change to one of these always asks, unless `skipAsk` names it. */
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

let compiled: PathTest | undefined;

/** Compiled on first use, since only changes need it. */
export function isListedAsRunByOthers(path: string): boolean {
  compiled ??= caselessGlobs(RUN_BY_OTHERS);
  return compiled(path);
}
