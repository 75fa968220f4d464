import { relative, sep } from "node:path";
import { resolveWorkspacePath } from "@coding-agent/tools";
import * as lab from "../../solution/src/index.ts";

export { parseMatch, ripgrepArguments, runRipgrep } from "../../solution/src/index.ts";

export interface SearchOptions extends lab.SearchOptions {
  literal?: boolean;
  path?: string;
}

export async function searchCode(
  root: string,
  pattern: string,
  options: SearchOptions = {},
): Promise<lab.SearchResult> {
  // ripgrep skips links and hidden files that it meets, but searches any that it is given by name.
  const target = await resolveWorkspacePath(root, options.path ?? ".");
  // With "./" in front, a folder named "-" is not standard input.
  const path = `./${relative(root, target).replaceAll(sep, "/")}`;
  const flags = options.literal ? ["--fixed-strings"] : [];
  return lab.runRipgrep(root, [...flags, ...lab.ripgrepArguments(pattern, path)], options);
}
