import type { IncomingMessage } from "node:http";
import { pipeline } from "node:stream";
import { MIMEType } from "node:util";
import { createGunzip } from "node:zlib";
import { ToolError } from "@coding-agent/tools";
import { checkUrl, type HttpPolicy, type Page, readBody } from "../../solution/src/index.ts";
import { send } from "../../solution/src/send.ts";
import { pinAddresses } from "./address.ts";

export { isPublicAddress } from "./address.ts";
export { checkUrl, readBody };

export async function httpGet(text: string, policy: HttpPolicy): Promise<Page> {
  const url = checkUrl(text, policy.hosts);
  const signal = AbortSignal.timeout(policy.timeoutMs);
  try {
    const lookup = await pinAddresses(url, policy.allowPrivateAddresses === true, signal);
    return await readPage(await send(url, { ca: policy.ca, signal, lookup }), policy.maxBytes);
  } catch (error) {
    throw signal.aborted ? new ToolError("TIMEOUT", `No complete answer in ${policy.timeoutMs} ms`) : error;
  }
}

async function readPage(response: IncomingMessage, maxBytes: number): Promise<Page> {
  const { statusCode: status = 0, headers } = response;
  if (status >= 300 && status < 400) {
    response.destroy();
    throw new ToolError("REDIRECT_REFUSED", `The server answered ${status}`, { hint: `See ${headers.location}` });
  }
  // Unlike `pipe`, `pipeline` destroys both streams when either fails, so `readBody` sees the error.
  const stream = headers["content-encoding"] === "gzip" ? pipeline(response, createGunzip(), () => {}) : response;
  const contentType = headers["content-type"] ?? "";
  return { status, contentType, body: decode(await readBody(stream, maxBytes), contentType) };
}

function decode(bytes: Buffer, contentType: string): string {
  try {
    const charset = new MIMEType(contentType || "text/plain").params.get("charset") ?? "utf-8";
    return new TextDecoder(charset, { fatal: true }).decode(bytes);
  } catch {
    throw new ToolError("BAD_ENCODING", "The body is not text in its declared charset, or in UTF-8 if it has none");
  }
}
