// Checks globs, and compiles them into tests on workspace paths.

import picomatch from "picomatch";
import * as z from "zod";
import { fold, isInside, levelsOf, nameOf } from "../core/paths.ts";

const GLOB_CHARACTERS = 1_024;

export const globSchema: z.ZodString = z
  .string()
  .min(1)
  .max(GLOB_CHARACTERS, { abort: true })
  .refine((glob) => !/^(?:[/!]|[a-z]:[/\\])|(?:^|\/)\.\.(?:\/|$)|\0/i.test(glob), {
    error: 'expected a glob from the workspace root, with no ".." and no leading "/" or "!"',
  })
  // `secrets\**` is a Windows path far more often than a name with a star in it, and would protect nothing.
  .refine((glob) => !/\\(?![?[\]{}()!+@|,\\])/.test(glob), {
    error: 'expected "/" between the names of a glob; "\\" only escapes a bracket, and a star itself is "[*]"',
  });

/** A glob in the file rules. A typo there would match nothing and so silently protect nothing, so likely ones are refused. */
export const ruleGlobSchema: z.ZodString = globSchema
  .refine((glob) => !/(?:^|[/{,])\s|\s(?:$|[/},])|[\p{Cc}\u200B\uFEFF]/u.test(glob) || isList(glob), {
    error: 'expected no space or invisible character at either end of a name; a space that belongs there is "[ ]"',
  })
  .refine((glob) => !isList(glob), {
    error: 'expected one glob in each string, as in ["a", "b"], with its braces closed; a comma in a name is "[,]"',
  })
  .refine((glob) => !/^(?:~|\$\{?HOME\}?|%\w+%)\//.test(glob), { error: "expected a glob from the workspace root" });

function isList(glob: string): boolean {
  let rest = glob.replace(/\\.|\[[^\]]+\]/gs, "x");
  while (/\{[^{}]*\}/.test(rest)) rest = rest.replace(/\{[^{}]*\}/g, "x");
  return /[,;，；{}]/.test(rest);
}

export type PathTest = (path: string) => boolean;

/** Matches whole paths from the root. Only `*`, `**`, `?`, `[…]` and `{…}` are special: `app/(auth)` is a folder. */
export function rootedGlobs(globs: readonly string[], ignoreCase = false): PathTest {
  if (globs.length === 0) return () => false;
  let expression: RegExp | undefined;
  // Without "s", a line feed in a name would slip past `**`.
  return (path) => (expression ??= new RegExp(globs.map(sourceOf).join("|"), ignoreCase ? "is" : "s")).test(path);
}

function sourceOf(glob: string): string {
  const plain = tidy(glob).replace(/\\.|[()|+]/gs, (found) => (found.length > 1 ? found : `\\${found}`));
  return picomatch.makeRe(plain, { dot: true, windows: false, keepQuotes: true }).source;
}

/** As in .gitignore, a glob with no slash before its end matches a name at any depth; others match from the root. */
export function floatingGlobs(globs: readonly string[], ignoreCase = false): PathTest {
  if (globs.length === 0) return () => false;
  const byName = rootedGlobs(globs.filter(isNameGlob), ignoreCase);
  const pathGlobs = globs.filter((glob) => !isNameGlob(glob));
  const byPath = rootedGlobs(pathGlobs, ignoreCase);
  return (path) => byName(nameOf(path)) || byPath(path);
}

/** Matches a path, or any folder above it, in any letter case and Unicode form. */
export function caselessGlobs(globs: readonly string[]): PathTest {
  if (globs.length === 0) return () => false;
  const matches = floatingGlobs(globs.map(fold), true);
  return (path) => levelsOf(fold(path)).some(matches);
}

export function isNameGlob(glob: string): boolean {
  return !/\/./.test(glob);
}

/** The folder in which every match of a glob lies: its names up to the first wildcard. */
export function globBase(glob: string): string {
  const names = tidy(glob).split("/");
  const firstWild = names.findIndex((name) => /[*?[{\\]/.test(name));
  return (firstWild === -1 ? names : names.slice(0, firstWild)).join("/");
}

/** Whether `path` is `folder`, lies in it, or lies on the way to it. */
export function sharesBranch(path: string, folder: string): boolean {
  return isInside(folder, path) || isInside(path, folder);
}

function tidy(glob: string): string {
  const names = glob.split("/").filter((name) => name !== "" && name !== ".");
  return names.join("/") || "**";
}
