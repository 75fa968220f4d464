// Makes untrusted text safe to show in a terminal or an error message.

const QUOTED_CHARACTERS = 200;

// Controls, bidi and zero-width marks, line and paragraph separators, and lone surrogates.
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}]/gu;
const SHORT_FORMS: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

function escapeCharacter(character: string): string {
  const unit = (half: string) => `\\u${half.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return SHORT_FORMS[character] ?? character.split("").map(unit).join("");
}

/** Makes untrusted text safe as one line of a terminal: whatever could move the cursor or hide text becomes a \u escape. */
export function escapeLine(text: string): string {
  return text.replace(INVISIBLE, escapeCharacter);
}

/** Like `escapeLine`, but keeps line feeds and tabs. */
export function escapeBlock(text: string): string {
  return text.replace(INVISIBLE, (found) => (found === "\n" || found === "\t" ? found : escapeCharacter(found)));
}

/** Untrusted text for a message: quoted, escaped, and shortened in the middle if long. */
export function quote(text: string): string {
  const half = QUOTED_CHARACTERS / 2;
  const short = text.length > QUOTED_CHARACTERS ? `${text.slice(0, half)}…${text.slice(-half)}` : text;
  return escapeLine(JSON.stringify(short));
}
