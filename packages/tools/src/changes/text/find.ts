// Finds literal text, in time that grows only with the length of the text.

/** Up to this length the built-in search is linear. Past it, repetitive text makes it quadratic. */
const SHORT = 200;
const FALSE_STARTS = 4;

/** Each place where `wanted` starts, from `from` on. Places may overlap. */
export function* placesOf(text: string, wanted: string, from = 0): Generator<number> {
  const head = wanted.slice(0, SHORT);
  let tries = 0;
  for (let at = text.indexOf(head, from); at !== -1; at = text.indexOf(head, at + 1)) {
    if (head !== wanted && ++tries > FALSE_STARTS) return yield* knuthMorrisPratt(text, wanted, at);
    if (text.startsWith(wanted, at)) yield at;
  }
}

function* knuthMorrisPratt(text: string, wanted: string, from: number): Generator<number> {
  // For each prefix of `wanted`, the length of the longest shorter prefix that also ends it.
  const fallback = new Int32Array(wanted.length);
  const extend = (length: number, code: number) => {
    while (length > 0 && wanted.charCodeAt(length) !== code) length = fallback[length - 1] as number;
    return wanted.charCodeAt(length) === code ? length + 1 : 0;
  };
  for (let at = 1; at < wanted.length; at++) fallback[at] = extend(fallback[at - 1] as number, wanted.charCodeAt(at));
  for (let at = from, length = 0; at < text.length; at++) {
    length = extend(length, text.charCodeAt(at));
    if (length === wanted.length) yield at + 1 - length;
  }
}

export const PLACES_SHOWN = 10;

/** The first few places, which are enough for an error message. */
export function findPlaces(text: string, wanted: string, from = 0): number[] {
  const places: number[] = [];
  for (const place of placesOf(text, wanted, from)) if (places.push(place) === PLACES_SHOWN) break;
  return places;
}

/** How many code units two texts share at their start and, beyond those, at their end. */
export function commonEnds(a: string, b: string): { head: number; tail: number } {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a.charCodeAt(head) === b.charCodeAt(head)) head++;
  let tail = 0;
  while (tail < shorter - head && a.charCodeAt(a.length - 1 - tail) === b.charCodeAt(b.length - 1 - tail)) tail++;
  return { head, tail };
}

const PIECE = 64 * 1024;

/** `old` must not be able to overlap itself. */
export function replaceEvery(text: string, old: string, next: string): string {
  if (!text.includes(old)) return text;
  const pieces: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.indexOf(old, start + PIECE);
    if (end === -1) end = text.length;
    pieces.push(text.slice(start, end).split(old).join(next));
  }
  return pieces.join("");
}
