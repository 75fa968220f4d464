// Reads text that does not state its encoding. macOS means UTF-8, and Windows means the system's code page.
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { chardet } from "jschardet";

/** A roster, a learning system's export or written answers. A byte order mark decides, if there is one. */
export function decodeDocument(bytes: Buffer): string {
  return legacyHookDecode(bytes, encodingOf(bytes, "windows-1252"));
}

/** The names in one folder or zip are judged together, because a short GBK name such as 郑伟 is also valid UTF-8. */
export function encodingOfNames(names: Buffer[], western: "cp437" | "windows-1252"): string {
  return encodingOf(Buffer.concat(names.flatMap((name) => [name, Buffer.from("\n")])), western);
}

function encodingOf(bytes: Buffer, western: string): string {
  const options = { includeEncodings: ["utf-8", "gb18030", western], noMatchEncoding: "utf-8" };
  return chardet.detect(bytes, { ...options, maxBytes: bytes.length + 1 }).encoding ?? "utf-8";
}
