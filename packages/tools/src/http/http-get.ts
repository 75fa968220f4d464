// The function `httpGet` and the tool `http_get`.

import { X509Certificate } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import * as z from "zod";
import { characterBoundary, cutText, RESULT_ROOM, withNote } from "../core/cut.ts";
import { decodeText, encodingSchema } from "../core/decode.ts";
import { failingAs, systemCode, ToolError, toToolError, unlessFailing } from "../core/errors.ts";
import { digest } from "../core/hash.ts";
import { LIMITS } from "../core/limits.ts";
import { signalSchema, validate } from "../core/validate.ts";
import type { ToolDefinition } from "../tool.ts";
import { defineBuiltIn, loggable, lowered, positiveInteger } from "../tool-parts.ts";
import { checkUrl, describeHosts, hostSchema } from "./url-rule.ts";

const httpResult = z.object({
  status: z.int(),
  /** As the server sent it, or "". */
  contentType: z.string(),
  body: z.string(),
  /** The size and hash of the whole body, after decompression. */
  bytes: z.int(),
  sha256: z.string(),
});
export type HttpResult = z.output<typeof httpResult>;

/** The tool gives the body a page at a time. */
const httpPage = httpResult.extend({ truncated: z.boolean(), nextOffset: z.int().optional() });

const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g;

/** A file's path, giving its certificates. It is read with the policy, so no later edit changes whom we trust. */
const caFileSchema: z.ZodType<string[], string> = z
  .string()
  .min(1)
  .transform((file, context) => {
    let problem = `expected a file of PEM certificates ("-----BEGIN CERTIFICATE-----"), at most ${LIMITS.maxBytes} bytes`;
    try {
      const certificates = readCertificates(file);
      if (certificates.length > 0) return certificates;
    } catch (error) {
      if (systemCode(error)) problem = toToolError(error, "the file").reason;
    }
    context.addIssue(problem);
    return z.NEVER;
  });

function readCertificates(file: string): string[] {
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > LIMITS.maxBytes) return [];
  const blocks = decodeText(readFileSync(file), "The CA file").text.match(PEM_CERTIFICATE) ?? [];
  // TLS would skip a damaged certificate in silence.
  return blocks.map((block) => new X509Certificate(block).toString());
}

export interface HttpOptions {
  /** Each an exact "host" (port 443) or "host:port". Without any, nothing is allowed. */
  hosts?: readonly string[];
  /** Also connect to loopback, private, link-local and other addresses that are not public. */
  allowPrivateAddresses?: boolean;
  /** A PEM file of further certificate authorities. */
  caFile?: string;
  /** After decompression. */
  maxBytes?: number;
  /** For the whole exchange. */
  timeoutMs?: number;
  /** Takes the place of the charset that the server declares. */
  encoding?: string;
  signal?: AbortSignal;
}

const URL_CHARACTERS = 8_192;

const urlField = z.string().max(URL_CHARACTERS);
const settings = z.object({
  hosts: z.array(hostSchema).default([]).describe('Each an exact "host" (port 443) or "host:port"'),
  allowPrivateAddresses: z.boolean().default(false).describe("Also connect to addresses that are not public"),
  caFile: caFileSchema.optional().describe("A PEM file of further certificate authorities"),
  maxBytes: z.int().positive().max(LIMITS.maxBytesCeiling).default(LIMITS.maxBytes),
  timeoutMs: z.int32().positive().default(LIMITS.httpTimeoutMs),
});
const httpOptions = z.strictObject({ ...settings.shape, encoding: encodingSchema, signal: signalSchema });

/** The checked options of one request. `url` is on an allowed host, and `caFile` now holds that file's certificates. */
export type HttpRequest = Omit<z.output<typeof httpOptions>, "hosts"> & { url: URL };

async function send(request: HttpRequest): Promise<HttpResult> {
  // Loaded on first use: most sessions never need TLS.
  const { httpsGet } = await failingAs("Loading the HTTPS client", () => import("./request.ts"));
  return httpsGet(request);
}

/**
 * Gets the whole text at an HTTPS URL on one of `hosts`. A status of 400 or more is a result, not an error.
 *
 * @example
 * const { status, body } = await httpGet("https://example.com/", { hosts: ["example.com"] });
 */
export async function httpGet(url: string, options: HttpOptions = {}): Promise<HttpResult> {
  const { hosts, ...given } = validate(httpOptions, options, "options");
  return send({ ...given, url: checkUrl(validate(urlField, url, "url"), hosts) });
}

export const httpGetTool: ToolDefinition = defineBuiltIn({
  name: "http_get",
  effect: "network",
  defaultPolicy: "ask",
  description: ({ settings: { hosts, maxBytes, timeoutMs } }) =>
    `Get the text at an HTTPS URL: at most ${maxBytes} bytes, within ${timeoutMs} ms. Follows no redirect. ` +
    `Gives ${RESULT_ROOM.bytes} bytes at a time, and says how to go on. ${describeHosts(hosts)}`,
  settings,
  input: z.object({
    url: urlField,
    offset: z.int().min(0).optional().describe("Go on from here in a body that was cut"),
    expectedSha256: z.hash("sha256").optional().describe("Refuse a body that no longer has this hash"),
    encoding: encodingSchema.describe("When the server declares no charset or a wrong one, such as gbk"),
    maxBytes: positiveInteger,
    timeoutMs: positiveInteger,
  }),
  output: httpPage,
  redact: (input, grant) => ({ ...loggableUrl(input.url, grant?.settings.hosts ?? []), ...loggable(input) }),
  toText({ status, contentType, body, bytes, sha256, nextOffset }) {
    const mediaType = /^[\w.+/-]{0,100}/.exec(contentType)?.[0];
    const head = `HTTP ${status} ${mediaType}`.trimEnd();
    if (body === "") return withNote(head, bytes === 0 ? "The body is empty" : "There is no text from here on");
    const text = `${head}\n\n${body}`;
    if (nextOffset === undefined) return text;
    const next = JSON.stringify({ offset: nextOffset, expectedSha256: sha256 });
    return withNote(text, `Cut. To go on, get the same URL with ${next}`);
  },
  prepare(input, context) {
    const { settings, signal } = context;
    // Even a DNS lookup sends data out, so nothing touches the network until the request is approved.
    const request: HttpRequest = {
      ...settings,
      url: checkUrl(input.url, settings.hosts),
      maxBytes: lowered(settings.maxBytes, input.maxBytes),
      timeoutMs: lowered(settings.timeoutMs, input.timeoutMs),
      encoding: input.encoding,
      signal,
    };
    async function run() {
      const whole = await send(request);
      // Mask the whole body first, since a page may start in the middle of a secret.
      return pageOf({ ...whole, body: (await context.masker?.maskFile(whole.body)) ?? whole.body }, input);
    }
    return { preview: `GET ${request.url.href}`, run };
  },
});

/** The part of a body that fits one result. Each page is a new request, so the hash tells whether pages belong together. */
function pageOf(whole: HttpResult, { offset = 0, expectedSha256 }: { offset?: number; expectedSha256?: string }) {
  if (expectedSha256 && expectedSha256.toLowerCase() !== whole.sha256) {
    throw new ToolError("STALE_CONTENT", `The body has changed since it was last read (HTTP ${whole.status})`, {
      hint: 'Start again without "offset", or leave out "expectedSha256" to accept a gap or an overlap.',
    });
  }
  const start = characterBoundary(whole.body, offset);
  const body = cutText(whole.body.slice(start), RESULT_ROOM);
  const truncated = start + body.length < whole.body.length;
  return { ...whole, body, truncated, ...(truncated && { nextOffset: start + body.length }) };
}

/** What the log may hold: an allowed URL without its query, or only the origin of a refused one. */
function loggableUrl(text: string, hosts: readonly string[]): Record<string, unknown> {
  const url = URL.parse(text);
  if (!url) return {};
  const isAllowed = unlessFailing(() => checkUrl(text, hosts));
  // In "https://me:12/34@host" the parser takes a part of the password for the host and port.
  if (!isAllowed) return /^https?:$/.test(url.protocol) && !text.includes("@") ? { origin: url.origin } : {};
  // ";name=value" and an escaped "?" carry parameters too.
  const [path = ""] = url.pathname.split(/;|%3f/i);
  const query = url.pathname.slice(path.length) + url.search;
  return { url: url.origin + path, ...(query && { query: digest(query) }) };
}
