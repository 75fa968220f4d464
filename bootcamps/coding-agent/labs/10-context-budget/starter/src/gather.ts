import { searchFiles } from "@coding-agent/tools";
import type { Evidence } from "./pack.ts";

/**
 * One piece for each line that holds `terms[0]`, with two lines either side. Its score is the number of terms in it.
 * `truncated` says that the search itself stopped at its cap.
 *
 * 含有 `terms[0]` 的每一行，连同前后各两行，构成一个片段；片段里出现几个检索词，得分就是几。
 * `truncated` 表示搜索本身因达到上限而停止。
 */
export async function gatherEvidence(
  root: string,
  terms: [string, ...string[]],
): Promise<{ evidence: Evidence[]; truncated: boolean }> {
  const { matches, truncated } = await searchFiles(root, terms[0], { literal: true, context: 2 });
  const evidence = matches.map(({ path, line, before = [], text: matched, after = [] }) => {
    const text = [...before, matched, ...after].join("\n");
    return { path, line: line - before.length, text, score: terms.filter((term) => text.includes(term)).length };
  });
  return { evidence, truncated };
}
