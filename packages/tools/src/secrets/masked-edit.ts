// Lets a model edit a file as it saw it, with masks. So no match or miss can tell what a mask hides, and no edit loses it.

import { ToolError } from "../core/errors.ts";
import { applyMasks, MASK, maskOf, type Span } from "./span.ts";

/** Puts `text` in place of the characters from `start` up to `end`. */
interface Replacement {
  start: number;
  end: number;
  text: string;
}

const AROUND = "Use edit_file on the text around the mask. Only the user can change or move the secret itself.";

/** Throws if `text` has more masks than the file has as plain text, such as a page that describes them. */
export function refuseMasks(text: string, fileText: () => string, subject: string): void {
  const masks = text.match(MASK) ?? [];
  if (masks.length === 0 || masks.length <= (fileText().match(MASK)?.length ?? 0)) return;
  throw new ToolError("INVALID_INPUT", `${subject} holds the mask ${masks[0]}, which stands for a secret`, {
    hint: AROUND,
  });
}

/** A file's text with its masks, and the way from replacements in that text to replacements in the true one. */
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

  /** Without its "://user:", a password is just a word, and the next read would show it. */
  #checkStillMasked(kept: Span[], moved: Replacement[], subject: string): void {
    const pieces = moved.map(({ start, text }, at) => this.#trueText.slice(moved[at - 1]?.end ?? 0, start) + text);
    const found = this.#find(pieces.join("") + this.#trueText.slice(moved.at(-1)?.end ?? 0));
    let at = 0;
    for (const { start, end } of kept) {
      while ((found[at]?.end ?? Infinity) < end) at++;
      if ((found[at]?.start ?? Infinity) <= start) continue;
      throw new ToolError("INVALID_INPUT", `The change to ${subject} would uncover a masked secret`, {
        hint: "Keep the text right beside the mask as it is.",
      });
    }
  }
}
