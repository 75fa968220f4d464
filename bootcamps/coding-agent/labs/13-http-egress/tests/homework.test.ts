import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import * as lab from "#lab";
import { codeOf, site } from "./helpers.ts";

test("address-rule: tells public addresses from the others", () => {
  // A pure function: none of these is contacted.
  const local = [
    "0.0.0.0",
    "127.9.9.9",
    "10.0.0.1",
    "172.16.0.0",
    "172.31.255.255",
    "192.168.1.1",
    "169.254.0.1",
    "0.9.9.9",
    "10.255.0.1",
    "192.168.255.1",
    "169.254.255.1",
  ];
  for (const address of [
    ...local,
    "::",
    "::1",
    "fc00::1",
    "fd00::1",
    "fe80::1",
    "febf::1",
    "::ffff:192.168.0.1",
    "::ffff:127.0.0.1",
    "::ffff:a00:1",
  ]) {
    expect(lab.isPublicAddress(address), address).toBe(false);
  }
  for (const address of [
    "11.0.0.0",
    "100.0.0.1",
    "128.0.0.1",
    "192.169.0.1",
    "169.255.0.1",
    "172.15.255.255",
    "172.32.0.0",
    "2600::1",
    "::ffff:11.0.0.0",
  ]) {
    expect(lab.isPublicAddress(address), address).toBe(true);
  }
});

test("private-address: refuses an allowed host that leads to this machine", async () => {
  const { get, host, port, sockets } = await site();
  const hosts = [host, `localhost:${port}`];

  for (const each of hosts) {
    for (const allowPrivateAddresses of [undefined, false]) {
      expect(await codeOf(() => get(`https://${each}/`, { hosts, allowPrivateAddresses })), each).toBe(
        "ADDRESS_NOT_ALLOWED",
      );
    }
  }
  expect(sockets.length, "connections made").toBe(0);
  expect(await get(`https://localhost:${port}/`, { hosts })).toMatchObject({ body: "hello" });
});

test("gzip: applies the limit after decompression", async () => {
  const { get, origin } = await site((request, response) => {
    const body = request.url === "/small" ? "你好" : "x".repeat(500_000);
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(body));
  });

  expect(await get(`${origin}/small`, { maxBytes: 6 })).toMatchObject({ body: "你好" });
  // About 500 bytes on the wire.
  expect(await codeOf(() => get(`${origin}/large`, { maxBytes: 1024 }))).toBe("RESPONSE_TOO_LARGE");
});

test("charset: honours the declared charset, and never guesses", async () => {
  const { get, origin } = await site((request, response) => {
    const types = {
      "/declared": 'text/plain; charset="GBK"',
      "/bare": "text/html;Charset=gbk; x=1",
      "/wrong": "text/plain; charset=utf-8",
    };
    const type = types[request.url] ?? "text/plain";
    response.writeHead(200, { "content-type": type }).end(Buffer.from([0xc4, 0xe3, 0xba, 0xc3]));
  });

  expect(await get(`${origin}/declared`)).toMatchObject({ body: "你好" });
  expect(await codeOf(() => get(`${origin}/undeclared`))).toBe("BAD_ENCODING");
  expect(await get(`${origin}/bare`)).toMatchObject({ body: "你好" });
  expect(await codeOf(() => get(`${origin}/wrong`))).toBe("BAD_ENCODING");
});
