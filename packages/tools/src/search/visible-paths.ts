// Keeps those of ripgrep's file names that a listing would show.

import { floatingGlobs } from "../boundary/globs.ts";
import { joinPath } from "../boundary/path-syntax.ts";
import { toToolError } from "../core/errors.ts";
import { interruptible, runInSlices } from "../core/pace.ts";
import { FolderView, type ViewOptions } from "../read/folder-view.ts";
import type { ResolvedPath } from "../workspace-path.ts";

/** Of `names` below a folder, those that a listing would show, as workspace paths in a listing's order. */
export async function visiblePaths(
  place: ResolvedPath,
  names: string[],
  glob: string | undefined,
  options: ViewOptions,
  signal: AbortSignal,
): Promise<string[]> {
  const matchesGlob = glob === undefined ? () => true : floatingGlobs([glob]);
  // With NUL between the names, the plain order of strings is the order of a listing.
  const pending = names
    .map((name) => name.replaceAll("/", "\0"))
    .sort()
    .reverse();
  const visible: string[] = [];
  const top = interruptible(() => FolderView.of(place, options));
  /** The folders above the last path, which the next one mostly shares. A hidden one has no view. */
  const trail: { name: string; view: FolderView | undefined }[] = [];
  const leaveTo = (depth: number) => {
    while (trail.length > depth) trail.pop()?.view?.handle.close();
  };

  function viewOf(folders: string[]): FolderView | undefined {
    let view: FolderView | undefined = top;
    for (const [depth, name] of folders.entries()) {
      if (trail[depth]?.name !== name) {
        leaveTo(depth);
        trail.push({ name, view: view?.shows(name, "folder") ? enter(view, name) : undefined });
      }
      view = trail[depth]?.view;
    }
    return view;
  }

  function enter(view: FolderView, name: string): FolderView | undefined {
    try {
      return view.enter(name);
    } catch (error) {
      const { code } = toToolError(error, name);
      if (code === "PERMISSION_DENIED") options.skipped.push({ path: joinPath(view.path, name), code });
      return undefined;
    }
  }

  try {
    await runInSlices(() => {
      const folders = pending.pop()?.split("\0");
      const name = folders?.pop();
      if (!folders || name === undefined) return false;
      const path = joinPath(place.path, [...folders, name].join("/"));
      if (matchesGlob(path) && viewOf(folders)?.shows(name, "file")) visible.push(path);
      return true;
    }, signal);
    return visible;
  } finally {
    leaveTo(0);
  }
}
