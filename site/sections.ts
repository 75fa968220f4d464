// Gives a translation's sections the ids of the English page, by their order, so that a link works in either language.
import { anchorsOf } from "../packages/course-kit/src/gate/links.ts";
import type { Page } from "./pages.ts";

const CODE_BLOCK = /^ *(`{3,}|~{3,})[\s\S]*?^ *\1/gm;

function outlineOf(text: string): { explicit: string[]; headings: { line: string; id: string }[] } {
  const lines = text.replace(CODE_BLOCK, "").match(/^#+ +.+/gm) ?? [];
  // The explicit anchors come first.
  const anchors = anchorsOf(text);
  const explicit = anchors.slice(0, anchors.length - lines.length);
  return { explicit, headings: lines.map((line, index) => ({ line, id: anchors[explicit.length + index] ?? "" })) };
}

/** @example sharedIds("# Start", "# 开始") // [["开始", "start"]] */
export function sharedIds(english: string, translation: string): [own: string, shared: string][] {
  const { headings } = outlineOf(english);
  return outlineOf(translation).headings.map(({ id }, index) => [id, headings[index]?.id ?? id]);
}

/** A line for each translation whose headings do not have the English page's levels and order, or that lacks an anchor. */
export function unmatchedSections(pages: Page[], texts: Map<string, string>): string[] {
  return pages.flatMap(({ en, zh }) => {
    const [ours, theirs] = [outlineOf(texts.get(en) ?? ""), outlineOf(texts.get(zh) ?? "")];
    const problems = [
      ...ours.explicit.filter((id) => !theirs.explicit.includes(id)).map((id) => `${zh}: lacks the anchor "${id}"`),
      ...theirs.explicit.filter((id) => !ours.explicit.includes(id)).map((id) => `${en}: lacks the anchor "${id}"`),
    ];
    const [count, otherCount] = [ours.headings.length, theirs.headings.length];
    for (let index = 0; index < Math.max(count, otherCount); index++) {
      const [our, their] = [ours, theirs].map(({ headings }) => headings[index]?.line ?? "nothing");
      if (our?.split(" ")[0] === their?.split(" ")[0]) continue;
      problems.push(
        `${zh}: its ${otherCount} headings do not match the ${count} of ${en}. ` +
          `The levels first differ at heading ${index + 1}: ${their} against ${our}`,
      );
      break;
    }
    return problems;
  });
}
