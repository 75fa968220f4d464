// Makes one HTTPS request to an address that has been checked.

import type { IncomingMessage } from "node:http";
import { Agent, get } from "node:https";
import { rootCertificates } from "node:tls";
import { withDeadline } from "../core/async.ts";
import { ToolError } from "../core/errors.ts";
import { escapeLine, quote } from "../core/escape.ts";
import { sha256 } from "../core/hash.ts";
import { checkedRoute, networkError, type Route } from "./address-rule.ts";
import { ACCEPT_ENCODING, decodeBody, readBody } from "./response-body.ts";
import type { HttpResult } from "./results.ts";

export interface HttpRequest {
  /** Already checked against the allowed hosts. */
  url: URL;
  allowPrivateAddresses: boolean;
  /** In PEM, trusted beside Node's own. */
  certificates?: readonly string[];
  maxBytes: number;
  timeoutMs: number;
  encoding?: string;
  signal?: AbortSignal;
}

const HEADERS = { accept: "*/*", "accept-encoding": ACCEPT_ENCODING, "user-agent": "coding-agent-tools" };

/** One GET, under one deadline from the name lookup to the last byte. */
export async function httpsGet(request: HttpRequest): Promise<HttpResult> {
  const { url, timeoutMs } = request;
  const timeoutError = () =>
    new ToolError("TIMEOUT", `${quote(url.host)} did not finish answering within ${timeoutMs} ms`);
  return withDeadline({ timeoutMs, signal: request.signal, timeoutError }, async (signal) => {
    try {
      return await exchange(request, await checkedRoute(url, request.allowPrivateAddresses, signal), signal);
    } catch (error) {
      throw networkError(error, url.host);
    }
  });
}

async function exchange(request: HttpRequest, route: Route, signal: AbortSignal): Promise<HttpResult> {
  // An agent for this request alone, so that neither a pooled connection nor the process's proxy settings apply.
  // Without `rejectUnauthorized`, NODE_TLS_REJECT_UNAUTHORIZED=0 would turn the certificate check off.
  const ca = request.certificates && [...rootCertificates, ...request.certificates];
  const agent = new Agent({ ...route, rejectUnauthorized: true, ca });
  try {
    const response = await send(request.url, agent, signal);
    const { statusCode: status = 0, headers } = response;
    if (status >= 300 && status < 400) throw redirectRefusal(request.url, status, headers.location);
    const contentType = headers["content-type"] ?? "";
    const bytes = await readBody(response, request.maxBytes, signal);
    const body = decodeBody(bytes, contentType, request.encoding);
    return { status, contentType, body, bytes: bytes.length, sha256: sha256(bytes) };
  } finally {
    agent.destroy();
  }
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
