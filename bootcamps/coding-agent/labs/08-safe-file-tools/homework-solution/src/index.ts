import { realpath } from "node:fs/promises";
import { extname } from "node:path";
import * as lab from "../../solution/src/index.ts";
import { BINARY_FILE, EXTENSION_NOT_ALLOWED, refusal } from "../../solution/src/refusals.ts";

// The lab's resolver already handles nested links and Windows' spellings, and its limit is already inclusive.
export { listFiles, resolveWorkspacePath } from "../../solution/src/index.ts";

export interface ReadOptions extends lab.ReadOptions {
  rules?: { extensions?: string[] };
}

export async function readFile(root: string, path: string, options: ReadOptions = {}): Promise<lab.FileContent> {
  const allowed = options.rules?.extensions?.map((extension) => extension.toLowerCase());
  if (allowed) {
    const target = await lab.resolveWorkspacePath(root, path);
    // The real name counts too: notes.md may be a link to key.pem.
    for (const name of [target, await realpath(target)]) {
      if (!allowed.includes(extname(name).toLowerCase())) throw refusal(path, EXTENSION_NOT_ALLOWED);
    }
  }
  const file = await lab.readFile(root, path, options);
  if (file.content.includes("\0")) throw refusal(path, BINARY_FILE);
  return file;
}

export function readWorkspaceFile(root: string, path: string, maxBytes?: number): Promise<lab.FileContent> {
  return readFile(root, path, { maxBytes });
}
