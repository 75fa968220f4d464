// Cuts text into the terms that the search indexes and looks up.

/**
 * Chinese has no spaces, so each character makes a term with the one after it. A query's last character stands alone,
 * and matches as a prefix. VitePress sends this function's text to the browser, so it may use nothing outside itself.
 * @example tokenize("read_file 路径穿越") // ["read", "file", "路径", "径穿", "穿越", "越"]
 */
export function tokenize(text: string): string[] {
  return [...text.matchAll(/(?=(\p{sc=Han}{1,2})).|(?:(?!\p{sc=Han})[\p{L}\p{N}])+/gu)].map(
    ([word, pair]) => pair ?? word,
  );
}
