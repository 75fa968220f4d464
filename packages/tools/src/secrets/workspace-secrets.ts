// What one executor knows about its workspace's secrets: the values in protected files, which must be masked anywhere,
// and the values that the model has already, which need no mask.

import { join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import type { FileRules } from "../boundary/file-rules.ts";
import type { Protection } from "../boundary/protected-paths.ts";
import { folderOf, levelsOf, nameOf } from "../core/paths.ts";
import { findRepository, gitFoldersOf } from "../git/repository.ts";
import { namesIn, smallBytes, versionOf } from "../system/files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Knowledge, stringsIn } from "./masker.ts";
import { type KnownValue, looksLikeWord, secretValuesOf } from "./named-values.ts";

/** Each file is checked at every request, and each value is searched for in every result. */
const MOST_FILES = 2_000;
const MOST_VALUES = 5_000;
/** How much of the model's own text is remembered, newest first. */
const WRITTEN_CHARACTERS = 1024 * 1024;
const GIT_TIMEOUT_MS = 5_000;

export class WorkspaceSecrets implements Knowledge {
  readonly #workspace: Workspace;
  readonly #rules: FileRules | undefined;
  #foldersAbove: string[] | undefined;
  #files = new Map<string, { version: string; values: KnownValue[] }>();
  #values: KnownValue[] = [];
  #written = "";
  /** Values that a path or the commit was found to hold. The model may have seen them, so they stay public. */
  readonly #public = new Set<string>();
  /** Values that were looked for among the names of this snapshot of the folder cache. */
  #unnamed = { snapshot: {}, values: new Set<string>() };
  /** Values that the commit was found not to hold, while git's index had this version. A commit rewrites the index. */
  #uncommitted = { version: "", values: new Set<string>() };

  constructor(workspace: Workspace, rules: FileRules | undefined) {
    this.#workspace = workspace;
    this.#rules = rules;
  }

  values(): readonly KnownValue[] {
    const before = this.#files;
    this.#files = new Map();
    let hasChanged = false;
    const inside = this.#workspace.protectedFiles(this.#rules).slice(0, MOST_FILES);
    for (const file of [...this.#protectedFilesAbove(), ...inside.map((path) => join(this.#workspace.root, path))]) {
      const version = versionOf(file);
      const known = before.get(file);
      hasChanged ||= known?.version !== version;
      this.#files.set(file, known?.version === version ? known : { version, values: secretValuesOf(textOf(file)) });
    }
    if (hasChanged || before.size !== this.#files.size) {
      // Short lists first, so that one file of data cannot crowd out the .env.
      const lists = [...this.#files.values()].map(({ values }) => values).sort((a, b) => a.length - b.length);
      this.#values = lists.flat().slice(0, MOST_VALUES);
    }
    return this.#values;
  }

  /** Remembers the input of a change or a command that is about to run. */
  rememberWritten(input: unknown): void {
    this.#written = [this.#written, ...stringsIn(input)].join("\n").slice(-WRITTEN_CHARACTERS);
  }

  isPublic(value: string): boolean {
    return this.#public.has(value) || holdsWord(this.#written, value);
  }

  async lookUp(values: readonly string[]): Promise<void> {
    const open = values.filter((value) => !this.#public.has(value));
    if (open.length === 0) return;
    this.#lookUpInNames(open);
    await this.#lookUpInCommit(open.filter((value) => !this.#public.has(value) && looksLikeWord(value)));
  }

  /** A mask in a path would make the file unreachable. A random value counts only as a whole name. */
  #lookUpInNames(values: string[]): void {
    const snapshot = this.#workspace.folders.current();
    if (snapshot !== this.#unnamed.snapshot) this.#unnamed = { snapshot, values: new Set() };
    const asked = new Set(values.filter((value) => !this.#unnamed.values.has(value)));
    if (asked.size === 0) return;
    const words = [...asked].filter(looksLikeWord);
    const { covers } = this.#protection();
    for (const path of this.#workspace.paths()) {
      const name = nameOf(path);
      const held = asked.has(name) ? [name] : words.filter((word) => holdsWord(name, word));
      if (held.length > 0 && !covers(path)) for (const value of held) this.#public.add(value);
    }
    for (const value of asked) this.#unnamed.values.add(value);
  }

  /** A word that only a protected file of the commit holds is still a secret. So is any word, if git fails. */
  async #lookUpInCommit(words: string[]): Promise<void> {
    if (words.length === 0) return;
    const { root } = this.#workspace;
    const version = versionOf(join(gitFoldersOf(findRepository(root).top).own, "index"));
    if (version !== this.#uncommitted.version) this.#uncommitted = { version, values: new Set() };
    const uncommitted = this.#uncommitted.values;
    const asked = words.filter((word) => !uncommitted.has(word));
    if (asked.length === 0) return;

    const { withGit } = await import("../git/git.ts");
    const { covers } = this.#protection();
    await withGit(root, { timeoutMs: GIT_TIMEOUT_MS }, async (git) => {
      // The words go in on standard input, since any user of the machine can read a command line.
      const grep = ["grep", "-I", "-F", "--word-regexp", "--only-matching", "-z", "-f", "-", "HEAD", ...git.within([])];
      const { stdout } = await git.run(grep, { input: asked.map((word) => `${word}\n`) });
      for (const [, path = "", word = ""] of stdout.toString().matchAll(/^HEAD:([^\0]*)\0(.*)\n/gm)) {
        if (!this.#public.has(word) && !covers(git.fromRoot(path))) this.#public.add(word);
      }
    }).catch(() => {});
    for (const word of asked) uncommitted.add(word);
  }

  /** Programs also load the .env of a folder above the root, as far up as the repository's top. */
  #protectedFilesAbove(): string[] {
    if (!this.#foldersAbove) {
      const { top, folder } = findRepository(this.#workspace.root);
      this.#foldersAbove = folder === "" ? [] : levelsOf(folder).map((level) => join(top, folderOf(level)));
    }
    return this.#foldersAbove.flatMap((folder) => {
      const { covers } = this.#protection();
      const names = namesIn(folder);
      return names.filter((name) => name !== ".git" && covers(name)).map((name) => join(folder, name));
    });
  }

  #protection(): Protection {
    return this.#workspace.access({ rules: this.#rules }).rules.protection;
  }
}

/** Follows a link even out of the workspace, as the project's own tests would. Gives "" for what is no small text file. */
function textOf(file: string): string {
  // PowerShell saves UTF-16, which the byte-order mark tells.
  const text = legacyHookDecode(smallBytes(file) ?? Buffer.alloc(0), "utf-8");
  return text.includes("\0") ? "" : text;
}

/** Whether `word` stands in `text` with no letter or digit right beside it. */
function holdsWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + 1)) {
    if (!/[A-Za-z\d]/.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
  }
  return false;
}
