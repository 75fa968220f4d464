// Says which terms the search indexes and looks up, and which results come first.
// VitePress sends the text of these functions to the browser, so each may use nothing outside itself.

/**
 * MiniSearch passes a `field` when it indexes a page, and none for a query.
 *
 * - Chinese has no spaces, so each character makes a term with the one after it. A query's last character stands
 *   alone, and matches as a prefix.
 * - A name such as `NOT_FOUND` is one term. A page is also found by its parts.
 * - The usual words for one thing share a term.
 *
 * @example tokenize("read_file 路径") // ["read_file", "路径", "径"]
 */
export function tokenize(text: string, field?: string): string[] {
  const synonyms = {
    symlink: /\b(?:sym(?:bolic)?|soft)[ -]?links?\b|(?:软|符号)[链连]接/gi,
    traversal: /\b(?:path|directory) traversal\b|(?:路径|目录)(?:穿越|遍历)/gi,
    race: /\brace conditions?\b|\btoctou\b|竞态条件|竞争条件|竞态/gi,
    subagent: /\bsub[ -]?agents?\b|子 ?(?:agent|代理|智能体)/gi,
    agent: /智能体/g,
    folder: /\bdirector(?:y|ies)\b/gi,
    backoff: /\b(?:exponential )?back[ -]?off\b|(?:指数)?退避/gi,
    allowlist: /\b(?:allow|white)[ -]?lists?\b|白名单/gi,
    目录: /文件夹/g,
    沙箱: /沙盒/g,
    注入: /提示词?注入/g,
  };
  let shared = text;
  for (const [term, words] of Object.entries(synonyms)) shared = shared.replace(words, ` ${term} `);
  const [own = [], terms = []] = [text, shared].map((each) =>
    [...each.matchAll(/(?=(\p{sc=Han}{1,2})).|(?:(?!\p{sc=Han})[\p{L}\p{N}_])+/gu)].map(([word, pair]) => pair ?? word),
  );
  if (field === undefined) return terms;
  const known = new Set(own);
  const parts = own.flatMap((term) => (term.includes("_") ? term.split("_").filter(Boolean) : []));
  return [...own, ...parts, ...terms.filter((term) => !known.has(term))];
}

/** An error code's own section comes first. Then come the top of a page that is named for the term, and the lessons. */
export function boostDocument(id: string, term: string, stored?: { title?: string; titles?: string[] }): number {
  const { title = "", titles = [] } = stored ?? {};
  if (/^[A-Z_]+$/.test(title) && titles.length > 0) return title === term.toUpperCase() ? 2.5 : 0.3;
  const isNamedTop = titles.length === 0 && title.toLowerCase().includes(term);
  return (isNamedTop ? 2 : 1) * (id.includes("/labs/") ? 1.5 : 1);
}
