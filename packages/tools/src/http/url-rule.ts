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

/**
 * Parses `text` once. What is shown and what is sent both come from the result, so they cannot differ.
 * No error repeats the URL: it may hold a secret.
 */
export function checkUrl(text: string, hosts: readonly string[]): URL {
  const refusal = (reason: string, hint: string) => new ToolError("URL_NOT_ALLOWED", reason, { hint });
  const url = URL.parse(text);
  if (!url) throw refusal("This is not a complete URL", "Send https://host/path.");
  if (url.protocol !== "https:") throw refusal("The URL does not use HTTPS", "Start it with https://.");
  if (url.username || url.password) throw refusal("The URL holds a user name or password", "Leave them out.");
  if (hosts.includes(url.host)) return url;
  throw new ToolError("HOST_NOT_ALLOWED", `The host ${quote(url.host)} is not allowed`, { hint: describeHosts(hosts) });
}

export function describeHosts(hosts: readonly string[]): string {
  if (hosts.length === 0) return 'No host is allowed. The user can name some under "hosts" in the policy.';
  return `Only these exact hosts, on port 443 unless one is given: ${hosts.join(", ")}.`;
}
