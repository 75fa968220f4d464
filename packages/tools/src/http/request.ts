// Makes one HTTPS request, to an address that has been checked.

import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import type { IncomingMessage } from "node:http";
import { Agent, get } from "node:https";
import { rootCertificates } from "node:tls";
import { withDeadline } from "../core/async.ts";
import { ToolError } from "../core/errors.ts";
import { escapeLine, quote } from "../core/escape.ts";
import { sha256 } from "../core/hash.ts";
import { forbiddenRange } from "./address-rule.ts";
import { networkError } from "./network-error.ts";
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
// Node 20 gives up on an address after 250 ms, which is less than a round trip to another continent can take.
const ADDRESS_ATTEMPT_MS = 1_500;

/** One GET, under one deadline from the name lookup to the last byte. */
export async function httpsGet(request: HttpRequest): Promise<HttpResult> {
  const { url, timeoutMs } = request;
  const timeoutError = () =>
    new ToolError("TIMEOUT", `${quote(url.host)} did not finish answering within ${timeoutMs} ms`);
  return withDeadline({ timeoutMs, signal: request.signal, timeoutError }, async (signal) => {
    try {
      const addresses = await resolveName(url, signal);
      if (!request.allowPrivateAddresses) requirePublic(url, addresses);
      return await exchange(request, addresses, signal);
    } catch (error) {
      throw networkError(error, url.host);
    }
  });
}

/** An IP address resolves to itself. The system's lookup cannot be cancelled, so we only stop waiting for it. */
function resolveName({ hostname }: URL, signal: AbortSignal): Promise<LookupAddress[]> {
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    lookup(hostname.replace(/^\[|\]$/g, ""), { all: true }).then(resolve, reject);
  });
}

function requirePublic({ hostname }: URL, addresses: LookupAddress[]): void {
  const range = forbiddenRange(addresses);
  if (!range) return;
  throw new ToolError("ADDRESS_NOT_ALLOWED", `${quote(hostname)} leads to an address that is not public: ${range}`, {
    hint: 'If that is intended, the user can set "allowPrivateAddresses" in the policy.',
  });
}

async function exchange(request: HttpRequest, addresses: LookupAddress[], signal: AbortSignal): Promise<HttpResult> {
  const agent = pinnedAgent(addresses, request.certificates);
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

/** An agent for one request, so that neither a pooled connection nor the process's proxy settings apply. */
function pinnedAgent(addresses: LookupAddress[], certificates: readonly string[] | undefined): Agent {
  return new Agent({
    // A second lookup could give another answer than the one that was checked: DNS rebinding.
    lookup: (_name, _options, done) => process.nextTick(done, null, addresses),
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS,
    // Said outright, or NODE_TLS_REJECT_UNAUTHORIZED=0 would turn it off.
    rejectUnauthorized: true,
    ca: certificates && [...rootCertificates, ...certificates],
  });
}

function send(url: URL, agent: Agent, signal: AbortSignal): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    get(url, { agent, signal, headers: HEADERS }, resolve)
      .on("error", reject)
      // All that Node reports when a server switches protocols unasked.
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
