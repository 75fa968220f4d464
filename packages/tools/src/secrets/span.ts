// A stretch of text that holds a secret, and the mask that takes its place.

export interface Span {
  start: number;
  end: number;
  /** What the mask says that it hides. */
  what: string;
}

/** Matches any mask. */
export const MASK: RegExp = /\[masked: [\w .-]{1,80}\]/g;

export function maskOf({ what }: Span): string {
  return `[masked: ${what}]`;
}

/** Every place where `secret` stands. */
export function findEach(text: string, secret: string, what: string): Span[] {
  const spans: Span[] = [];
  for (let start = text.indexOf(secret); start !== -1; start = text.indexOf(secret, start + secret.length)) {
    spans.push({ start, end: start + secret.length, what });
  }
  return spans;
}

/** In order, with overlapping spans joined. */
export function tidySpans(spans: Span[]): Span[] {
  const tidy: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = tidy.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else tidy.push({ ...span });
  }
  return tidy;
}

/** No span holds a line feed, so every line keeps its number. */
export function applyMasks(text: string, spans: readonly Span[]): string {
  const pieces = spans.map((span, index) => text.slice(spans[index - 1]?.end ?? 0, span.start) + maskOf(span));
  return pieces.join("") + text.slice(spans.at(-1)?.end ?? 0);
}
