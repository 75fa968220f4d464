// Every URL here that could be requested leads to a loopback server that its test started.
import { createHook } from "node:async_hooks";
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import type { OutgoingHttpHeaders, RequestListener } from "node:http";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { queryObjects } from "node:v8";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { sha256 } from "../../src/core/hash.ts";
import { type ApprovalRequest, type ExecutorOptions, httpGet, LIMITS } from "../../src/index.ts";
import { CLI_ARGS, codeOf, executorOn, refusal, startNode, workspace } from "../support/fixtures.ts";
import { startHttpsServer } from "../support/https-server.ts";

const GBK_HELLO = Buffer.from([0xc4, 0xe3, 0xba, 0xc3]);

const reply =
  (body: string | Buffer, headers: OutgoingHttpHeaders = {}, status = 200): RequestListener =>
  (_request, response) =>
    response.writeHead(status, headers).end(body);
const raw =
  (text: string): RequestListener =>
  ({ socket }) =>
    socket.end(text);

async function serve(respond = reply("hello"), names?: string[]) {
  const server = await startHttpsServer(respond, names);
  onTestFinished(server.close);
  const hosts = [server.host, `localhost:${server.port}`];
  const settings = { hosts, caFile: server.caFile, allowPrivateAddresses: true, timeoutMs: 50_000 };
  const get = (options = {}) => httpGet(server.origin, { ...settings, ...options });
  const hungUp = () => expect.poll(() => server.sockets.every(({ closed }) => closed), { timeout: 30_000 }).toBe(true);
  return { ...server, named: `https://localhost:${server.port}`, settings, get, hungUp };
}

async function toolOn(settings: object, options: Partial<ExecutorOptions> = {}) {
  const policy = { version: 1, tools: { http_get: { mode: "allow", ...settings } } } as const;
  const place = await executorOn({}, { policy, ...options });
  return { ...place, get: (url: string, input = {}) => place.call("http_get", { url, ...input }) };
}

/** Counts the name lookups that this process really makes. */
function countLookups() {
  const seen = { lookups: 0 };
  const hook = createHook({ init: (_id, type) => void (seen.lookups += Number(type === "GETADDRINFOREQWRAP")) });
  hook.enable();
  onTestFinished(() => void hook.disable());
  return seen;
}

describe("a request", () => {
  test("gives the status, type and text, and sends nothing of the user's", async () => {
    const server = await serve(reply("你好\r\n", { "content-type": "text/plain; charset=utf-8", "set-cookie": "a=b" }));
    const { get } = await toolOn(server.settings);
    await get(server.origin);
    const { result, text } = await get(`${server.origin}/说明?q=a b#part`);

    const contentType = "text/plain; charset=utf-8";
    const body = "你好\r\n";
    expect(result).toEqual({ status: 200, contentType, body, bytes: 8, sha256: sha256(body), truncated: false });
    expect(text).toBe(`HTTP 200 text/plain\n\n${body}`);
    expect(server.requests[1]).toMatchObject({ method: "GET", url: "/%E8%AF%B4%E6%98%8E?q=a%20b" });
    const sent = Object.keys(server.requests[1]?.headers ?? {});
    expect(sent.sort()).toEqual(["accept", "accept-encoding", "connection", "host", "user-agent"]);
    await server.hungUp();
  });

  test.each([404, 500])("status %i is a result", async (status) => {
    expect(await (await serve(reply("no", {}, status))).get()).toMatchObject({ status, contentType: "", body: "no" });
  });

  test("credentials, http, another port and another name are refused unasked and unsent", async () => {
    const [server, other] = [await serve(), await serve()];
    const asked: unknown[] = [];
    const approve = (request: unknown) => asked.push(request) > 0;
    const { get } = await toolOn({ ...server.settings, hosts: [server.host], mode: "ask" }, { approve });

    expect((await get(`https://u:p@${server.host}`)).error?.message).toContain("只允许无凭据 HTTPS URL");
    expect((await get(`http://${server.host}`)).error?.code).toBe("URL_NOT_ALLOWED");
    expect((await get(other.origin)).error?.message).toContain("目标主机或端口不在白名单");
    const { error } = await get(server.named);
    expect(error).toMatchObject({ code: "HOST_NOT_ALLOWED", hint: expect.stringContaining(server.host) });
    expect([asked, server.sockets, other.sockets]).toEqual([[], [], []]);
  });

  test("with no policy, or no hosts, no host is allowed", async () => {
    const server = await serve();
    const { call, executor } = await executorOn({}, { approve: () => true });
    expect((await call("http_get", { url: server.origin })).error?.code).toBe("HOST_NOT_ALLOWED");
    expect(executor.describe().find(({ name }) => name === "http_get")?.description).toContain("No host is allowed");
    expect(await codeOf(httpGet(server.origin))).toBe("HOST_NOT_ALLOWED");
    expect(await codeOf(httpGet(42 as never))).toBe("INVALID_INPUT");
    expect(server.sockets).toEqual([]);
  });

  test("loopback is refused by default in any spelling, before a connection", async () => {
    const server = await serve();
    for (const name of ["127.0.0.1", "localhost", "0x7f.1", "2130706433", "[::ffff:127.0.0.1]"]) {
      const host = `${name}:${server.port}`;
      const { code, message } = await refusal(httpGet(`https://${host}`, { hosts: [host], timeoutMs: 50_000 }));
      expect([code, message], name).toEqual(["ADDRESS_NOT_ALLOWED", expect.stringContaining("loopback")]);
    }
    expect(server.sockets).toEqual([]);
  });

  test("a name is resolved once, and only after a person has seen the whole URL and said yes", async () => {
    const server = await serve();
    const seen = countLookups();
    const questions: unknown[] = [];
    const approve = ({ preview }: ApprovalRequest) =>
      questions.push([preview, seen.lookups, server.sockets.length]) === 2;
    const { get } = await toolOn({ ...server.settings, mode: "ask" }, { approve });
    const url = `${server.named}/a?q=${"x".repeat(3_000)}\u001b[2K\u202e\n&end=1`;
    const path = `/a?q=${"x".repeat(3_000)}%1B[2K%E2%80%AE&end=1`;

    expect((await get(url)).error?.code).toBe("APPROVAL_DENIED");
    expect((await get(url)).ok).toBe(true);
    expect(questions).toEqual(Array(2).fill([`GET ${server.named}${path}`, 0, 0]));
    expect([seen.lookups, server.requests.map(({ url }) => url)]).toEqual([1, [path]]);
  });

  test.each([301, 302, 303, 307, 308])("a %i is refused, and the hint gives the location", async (status) => {
    const server = await serve(reply("", { location: "/new?page=2" }, status));
    const { code, hint } = await refusal(server.get());
    expect([code, hint]).toEqual(["REDIRECT_REFUSED", `To follow it, request ${server.origin}/new?page=2`]);
    expect(server.requests).toHaveLength(1);
  });

  test("a location is shown without credentials, and a missing one is named", async () => {
    const other = await serve();
    const server = await serve(raw(`HTTP/1.1 302 Found\r\nlocation: https://u:p@${other.host}/文\r\n\r\n`));
    expect((await refusal(server.get())).hint).toBe(`To follow it, request ${other.origin}/%E6%96%87`);
    expect(other.sockets).toEqual([]);
    expect((await refusal((await serve(reply("", {}, 302))).get())).hint).toContain("no valid location");
  });

  test("the command line uses no proxy variable, and no variable turns certificate checks off", async () => {
    const [server, proxy] = [await serve(), await serve()];
    const { base, root, stateDir } = workspace();
    const run = (settings: object) => {
      const policy = join(base, "policy.json");
      writeFileSync(policy, JSON.stringify({ version: 1, tools: { http_get: { mode: "allow", ...settings } } }));
      const proxies = { HTTPS_PROXY: proxy.origin, https_proxy: proxy.origin, NO_PROXY: "", no_proxy: "" };
      const env = { ...proxies, NODE_USE_ENV_PROXY: "1", NODE_TLS_REJECT_UNAUTHORIZED: "0", AGENT_STATE_DIR: stateDir };
      const request = JSON.stringify({ tool: "http_get", input: { url: server.origin } });
      return startNode([...CLI_ARGS, "--root", root, "--policy", policy, request], env).done;
    };
    expect(JSON.parse((await run(server.settings)).stdout)).toMatchObject({ status: 200, body: "hello" });
    expect((await run({ ...server.settings, caFile: undefined })).stderr).toContain("not trusted");
    expect(proxy.sockets).toEqual([]);
  });
});

describe("limits", () => {
  test.each([
    ["identity", Buffer.from],
    ["GZIP", gzipSync],
    ["deflate", deflateSync],
    ["br", brotliCompressSync],
  ])("a body in %s may be exactly the limit after decompression", async (coding, compress) => {
    const server = await serve(reply(compress("你好"), { "content-encoding": coding }));
    expect(await server.get({ maxBytes: 6 })).toMatchObject({ body: "你好", bytes: 6 });
    expect(await codeOf(server.get({ maxBytes: 5 }))).toBe("RESPONSE_TOO_LARGE");
  });

  test.each([
    ["a declared length", { "content-length": 2 ** 32 }, "x"],
    ["a body with no end", {}, Buffer.alloc(LIMITS.maxBytes + 1, "x")],
    ["a small gzip body", { "content-encoding": "gzip" }, gzipSync(Buffer.alloc(8 * LIMITS.maxBytes, "x"))],
  ])("%s past the limit ends the download", async (_name, headers, start) => {
    const server = await serve((_request, response) => response.writeHead(200, headers).write(start));
    expect((await refusal(server.get())).message).toBe("The response is larger than 1048576 bytes (网络响应超过限制)");
    await server.hungUp();
  });

  test.each<[string, RequestListener]>([
    ["no answer", () => {}],
    [
      "a body that trickles",
      (_request, response) => {
        const drip = setInterval(() => response.write("x"), 10);
        response.on("close", () => clearInterval(drip));
      },
    ],
    ["a body that only the connection's end would end", ({ socket }) => socket.write("HTTP/1.0 200 OK\r\n\r\nstart")],
  ])("%s meets the deadline", async (_name, respond) => {
    const server = await serve(respond);
    expect(await codeOf(server.get({ timeoutMs: 400 }))).toBe("TIMEOUT");
    await server.hungUp();
  });

  test("a cancelled request hangs up, or never starts", async () => {
    const controller = new AbortController();
    const server = await serve((_request, response) => response.write("x", () => controller.abort()));
    expect(await codeOf(server.get({ signal: controller.signal }))).toBe("ABORTED");
    expect(await codeOf(server.get({ signal: controller.signal }))).toBe("ABORTED");
    expect(server.sockets).toHaveLength(1);
    await server.hungUp();
  });

  test("a finished request leaves no signal in memory", async () => {
    const server = await serve();
    const { signal } = new AbortController();
    const liveSignalsAfter = async (requests: number) => {
      for (let sent = 0; sent < requests; sent++) await server.get({ signal });
      await server.hungUp();
      return queryObjects(AbortSignal, { format: "count" });
    };
    const before = await liveSignalsAfter(1);
    expect((await liveSignalsAfter(20)) - before).toBeLessThan(5);
  });

  test("a request can lower a limit, but not raise one or change a setting", async () => {
    const [server, silent] = [await serve(), await serve(() => {})];
    const { get } = await toolOn({ ...server.settings, maxBytes: 4 });
    expect((await get(server.origin, { maxBytes: 99 })).error?.message).toContain("larger than 4 bytes");
    expect((await get(server.origin, { maxBytes: 3 })).error?.message).toContain("larger than 3 bytes");
    expect((await get(server.origin, { hosts: [silent.host] })).error?.code).toBe("INVALID_INPUT");
    const slow = await toolOn({ ...silent.settings, timeoutMs: 20 });
    expect((await slow.get(silent.origin, { timeoutMs: 99 })).error?.message).toContain("within 20 ms");
    expect((await slow.get(silent.origin, { timeoutMs: 9 })).error?.message).toContain("within 9 ms");
  });
});

describe("text", () => {
  test.each([
    ["text/html; charset=gbk", GBK_HELLO, undefined],
    ['TEXT/HTML;Charset="GB2312"', GBK_HELLO, undefined],
    ["text/html; charset=utf-8", GBK_HELLO, "gbk"],
    ["text/plain; charset=gbk", Buffer.from("\ufeff你好"), undefined],
    ["text/plain", Buffer.from("\ufeff你好", "utf16le"), undefined],
    ['text/plain; charset=""', Buffer.from("你好"), undefined],
    ["video/mp2t", Buffer.from("你好"), undefined],
    ["nonsense", Buffer.from("你好"), undefined],
  ])("%s is decoded", async (type, bytes, encoding) => {
    expect((await (await serve(reply(bytes, { "content-type": type }))).get({ encoding })).body).toBe("你好");
  });

  test.each([
    [{ "content-type": "text/html" }, GBK_HELLO, "BAD_ENCODING", '"encoding"'],
    [{ "content-type": "text/html; charset=klingon" }, "a", "BAD_ENCODING", "klingon"],
    [{ "content-type": "text/plain" }, "a\0b", "BINARY_FILE", "binary"],
    [{ "content-type": "image/png" }, Buffer.from("\x89PNG", "latin1"), "BINARY_FILE", "image/png"],
    [{ "content-encoding": "gzip, gzip" }, gzipSync(gzipSync("a")), "BAD_ENCODING", "not asked for"],
    [{ "content-encoding": "gzip" }, gzipSync("hello").subarray(0, -9), "IO_ERROR", "damaged"],
    [{ "content-encoding": "gzip" }, gzipSync("hello").subarray(0, 1), "IO_ERROR", "damaged"],
    [{ "content-encoding": "br" }, "not compressed", "IO_ERROR", "damaged"],
  ])("%j is refused with its cause", async (headers, body, code, cause) => {
    const error = await refusal((await serve(reply(body, headers))).get());
    expect([error.code, error.message]).toEqual([code, expect.stringContaining(cause)]);
  });

  test.each([
    [200, "gzip"],
    [200, "br"],
    [204, "gzip"],
  ])("an empty %i is said to be empty, even if called %s", async (status, coding) => {
    const server = await serve(reply("", { "content-encoding": coding }, status));
    const { get } = await toolOn(server.settings);
    expect((await get(server.origin)).text).toBe(`HTTP ${status}\n[The body is empty]`);
  });

  test.each([
    ["many lines", Array.from({ length: 5_000 }, (_, line) => `${line}\r\n`).join("")],
    ["one long line", `a${"😀".repeat(20_000)}`],
  ])("%s can be read to the end by following the notes", async (_name, whole) => {
    const server = await serve(reply(whole, { "content-type": `text/${"x".repeat(2_000)}` }));
    const { get } = await toolOn(server.settings);
    const pages: string[] = [];
    for (let next: string | undefined = "{}"; next; ) {
      const { result, text } = await get(server.origin, JSON.parse(next));
      const { body } = result as { body: string };
      expect([text.includes(body), body.isWellFormed()]).toEqual([true, true]);
      pages.push(body);
      next = /\[Cut\. To go on, get the same URL with (.*)\]$/.exec(text)?.[1];
    }
    expect(pages).toHaveLength(3);
    expect(pages.join("")).toBe(whole);
    expect((await get(server.origin, { offset: whole.length })).text).toContain("no text from here on");
  });

  test("a body that changed between pages is not spliced unnoticed", async () => {
    const server = await serve(reply("😀 new"));
    const { get } = await toolOn(server.settings);
    expect((await get(server.origin, { offset: 1, expectedSha256: sha256("old") })).error?.code).toBe("STALE_CONTENT");
    expect((await get(server.origin, { offset: 1 })).result).toMatchObject({ body: "😀 new" });
  });
});

describe("a broken server", () => {
  test.each([
    ["", "closed the connection"],
    ["HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nhalf", "closed the connection"],
    ["HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n1\r\na\r\nzz\r\n", /closed the connection|not valid HTTP/],
    ["hello\r\n\r\n", "not valid HTTP"],
    ["HTTP/1.1 101 Switching\r\nconnection: upgrade\r\nupgrade: x\r\n\r\n", "no HTTP response"],
  ])("that sends %j gives an error, never part of a body", async (text, cause) => {
    const { code, message } = await refusal((await serve(raw(text))).get());
    expect(code).toBe("IO_ERROR");
    expect(message).toMatch(cause);
  });

  test.each<[string, (socket: Socket) => void, number, string]>([
    ["never shakes hands", (socket) => socket.resume(), 200, "within 200 ms"],
    ["does not speak TLS", (socket) => socket.resume().write("HTTP/1.1 400 Bad\r\n\r\n"), 50_000, "TLS handshake"],
  ])("that %s is named as the cause, and hung up on", async (_name, greet, timeoutMs, cause) => {
    const server = createServer((socket) => greet(socket.on("error", () => {})));
    await once(server.listen(0, "127.0.0.1"), "listening");
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    const error = await refusal(httpGet(`https://${host}`, { hosts: [host], allowPrivateAddresses: true, timeoutMs }));
    // A server closes only when its last connection has.
    await once(server.close(), "close");
    expect(error.message).toContain(cause);
  });

  test("with an untrusted certificate, or one for another name, gets no request", async () => {
    const server = await serve(reply("hello"), ["localhost"]);
    expect((await refusal(server.get({ caFile: undefined }))).hint).toContain("caFile");
    expect((await refusal(server.get())).message).toContain("another name");
    expect(server.requests).toEqual([]);
    expect((await httpGet(server.named, server.settings)).body).toBe("hello");
  });
});

describe("caFile", () => {
  test("may be a bundle with a BOM and CRLF, or UTF-16, and is read once", async () => {
    const [server, other] = [await serve(), await serve()];
    const caFile = join(workspace().base, "bundle.pem");
    for (const encoding of ["utf8", "utf16le"] as const) {
      writeFileSync(caFile, `\ufeff${other.ca}\n# 公司\n${server.ca}`.replaceAll("\n", "\r\n"), encoding);
      const { get } = await toolOn({ ...server.settings, caFile });
      rmSync(caFile);
      expect((await get(server.origin)).ok).toBe(true);
    }
  });

  test("is refused with the policy if it is missing or holds no sound PEM", async () => {
    const { ca } = await serve();
    const files = { "der.cer": new X509Certificate(ca).raw, "empty.pem": "", "cut.pem": ca.replace(/\n.{8}/, "\n") };
    const { root } = workspace(files);
    const problem = async (name: string) => (await refusal(toolOn({ caFile: join(root, name) }))).message;
    expect(await problem("missing.pem")).toContain('"tools.http_get.caFile": the file does not exist');
    for (const name of [...Object.keys(files), "."]) expect(await problem(name)).toContain("PEM certificates");
  });
});

describe("the audit log", () => {
  const keyedDigest = (text = "") => ({
    bytes: text.length,
    sha256: expect.not.stringMatching(sha256(text)),
    keyed: true,
  });

  test("names the page and the approver, and keeps only hashes of the query and the body", async () => {
    const server = await serve(reply("SECRET"));
    const approve = () => ({ approved: true, by: "operator" });
    const { get, log, records } = await toolOn({ ...server.settings, mode: "ask" }, { approve });
    await get(`${server.origin}/@a/b?key=SECRET#SECRET`, { offset: 0 });

    const [requested, completed] = records();
    expect(requested.input).toEqual({ url: `${server.origin}/@a/b`, query: keyedDigest("?key=SECRET"), offset: 0 });
    expect(completed).toMatchObject({ phase: "completed", approver: "operator" });
    expect(log()).not.toContain("SECRET");
  });

  test("holds no query or credentials of any URL, valid or not", async () => {
    const [server, other] = [await serve(), await serve()];
    const { host } = server;
    const urls = [
      `${other.origin}/secret?secret`,
      `https://secret:secret@${host}/`,
      `https://secret:12/secret@${host}/`,
      `https://me:a@secret/b@${host}/`,
      `secret:secret@${host}`,
      `${host}/?secret`,
      `https://${host}/a;session=secret`,
      `https://${host}/a%3Fsecret`,
      "https://[?secret",
      "data:,secret",
      `https://${host}/?${"secret".repeat(2_000)}`,
    ];
    // No one approves, so none of these can be sent.
    for (const settings of [{ ...server.settings, mode: "ask" }, { mode: "deny" }]) {
      const { get, log, records } = await toolOn(settings);
      for (const url of urls) await get(url);
      expect(records().map(({ phase }) => phase)).toEqual(urls.flatMap(() => ["requested", "failed"]));
      expect(records()[0].input).toEqual({ origin: other.origin, url: keyedDigest(urls[0]) });
      expect(log()).not.toMatch(/secret/i);
    }
  });
});
