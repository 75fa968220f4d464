// Finds the addresses of a host, refuses those that are not public, and explains a connection that failed.

import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import type { TcpNetConnectOpts } from "node:net";
import ipaddr from "ipaddr.js";
import { untilAborted } from "../core/async.ts";
import { quote, ToolError } from "../core/errors.ts";

/** Options for `net.connect` that make it dial only the addresses that were checked. */
export type Route = Pick<TcpNetConnectOpts, "lookup" | "autoSelectFamily" | "autoSelectFamilyAttemptTimeout">;

// Node 20 gives up on an address after 250 ms, which is less than a round trip to another continent can take.
const ADDRESS_ATTEMPT_MS = 1_500;
const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR("2000::/3");
const NAT64 = ipaddr.IPv6.parseCIDR("64:ff9b::/96");

/** Resolves the name once. A second lookup could give another answer than the one that was checked: DNS rebinding. */
export async function checkedRoute(url: URL, allowPrivateAddresses: boolean, signal: AbortSignal): Promise<Route> {
  const addresses = await addressesOf(url, signal);
  const range = !allowPrivateAddresses && forbiddenRange(addresses);
  if (range) {
    const reason = `${quote(url.hostname)} leads to an address that is not public: ${range}`;
    const hint = 'If that is intended, the user can set "allowPrivateAddresses" in the policy.';
    throw new ToolError("ADDRESS_NOT_ALLOWED", reason, { hint });
  }
  return {
    lookup: (_name, _options, done) => process.nextTick(done, null, addresses),
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS,
  };
}

/** An IP address resolves to itself. The system's lookup cannot be cancelled, so we only stop waiting for it. */
export function addressesOf(url: URL, signal?: AbortSignal): Promise<LookupAddress[]> {
  return untilAborted(lookup(hostnameOf(url), { all: true }), signal);
}

/** Without the brackets of an IPv6 address. */
export function hostnameOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

/** "public" for an address on the open internet; otherwise the name of its range, such as "loopback". */
export function addressRange(address: string): string {
  if (!ipaddr.isValid(address)) return "invalid";
  const parsed = unwrap(ipaddr.process(address));
  const range = parsed.range();
  if (range !== "unicast") return range;
  return parsed instanceof ipaddr.IPv6 && !parsed.match(GLOBAL_IPV6) ? "reserved" : "public";
}

/** On an IPv6-only network every IPv4 host has a NAT64 address, so judge the one inside it. */
function unwrap(address: ipaddr.IPv4 | ipaddr.IPv6): ipaddr.IPv4 | ipaddr.IPv6 {
  const isWrapped = address instanceof ipaddr.IPv6 && address.match(NAT64);
  return isWrapped ? ipaddr.fromByteArray(address.toByteArray().slice(-4)) : address;
}

/** The range of the first address that is not public. One such address refuses the host, since Node may dial any. */
export function forbiddenRange(addresses: readonly { address: string }[]): string | undefined {
  return addresses.map(({ address }) => addressRange(address)).find((range) => range !== "public");
}

const CAUSES: [code: RegExp, problem: string, hint?: string][] = [
  [/^(ENOTFOUND|EAI_)/, "has a name that could not be resolved"],
  [/^ECONNREFUSED$/, "refused the connection"],
  [/^(ENETUNREACH|EHOSTUNREACH|ETIMEDOUT)$/, "could not be reached", "Proxy variables are not used."],
  [/^(ECONNRESET|EPIPE|ERR_STREAM_PREMATURE_CLOSE)$/, "closed the connection before the response was complete"],
  [/^ERR_TLS_CERT_ALTNAME_INVALID$/, "has a certificate for another name"],
  [/^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/, "has a certificate that is not valid today"],
  [/CERT|^UNABLE_TO_/, "has a certificate that is not trusted", 'The user can add its CA as "caFile" in the policy.'],
  [/^(EPROTO|ERR_SSL_)/, "failed the TLS handshake"],
  [/^HPE_/, "sent a response that is not valid HTTP"],
  [/^(Z_|ERR__ERROR_)/, "sent a compressed body that is damaged"],
];

/** Restates a failed exchange with `host`. Node's own message is dropped, because it can name internal addresses. */
export function networkError(error: unknown, host: string): ToolError {
  if (error instanceof ToolError) return error;
  const { code } = error as NodeJS.ErrnoException;
  if (typeof code !== "string") return new ToolError("TOOL_FAILED", "The request failed", { cause: error });
  const [, problem = "could not be read", hint] = CAUSES.find(([pattern]) => pattern.test(code)) ?? [];
  return new ToolError("IO_ERROR", `${quote(host)} ${problem}: ${code}`, { hint, cause: error });
}
