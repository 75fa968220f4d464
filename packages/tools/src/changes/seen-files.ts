// What the model last read or wrote of each file, so that it cannot overwrite a save that it has not seen.

import { keepRecent } from "../core/collections.ts";
import { type FileState, isSameContent, type Plan } from "./plan/entry.ts";

/** Past this, the file that was seen longest ago is forgotten. */
const FILES_REMEMBERED = 20_000;

/** Part of a session. It holds hashes, never content. */
export class SeenFiles {
  readonly #seen = new Map<string, FileState>();

  remember(realPath: string, { size, sha256, mtimeMs }: Pick<FileState, "size" | "sha256" | "mtimeMs">): void {
    keepRecent(this.#seen, FILES_REMEMBERED, realPath, { type: "file", size, sha256, mtimeMs });
  }

  /** True also of a file that was never seen. */
  isAsLastSeen(realPath: string, state: FileState, addHash: (state: FileState) => void): boolean {
    const seen = this.#seen.get(realPath);
    if (seen?.sha256) addHash(state);
    return !seen || isSameContent(state, seen);
  }

  /** Looks at a plan before it is committed. Call the result once it has been. */
  follow({ files }: Plan, addHash: (state: FileState) => void): () => void {
    const byPath = new Map(files.map((file) => [file.realPath, file]));
    const updates = files.map(({ realPath, from = realPath, after, isRewritten, isUnlisted, isIgnored }) => {
      const [seen, old] = [this.#seen.get(from), byPath.get(from)?.before];
      if (after?.type !== "file" || ((isUnlisted || isIgnored) && !seen)) return { realPath };
      // An edit or a move does not show the model what someone else has saved meanwhile.
      const isBehind = !isRewritten && old && !this.isAsLastSeen(from, old, addHash);
      return { realPath, state: isBehind ? seen : after };
    });
    return () => {
      for (const { realPath, state } of updates) {
        if (state) this.remember(realPath, state);
        else this.#seen.delete(realPath);
      }
    };
  }
}
