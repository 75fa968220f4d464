// Takes the workspace root off the absolute paths in a patch's headers, as the executor does for any other path.

/** A marker of the `*** Begin Patch` format, which may be indented. */
const NAMED_FILE = /^([ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): )([^\r\n]+)/gm;
/** A removed line can start with "---" too, so the whole header must be there. */
const UNIFIED_HEADER = /^--- ([^\t\r\n]+)((?:[\t\r][^\n]*)?\n)\+\+\+ ([^\t\r\n]+)(?=(?:[\t\r][^\n]*)?\n@@)/gm;

export function withRelativeHeaders(patch: string, toRelative: (path: string) => string): string {
  const side = (prefix: string, path: string) => (toRelative(path) === path ? path : prefix + toRelative(path));
  return patch
    .replace(NAMED_FILE, (_, start: string, path: string) => start + toRelative(path))
    .replace(
      UNIFIED_HEADER,
      (_, from: string, rest: string, to: string) => `--- ${side("a/", from)}${rest}+++ ${side("b/", to)}`,
    );
}
