// Changes a file's text while keeping its encoding and every untouched byte.

import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import { decodeText } from "../../core/decode.ts";
import { ToolError } from "../../core/errors.ts";

export const BOM = "\uFEFF";

/** Puts `text` in place of the characters from `start` up to `end`. */
export interface Replacement {
  start: number;
  end: number;
  text: string;
}

const MULTI_BYTE = ["gbk", "gb18030", "big5", "euc-jp", "shift_jis", "euc-kr"];

/** A file's bytes and its text, for changing the one through the other. */
export class TextFile {
  /** Without the byte-order mark. */
  readonly text: string;
  readonly encoding: string;
  readonly hasBom: boolean;
  readonly #bytes: Buffer;
  readonly #subject: string;

  constructor(bytes: Buffer, subject: string, label?: string) {
    const { text, encoding } = decodeText(bytes, subject, label);
    this.text = text;
    this.encoding = encoding;
    this.hasBom = getBOMEncoding(bytes) !== null;
    this.#bytes = bytes;
    this.#subject = subject;
  }

  /** The bytes with `replacements` made, which are in order and do not overlap. Every other byte stays. */
  replace(replacements: readonly Replacement[], keepBom: boolean = this.hasBom): Buffer {
    let text = "";
    let at = 0;
    for (const replacement of replacements) {
      text += this.text.slice(at, replacement.start) + replacement.text;
      at = replacement.end;
    }
    text += this.text.slice(at);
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
        // No byte gives more than one character, bar the one that completes a pair: these steps cannot overshoot.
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

/** A whole file's new bytes. A file that had a byte-order mark keeps it, and UTF-16 always gets one. */
export function encodeFile(content: string, old: Buffer | undefined, subject: string, label?: string): Buffer {
  const marked = old && getBOMEncoding(old);
  const encoding = (label && normalizeEncoding(label)) || marked || "utf-8";
  const needsBom = (encoding === marked || encoding.startsWith("utf-16")) && !content.startsWith(BOM);
  return encodeText((needsBom ? BOM : "") + content, encoding, subject);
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
