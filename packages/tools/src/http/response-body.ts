// Reads, decompresses and decodes a response body within a size limit.

import type { IncomingMessage } from "node:http";
import { type Transform, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { MIMEType } from "node:util";
import { createBrotliDecompress, createUnzip, type Zlib } from "node:zlib";
import { decodeText, encodingSchema } from "../core/decode.ts";
import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";

export const ACCEPT_ENCODING = "gzip, br";

const DECOMPRESSORS = new Map<string, () => Transform & Zlib>([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);
const TEXT_TYPE = /^text\/|[/+](?:json|xml|yaml|javascript)$/;

/** The body after decompression. The chunk that passes `maxBytes` ends the download. */
export async function readBody(response: IncomingMessage, maxBytes: number, signal: AbortSignal): Promise<Buffer> {
  const tooLarge = () => new ToolError("RESPONSE_TOO_LARGE", `The response is larger than ${maxBytes} bytes`);
  const decompressors = decompressorsFor(response);
  // The declared length can only refuse early. It may be absent, and it counts compressed bytes.
  if (decompressors.length === 0 && Number(response.headers["content-length"]) > maxBytes) throw tooLarge();

  const chunks: Buffer[] = [];
  let bytes = 0;
  const collector = new Writable({
    write(chunk: Buffer, _encoding, done) {
      chunks.push(chunk);
      bytes += chunk.length;
      done(bytes > maxBytes ? tooLarge() : null);
    },
  });
  await pipeline([response, ...decompressors, collector], { signal }).catch((error) => {
    // Some servers call an empty body compressed, which zlib takes for a stream that was cut short.
    if (error.code !== "Z_BUF_ERROR" || decompressors[0]?.bytesWritten !== 0) throw error;
  });
  return Buffer.concat(chunks);
}

function decompressorsFor({ headers }: IncomingMessage): (Transform & Zlib)[] {
  const coding = headers["content-encoding"]?.toLowerCase() || "identity";
  if (coding === "identity") return [];
  const create = DECOMPRESSORS.get(coding);
  if (create) return [create()];
  throw new ToolError("BAD_ENCODING", `The response is compressed as ${quote(coding)}, which was not asked for`);
}

/** A byte-order mark decides, then the caller's `encoding`, then the declared charset, then UTF-8. */
export function decodeBody(body: Buffer, contentType: string, encoding: string | undefined): string {
  const type = parseType(contentType);
  const label = encoding ?? type?.params.get("charset") ?? undefined;
  try {
    if (label && !encodingSchema.safeParse(label).success) {
      throw new ToolError("BAD_ENCODING", `The response declares the unsupported charset ${quote(label)}`, {
        hint: 'Set "encoding" to the one it is really in, such as "utf-8".',
      });
    }
    return decodeText(body, "The response", label || undefined).text;
  } catch (error) {
    // The type alone never refuses a body: many servers call a .ts file "video/mp2t".
    if (!type || TEXT_TYPE.test(type.essence)) throw error;
    throw new ToolError("BINARY_FILE", `The response is ${quote(type.essence)}, not text`);
  }
}

function parseType(contentType: string): MIMEType | undefined {
  try {
    return new MIMEType(contentType);
  } catch {
    return undefined;
  }
}
