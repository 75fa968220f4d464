// The mask that takes a secret's place, and how a model edits a file that has masks. Edits are matched against the
// masked text, so that a match or a miss cannot tell what a mask hides, and no edit can overwrite a secret.

import { type Replacement, withReplacements } from "../core/cut.ts";
import { ToolError } from "../core/errors.ts";

/** A stretch of text that holds a secret. */
export interface Span {
  start: number;
  end: number;
  /** What the mask says that it hides. */
  what: string;
}

/** Matches any mask. */
export const MASK: RegExp = /\[masked: [\w .-]{1,80}\]/g;

function maskOf({ what }: Span): string {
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

/** Sorts the spans, and joins those that overlap. */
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
  const masks = spans.map((span) => ({ ...span, text: maskOf(span) }));
  return withReplacements(text, masks);
}

const AROUND = "Use edit_file on the text around the mask. Only the user can change or move the secret itself.";

/** Throws if `text` holds a mask. A file that itself spells out masks, such as a manual, may keep as many as it has. */
export function refuseMasks(text: string, fileText: () => string, subject: string): void {
  const masks = text.match(MASK) ?? [];
  if (masks.length === 0 || masks.length <= (fileText().match(MASK)?.length ?? 0)) return;
  throw new ToolError("INVALID_INPUT", `${subject} holds the mask ${masks[0]}, which stands for a secret`, {
    hint: AROUND,
  });
}

/**
 * Throws if a command or a path holds a mask, which would be written to the disk in its secret's place.
 * The new content of a file is checked later, by the change tools, which know what the file holds now.
 */
export function refuseMasksInRequest(effect: string, input: Record<string, unknown>): void {
  const patchedPaths =
    typeof input.patch === "string" && input.patch.match(/^\s*(?:\*\*\* |\+\+\+ |(?:rename|copy) to ).*/gm);
  if (effect === "run") refuseMasks(JSON.stringify(input), () => "", "The request");
  if (effect === "change") refuseMasks(JSON.stringify([input.path, input.to, patchedPaths]), () => "", "The path");
}

/** A file's text with its masks. It turns replacements in that text into replacements in the true text. */
export class MaskedText {
  readonly text: string;
  readonly #trueText: string;
  readonly #secrets: Span[];
  readonly #find: (text: string) => Span[];

  constructor(trueText: string, find: (text: string) => Span[]) {
    this.#secrets = find(trueText);
    this.text = applyMasks(trueText, this.#secrets);
    this.#trueText = trueText;
    this.#find = find;
  }

  /** `replacements` are in order. Throws if one touches a mask, or would leave a secret unrecognised. */
  unmask(replacements: readonly Replacement[], subject: string): readonly Replacement[] {
    refuseMasks(replacements.map(({ text }) => text).join("\n"), () => this.#trueText, `The new text of ${subject}`);
    if (this.#secrets.length === 0) return replacements;

    const moved: Replacement[] = [];
    // Where each secret will stand afterwards.
    const kept: Span[] = [];
    // `longer` is how much longer the true text is than the masked one, up to here. `grown` is what the edits have added.
    let [longer, grown, next] = [0, 0, 0];
    for (const { start, end, text } of [...replacements, { start: Infinity, end: Infinity, text: "" }]) {
      for (let secret = this.#secrets[next]; secret && secret.start - longer < end; secret = this.#secrets[++next]) {
        if (secret.start - longer + maskOf(secret).length > start) {
          throw new ToolError("INVALID_INPUT", `The change to ${subject} would replace a masked secret`, {
            hint: AROUND,
          });
        }
        kept.push({ ...secret, start: secret.start + grown, end: secret.end + grown });
        longer += secret.end - secret.start - maskOf(secret).length;
      }
      if (start === Infinity) break;
      moved.push({ start: start + longer, end: end + longer, text });
      grown += text.length - (end - start);
    }
    this.#checkStillMasked(kept, moved, subject);
    return moved;
  }

  /** Some secrets are recognised by the text beside them, such as "password=". Removing that would reveal them. */
  #checkStillMasked(kept: Span[], moved: Replacement[], subject: string): void {
    const found = this.#find(withReplacements(this.#trueText, moved));
    let at = 0;
    for (const { start, end, what } of kept) {
      while ((found[at]?.end ?? Infinity) < end) at++;
      if ((found[at]?.start ?? Infinity) <= start && found[at]?.what === what) continue;
      throw new ToolError("INVALID_INPUT", `The change to ${subject} would uncover a masked secret`, {
        hint: "Keep the text right beside the mask as it is.",
      });
    }
  }
}
