// The allow-list of hosts, and the rules for a URL.

import * as z from "zod";
import { quote, ToolError } from "../core/errors.ts";

const HOST_AND_PORT = /^(?:\[[\da-f:.]+\]|[\p{L}\p{M}\p{N}_][\p{L}\p{M}\p{N}_.-]*)(?::[1-9]\d*)?$/iu;

/** A policy's "host" or "host:port", respelled as `URL.host` does: lower case, Punycode, no ":443". */
export const hostSchema: z.ZodType<string, string> = z
  .string()
  .refine((entry) => HOST_AND_PORT.test(entry) && URL.canParse(`https://${entry}`), {
    error: 'expected "host" or "host:port", such as "docs.example.com", with no scheme, path or wildcard',
  })
  .transform((entry) => new URL(`https://${entry}`).host);

/** Why `url` may not be requested, or undefined if it may. No message repeats the URL: it may hold a secret. */
export function urlRefusal(url: URL | null, hosts: readonly string[]): ToolError | undefined {
  if (!url) {
    return new ToolError("URL_NOT_ALLOWED", "This is not a complete URL", { hint: "Send https://host/path." });
  }
  if (url.protocol !== "https:") {
    return new ToolError("URL_NOT_ALLOWED", "The URL does not use HTTPS", { hint: "Start it with https://." });
  }
  if (url.username || url.password) {
    return new ToolError("URL_NOT_ALLOWED", "The URL holds a user name or password", { hint: "Leave them out." });
  }
  if (hosts.includes(url.host)) return undefined;
  const reason = `The host ${quote(url.host)} is not allowed`;
  return new ToolError("HOST_NOT_ALLOWED", reason, { hint: describeHosts(hosts) });
}

/** Parses `text` once. What is shown and what is sent both come from the result, so they cannot differ. */
export function checkUrl(text: string, hosts: readonly string[]): URL {
  const url = URL.parse(text);
  const refusal = urlRefusal(url, hosts);
  if (refusal) throw refusal;
  return url as URL;
}

export function describeHosts(hosts: readonly string[]): string {
  if (hosts.length === 0) return 'No host is allowed. The user can name some under "hosts" in the policy.';
  return `Only these exact hosts, on port 443 unless one is given: ${hosts.join(", ")}.`;
}
