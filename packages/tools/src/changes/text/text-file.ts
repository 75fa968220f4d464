// Changes a file's text while keeping its encoding and every untouched byte.

import { isAscii, isUtf8 } from "node:buffer";
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import { type Replacement, withReplacements } from "../../core/cut.ts";
import { chooseEncoding, decodeText } from "../../core/decode.ts";
import { ToolError } from "../../core/errors.ts";
import { replaceEvery } from "./find.ts";

export const BOM = "\uFEFF";

const MULTI_BYTE = ["gbk", "gb18030", "big5", "euc-jp", "shift_jis", "euc-kr"];

/** Holds a file's bytes and its decoded text, so that a change to the text can be made in the bytes. */
export class TextFile {
  /** Without the byte-order mark. */
  readonly text: string;
  readonly encoding: string;
  readonly hasBom: boolean;
  readonly #bytes: Buffer;
  readonly #subject: string;

  constructor(bytes: Buffer, subject: string, label?: string) {
    if (isMislabelled(bytes, label)) {
      throw new ToolError("BAD_ENCODING", `${subject} is UTF-8, not ${label}: a change would mix the two`, {
        hint: 'Leave "encoding" out. In a patch, split the files by their encoding. If it really is not UTF-8, write it whole.',
      });
    }
    this.text = decodeText(bytes, subject, label).text;
    this.encoding = chooseEncoding(bytes, label);
    this.hasBom = getBOMEncoding(bytes) !== null;
    this.#bytes = bytes;
    this.#subject = subject;
  }

  /** The bytes with `replacements` made, which are in order and do not overlap. Every other byte stays. */
  replace(replacements: readonly Replacement[], keepBom: boolean = this.hasBom): Buffer {
    const text = withReplacements(this.text, replacements);
    if (this.encoding.startsWith("utf-")) return encodeText((keepBom ? BOM : "") + text, this.encoding, this.#subject);
    return checked(() => this.#splice(replacements), text, this.encoding, this.#subject);
  }

  /** A legacy encoding can spell one character in two ways, so untouched text is copied, never encoded again. */
  #splice(replacements: readonly Replacement[]): Buffer {
    const encode = encoderFor(this.encoding);
    const decoder = new TextDecoder(this.encoding);
    let byte = 0;
    let character = 0;
    const advanceTo = (target: number) => {
      while (character < target) {
        // A byte gives at most one character, unless it completes a surrogate pair. So these steps never pass the offset.
        const step = Math.max(1, target - character - 2);
        character += decoder.decode(this.#bytes.subarray(byte, byte + step), { stream: true }).length;
        byte += step;
      }
      return byte;
    };
    const pieces = replacements.flatMap(({ start, end, text }) => {
      const kept = this.#bytes.subarray(byte, advanceTo(start));
      advanceTo(end);
      return [kept, encode(text)];
    });
    return Buffer.concat([...pieces, this.#bytes.subarray(byte)]);
  }
}

export type EditableText = Pick<TextFile, "text" | "hasBom" | "replace">;

/** Text in another encoding is almost never valid UTF-8 by chance. */
function isMislabelled(bytes: Buffer, label: string | undefined): boolean {
  return chooseEncoding(bytes, label) !== "utf-8" && !isAscii(bytes) && isUtf8(bytes) && !bytes.includes(0);
}

/** Whether the `encoding` option changed the bytes of a new or plain ASCII file, where nothing shows that it is right. */
export function restsOnLabel(before: Buffer | undefined, after: Buffer, label: string | undefined): boolean {
  const isPlain = (bytes: Buffer) => isAscii(bytes) && !bytes.includes(0);
  return chooseEncoding(after, label) !== "utf-8" && (!before || isPlain(before)) && !isPlain(after);
}

/** A whole file's new bytes. It keeps the old file's encoding, byte-order mark and line ends, unless told otherwise. */
export function encodeFile(
  content: string,
  old: Buffer | undefined,
  subject: string,
  { encoding: label, exact }: { encoding?: string; exact?: boolean },
): Buffer {
  const marked = old && getBOMEncoding(old);
  const encoding = (label && normalizeEncoding(label)) || (!exact && marked) || "utf-8";
  if (exact) return encodeText(content, encoding, subject);
  const oldLineEnd = old ? onlyLineEnd(oldText(old, subject, label)) : "\n";
  const lineEnd = content.includes("\r") ? "\n" : oldLineEnd;
  // A new UTF-16 file needs a byte-order mark, or no program could recognise it.
  const isNewUtf16 = encoding.startsWith("utf-16") && (Boolean(marked) || !old?.includes(0));
  const bom = (encoding === marked || isNewUtf16) && !content.startsWith(BOM) ? BOM : "";
  return encodeText(bom + (lineEnd === "\n" ? content : replaceEvery(content, "\n", lineEnd)), encoding, subject);
}

/** Throws for text in an encoding that was not named: writing UTF-8 over it would convert it unasked. */
function oldText(old: Buffer, subject: string, label: string | undefined): string {
  try {
    return decodeText(old, subject, label).text;
  } catch (error) {
    if ((error as ToolError).code === "BINARY_FILE") return "";
    if (!label) throw error;
    // The file is being converted. Its line ends can still be read, as they are the same bytes in all these encodings.
    return old.toString("latin1");
  }
}

/** LF for a text that has none, or several kinds. */
function onlyLineEnd(text: string): string {
  if (!text.includes("\r") || /(?<!\r)\n/.test(text)) return "\n";
  return text.includes("\n") ? "\r\n" : "\r";
}

function encodeText(text: string, encoding: string, subject: string): Buffer {
  return checked(() => Buffer.from(encoderFor(encoding)(text)), text, encoding, subject);
}

function encoderFor(encoding: string): (text: string) => Uint8Array {
  if (encoding === "utf-8") return (text) => Buffer.from(text);
  if (encoding === "utf-16le") return (text) => Buffer.from(text, "utf16le");
  if (encoding === "utf-16be") return (text) => Buffer.from(text, "utf16le").swap16();
  return MULTI_BYTE.includes(encoding) ? createMultibyteEncoder(encoding) : createSinglebyteEncoder(encoding);
}

/** Reads the new bytes back. Some encoders substitute in silence: Shift_JIS writes "¥" as a backslash. */
function checked(encode: () => Buffer, text: string, encoding: string, subject: string): Buffer {
  if (text.includes("\0")) throw new ToolError("BINARY_FILE", `The new text of ${subject} holds a NUL character`);
  try {
    const bytes = encode();
    if (new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes) === text) return bytes;
  } catch {
    // Reported below, like a substitution.
  }
  throw new ToolError("BAD_ENCODING", `The new text of ${subject} has a character that ${encoding} cannot hold`);
}
