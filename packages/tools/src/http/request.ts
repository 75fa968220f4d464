// Makes one HTTPS request to an address that has been checked, and reads its body within a size limit.

import type { IncomingMessage } from "node:http";
import { Agent, get } from "node:https";
import { type Transform, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { rootCertificates } from "node:tls";
import { MIMEType } from "node:util";
import { createBrotliDecompress, createUnzip, type Zlib } from "node:zlib";
import { defer, withDeadline } from "../core/async.ts";
import { decodeText, encodingSchema } from "../core/decode.ts";
import { escapeLine, quote, ToolError, unlessFailing } from "../core/errors.ts";
import { sha256 } from "../core/hash.ts";
import { checkedRoute, networkError } from "./address-rule.ts";
import type { HttpRequest, HttpResult } from "./http-get.ts";

const HEADERS = { accept: "*/*", "accept-encoding": "gzip, br", "user-agent": "coding-agent-tools" };
const TEXT_TYPE = /^text\/|[/+](?:json|xml|yaml|javascript)$/;

/** One GET, under one deadline from the name lookup to the last byte. */
export async function httpsGet(request: HttpRequest): Promise<HttpResult> {
  const { url, timeoutMs } = request;
  const timeoutError = () =>
    new ToolError("TIMEOUT", `${quote(url.host)} did not finish answering within ${timeoutMs} ms`);
  return withDeadline(request, timeoutError, (signal) => exchange(request, signal)).catch((error) => {
    throw networkError(error, url.host);
  });
}

async function exchange(request: HttpRequest, signal: AbortSignal): Promise<HttpResult> {
  const route = await checkedRoute(request.url, request.allowPrivateAddresses, signal);
  // An agent for this request alone, so that neither a pooled connection nor the process's proxy settings apply.
  // Without `rejectUnauthorized`, NODE_TLS_REJECT_UNAUTHORIZED=0 would turn the certificate check off.
  const ca = request.caFile && [...rootCertificates, ...request.caFile];
  const agent = new Agent({ ...route, rejectUnauthorized: true, ca });
  using _connection = defer(() => agent.destroy());
  const response = await send(request.url, agent, signal);
  const { statusCode: status = 0, headers } = response;
  if (status >= 300 && status < 400) throw redirectRefusal(request.url, status, headers.location);
  const contentType = headers["content-type"] ?? "";
  const bytes = await readBody(response, request.maxBytes, signal);
  const body = decodeBody(bytes, contentType, request.encoding);
  return { status, contentType, body, bytes: bytes.length, sha256: sha256(bytes) };
}

function send(url: URL, agent: Agent, signal: AbortSignal): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    get(url, { agent, signal, headers: HEADERS }, resolve)
      .on("error", reject)
      // When a server switches protocols unasked, Node reports only that the request closed.
      .on("close", () => reject(new ToolError("IO_ERROR", `${quote(url.host)} gave no HTTP response`)));
  });
}

function redirectRefusal(from: URL, status: number, location: string | undefined): ToolError {
  // Node reads a header's bytes as Latin-1, but a server that sends a raw path means UTF-8.
  const target = location ? URL.parse(Buffer.from(location, "latin1").toString(), from.href) : null;
  if (target) Object.assign(target, { username: "", password: "" });
  return new ToolError("REDIRECT_REFUSED", `${quote(from.host)} answered ${status}, and redirects are not followed`, {
    hint: target ? `To follow it, request ${escapeLine(target.href)}` : "It named no valid location.",
  });
}

/** The body after decompression. The chunk that passes `maxBytes` ends the download. */
async function readBody(response: IncomingMessage, maxBytes: number, signal: AbortSignal): Promise<Buffer> {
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
  if (["gzip", "x-gzip", "deflate"].includes(coding)) return [createUnzip()];
  if (coding === "br") return [createBrotliDecompress()];
  throw new ToolError("BAD_ENCODING", `The response is compressed as ${quote(coding)}, which was not asked for`);
}

/** A byte-order mark decides, then the caller's `encoding`, then the declared charset, then UTF-8. */
function decodeBody(body: Buffer, contentType: string, encoding: string | undefined): string {
  const type = unlessFailing(() => new MIMEType(contentType));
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
