// The file rules: which paths inside the root a call may touch.

import * as z from "zod";
import { quote, ToolError } from "../core/errors.ts";
import { caseless, joinPath, levelsOf, nameOf } from "../core/paths.ts";
import { validate } from "../core/validate.ts";
import {
  caselessGlobs,
  floatingGlobs,
  globBase,
  type PathTest,
  rootedGlobs,
  ruleGlobSchema,
  sharesBranch,
} from "./globs.ts";
import { type DiskFacts, type Protection, protection } from "./protected-paths.ts";

/** Which files inside the root may be touched. Each rule holds for the requested name and for the real one. */
export interface FileRules {
  /** Globs to protect beside `DEFAULT_PROTECTED`. */
  protect?: readonly string[];
  /** Globs to lift from `protect` and the defaults. */
  unprotect?: readonly string[];
  /** Globs that can be read but never changed. */
  readOnly?: readonly string[];
  /** Globs to lift from the files that other programs run, so that a change to one follows its tool's mode. */
  skipAsk?: readonly string[];
  /** Only files with these endings, such as ".ts"; "" stands for a name with none. */
  extensions?: readonly string[];
  /** Only files that match one of these globs from the root, or lie in a folder that one names. */
  paths?: readonly string[];
  /** Paths (not globs) that nothing lifts. The executor puts its policy, log and state folder here. */
  reserved?: readonly string[];
  /** "refuse" for files with a second name, which may lie outside the root. */
  hardLinks?: "allow" | "refuse";
}

const globs = z.array(ruleGlobSchema).optional();
const extension = z.string().regex(/^(?:\.[^/\\*]+)?$/, { error: 'expected an ending such as ".ts", or "" for none' });

export const ruleFields: { [Key in keyof FileRules]-?: z.ZodType<FileRules[Key]> } = {
  protect: globs,
  unprotect: globs,
  readOnly: globs,
  skipAsk: globs,
  extensions: z.array(extension).optional(),
  paths: globs,
  reserved: z.array(z.string()).optional(),
  hardLinks: z.enum(["allow", "refuse"]).optional(),
};
const rulesSchema = z.strictObject(ruleFields);

export type PathKind = "file" | "folder";

/** `FileRules`, ready to apply. Each query takes a workspace path, and the path need not exist. */
export class Rules {
  readonly protection: Protection;
  readonly #given: FileRules;
  readonly #disk: DiskFacts;
  readonly #paths: { matches: PathTest; bases: string[] } | undefined;
  #changeRules: ReturnType<typeof changeRules> | undefined;

  /** `compiled` is an earlier instance with the same arguments, whose work is reused. */
  constructor(given: FileRules, disk: DiskFacts, compiled?: Rules) {
    const { paths } = given;
    this.protection = compiled?.protection ?? protection(given, disk);
    this.#given = given;
    this.#disk = disk;
    this.#paths = compiled
      ? compiled.#paths
      : paths && { matches: rootedGlobs(paths.flatMap(withContents)), bases: paths.map(globBase) };
  }

  /** Throws unless `path` may be touched. `asked` is the name to show, when `path` is where a link led. */
  check(path: string, kind: PathKind, asked: string = path): void {
    this.checkUnprotected(path, asked);
    if (!this.#isInPaths(path, kind)) {
      const hint = `Allowed paths: ${this.#given.paths?.join(", ") || "none"}.`;
      throw new ToolError("PATH_NOT_ALLOWED", `${subject(path, asked)} is not among the allowed paths`, { hint });
    }
    if (kind === "file" && !this.#hasExtension(path)) {
      const hint = `Allowed extensions: ${this.#given.extensions?.map(quote).join(", ") || "none"}.`;
      throw new ToolError("EXTENSION_NOT_ALLOWED", `${subject(path, asked)} has no allowed extension`, { hint });
    }
  }

  checkUnprotected(path: string, asked: string): void {
    if (!this.protection.covers(path)) return;
    const hint = this.protection.isReserved(path)
      ? undefined
      : 'If it holds no secret, the user can name it under "unprotect" in the file rules.';
    throw new ToolError("PROTECTED_PATH", `${subject(path, asked)} is protected`, { hint });
  }

  /** A second name may lie outside the root. */
  checkHardLink(path: string, hasSecondName: boolean | undefined): void {
    if (!hasSecondName || this.#given.hardLinks !== "refuse") return;
    throw new ToolError("PATH_NOT_ALLOWED", `${quote(path)} has a second name (a hard link), which the rules refuse`);
  }

  /** Whether it can be read but never changed: `readOnly` names it, or it is the code that enforces these rules. */
  isReadOnly(path: string): boolean {
    return this.#forChanges.isOwnCode(path) || this.#forChanges.isReadOnly(path);
  }

  /** Throws if it is read-only. */
  checkWritable(path: string, asked: string = path): void {
    if (this.#forChanges.isOwnCode(path)) {
      throw new ToolError("PROTECTED_PATH", `${subject(path, asked)} is reserved: these tools run on it`);
    }
    if (this.#forChanges.isReadOnly(path)) {
      const hint = 'The file rules name it under "readOnly".';
      throw new ToolError("PATH_NOT_ALLOWED", `${subject(path, asked)} is read-only`, { hint });
    }
  }

  /** Whether a change to it must be put to a person: other programs run it, and `skipAsk` does not lift it. */
  isRunByOthers(path: string): boolean {
    return this.#forChanges.isRunByOthers(path);
  }

  /** The same rules, with another test for the files that have a protected name but hold no secret. */
  withHarmless(isHarmless: PathTest): Rules {
    return new Rules(this.#given, { ...this.#disk, isHarmless });
  }

  /** A copy that reads git's configuration again when it is first asked about a change. That may name new hooks. */
  forNewCall(): Rules {
    return new Rules(this.#given, this.#disk, this);
  }

  /** Built on first use, so that a read does not pay for it. */
  get #forChanges() {
    return (this.#changeRules ??= changeRules(this.#given, this.#disk));
  }

  allows(path: string, kind: PathKind): boolean {
    return !this.protection.covers(path) && this.#isWanted(path, kind);
  }

  /** A quicker `allows`, for a path whose folder is known to be allowed. */
  allowsEntry(path: string, kind: PathKind): boolean {
    return !this.protection.coversEntry(path) && this.#isWanted(path, kind);
  }

  /** `allowsEntry` for the entries of one folder. Most names are cleared without building their path. */
  allowsIn(folder: string): (name: string, kind: PathKind) => boolean {
    const clears = this.protection.clearsIn(folder);
    return (name, kind) => {
      if (!clears(name)) return this.allowsEntry(joinPath(folder, name), kind);
      return !(this.#paths || this.#given.extensions) || this.#isWanted(joinPath(folder, name), kind);
    };
  }

  #isWanted(path: string, kind: PathKind): boolean {
    return this.#isInPaths(path, kind) && (kind === "folder" || this.#hasExtension(path));
  }

  /** A folder is allowed if an allowed file could lie in it. */
  #isInPaths(path: string, kind: PathKind): boolean {
    if (kind === "file") return this.#paths?.matches(path) ?? true;
    return this.#paths?.bases.some((base) => sharesBranch(path, base)) ?? true;
  }

  #hasExtension(path: string): boolean {
    if (!this.#given.extensions) return true;
    const name = nameOf(path).toLowerCase();
    return this.#given.extensions.some((end) => (end ? name.endsWith(end.toLowerCase()) : !name.includes(".", 1)));
  }
}

/** A glob that ends in a wildcard, such as "src/*", means files. Any other may name a folder. */
function withContents(glob: string): string[] {
  return /[*?][^/]*$/.test(glob) ? [glob] : [glob, `${glob}/**`];
}

function subject(path: string, asked: string): string {
  return path === asked ? quote(asked || ".") : `The target of ${quote(asked)}`;
}

export function checkRules(rules: unknown): FileRules {
  return rules === undefined ? {} : validate(rulesSchema, rules, "rules");
}

/** The endings that both lists allow, where no list allows all. */
export function commonExtensions(first?: readonly string[], second?: readonly string[]): readonly string[] | undefined {
  if (!first || !second) return first ?? second;
  const coveredBy = (list: readonly string[]) => (end: string) =>
    list.some((other) => (other ? end.toLowerCase().endsWith(other.toLowerCase()) : end === ""));
  return [...new Set([...first.filter(coveredBy(second)), ...second.filter(coveredBy(first))])];
}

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

/** The rules that only a change meets: what is read-only, and what other programs run without asking. */
function changeRules({ readOnly = [], skipAsk = [] }: FileRules, disk: DiskFacts) {
  // What a link leads to is the same file under another name.
  const withTargets = (test: PathTest): PathTest => {
    const isTarget = within(disk.targetsOf(test));
    return (path) => test(path) || isTarget(path);
  };
  const isFoundOnDisk = within(disk.programs());
  const isProgram = withTargets((path) => isListedAsRunByOthers(path) || isFoundOnDisk(path));
  const lifts = floatingGlobs(skipAsk);
  const isRunByOthers: PathTest = (path) => isProgram(path) && !levelsOf(path).some(lifts);
  return { isOwnCode: within(disk.ownCode()), isReadOnly: withTargets(caselessGlobs(readOnly)), isRunByOthers };
}

function within(folders: readonly string[]): PathTest {
  const plain = new Set(folders.map(caseless));
  return (path) => plain.size > 0 && levelsOf(caseless(path)).some((level) => plain.has(level));
}
