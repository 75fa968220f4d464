// Whether one path lies inside another. Only text is compared: no link is followed.

import { isAbsolute, relative, sep } from "node:path";

/** Whether `path` is `folder` or lies in it. Both are normalised: two workspace paths, or two absolute ones. */
export function isInside(folder: string, path: string): boolean {
  if (!path.startsWith(folder)) return false;
  // "/repo-secret" starts with "/repo", so a separator must follow. The roots "" and "/" need none.
  const isBoundary = (character: string | undefined) =>
    character === undefined || character === "/" || character === sep;
  return isBoundary(path[folder.length]) || isBoundary(folder.at(-1));
}

/** The workspace path of a host path, or undefined if it lies outside `root`. */
export function pathInside(root: string, hostPath: string): string | undefined {
  const way = relative(root, hostPath);
  const names = way.split(sep);
  return names[0] === ".." || isAbsolute(way) ? undefined : names.join("/");
}
