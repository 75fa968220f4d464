// Turns bytes into text, strictly: bad bytes are an error, and no encoding is guessed.

import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import * as z from "zod";
import { ToolError } from "./errors.ts";

// In ISO-2022-JP a byte's meaning depends on earlier escape sequences, so an edit could corrupt the text after it.
const UNSUPPORTED = [null, "replacement", "iso-2022-jp"];

export const encodingSchema: z.ZodOptional<z.ZodString> = z
  .string()
  .refine((label) => !UNSUPPORTED.includes(normalizeEncoding(label)), {
    error: "expected an encoding such as utf-8, utf-16le, gbk, big5, shift_jis or windows-1252",
  })
  .optional()
  .describe("For text that is not UTF-8 and has no byte-order mark, such as gbk");

/** A byte-order mark decides, then the caller's label, then UTF-8. Nothing is guessed. */
export function chooseEncoding(start: Uint8Array, label: string | undefined): string {
  return getBOMEncoding(start) ?? (label && normalizeEncoding(label)) ?? "utf-8";
}

/**
 * A decoder for one text that arrives in chunks. `subject` names the text in errors.
 * Only a search turns `fatal` off: a bad byte then becomes U+FFFD, and the rest of its line can be found.
 */
export function strictDecoder(
  encoding: string,
  subject: string,
  fatal = true,
): (bytes: Uint8Array, more: boolean) => string {
  const decoder = new TextDecoder(encoding, { fatal });
  return (bytes, more) => {
    let text: string;
    try {
      text = decoder.decode(bytes, { stream: more });
    } catch {
      throw bytes.includes(0) && !encoding.startsWith("utf-16") ? binary(subject) : badEncoding(subject, encoding);
    }
    if (text.includes("\0")) throw binary(subject);
    return text;
  };
}

/** The text of `bytes`, without its byte-order mark. */
export function decodeText(bytes: Uint8Array, subject: string, label?: string): { text: string; encoding: string } {
  const encoding = chooseEncoding(bytes, label);
  return { text: strictDecoder(encoding, subject)(bytes, false), encoding };
}

function binary(subject: string): ToolError {
  return new ToolError("BINARY_FILE", `${subject} is binary, not text`, {
    hint: 'If it is UTF-16 without a byte-order mark, set "encoding" to "utf-16le".',
  });
}

function badEncoding(subject: string, encoding: string): ToolError {
  return new ToolError("BAD_ENCODING", `${subject} is not valid ${encoding}; its "encoding" must be named`, {
    hint: 'Set "encoding" to the one it was saved in, such as "gbk" or "windows-1252".',
  });
}
