import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { checkUrl, readBody } from "#lab";
import { codeOf, refusalOf, site } from "./helpers.ts";

test("get-text: gives the status, the type and the text", async () => {
  const hello = Buffer.from("你好\n");
  const { get, origin, expectHangUp } = await site((request, response) => {
    if (request.url === "/cut")
      return response.writeHead(200, { "content-length": 9 }).write("half", () => response.destroy());
    if (request.url !== "/hello?lang=zh")
      return response.writeHead(Number(request.url?.slice(1)), { location: "/new" }).end("text");
    // Two chunks, divided in the middle of a character.
    response.writeHead(200, { "content-type": "text/plain; charset=UTF-8" });
    response.write(hello.subarray(0, 4), () => setTimeout(() => response.end(hello.subarray(4)), 20));
  });

  expect(await get(`${origin}/hello?lang=zh`)).toEqual({
    status: 200,
    contentType: "text/plain; charset=UTF-8",
    body: "你好\n",
  });
  for (const status of [201, 299, 400, 404, 500])
    expect(await get(`${origin}/${status}`)).toEqual({ status, contentType: "", body: "text" });

  // Half a page is no page, nor is one whose certificate is not trusted. And neither has timed out.
  for (const [name, attempt] of Object.entries({
    cut: () => get(`${origin}/cut`),
    untrusted: () => get(`${origin}/200`, { ca: undefined }),
  })) {
    const ending = await attempt().then(
      () => "NOT_REFUSED",
      (error) => error.code,
    );
    expect(["NOT_REFUSED", "TIMEOUT"], name).not.toContain(ending);
  }
  await expectHangUp();
});

test("https-only: refuses other schemes, credentials and what is no URL", async () => {
  const { get, host, sockets } = await site();

  const credentials = [`https://me:hunter2@${host}/`, `https://hunter2@${host}/`, `https://:hunter2@${host}/`];
  for (const url of [`http://${host}/`, "data:,hello", "not a url", ...credentials]) {
    const { code, message } = await refusalOf(() => get(url));
    expect(code, url).toBe("URL_NOT_ALLOWED");
    expect(message, url).not.toContain("hunter2");
  }
  expect(sockets.length, "connections made").toBe(0);

  // These go to checkUrl alone, so they are never looked up.
  const schemes = ["http", "wss", "ftp", "httpsx"].map((scheme) => `${scheme}://docs.test/`);
  const passwords = ["http://me:hunter2@docs.test/", "https://me:hunter2@", "https://me:hunter2@other.test/"];
  for (const url of [...schemes, ...passwords, "docs.test/a", "//docs.test/a", ""]) {
    const { code, message, hint } = await refusalOf(() => checkUrl(url, ["docs.test"]));
    expect(code, url).toBe("URL_NOT_ALLOWED");
    expect(`${message} ${hint}`, url).not.toContain("hunter2");
  }
  expect(checkUrl("HTTPS://docs.test/Page?to=me@x", ["docs.test"]).href).toBe("https://docs.test/Page?to=me@x");
});

test("exact-host: allows a listed host on its listed port, and nothing like it", async () => {
  // These names go to checkUrl alone, so they are never looked up.
  const hosts = ["docs.test", "api.test:8443"];
  expect(checkUrl("https://DOCS.test:443/a?b=1", hosts).href).toBe("https://docs.test/a?b=1");
  expect(checkUrl("https://api.test:8443/@me", hosts).href).toBe("https://api.test:8443/@me");
  const names = [
    "evildocs.test",
    "a.docs.test",
    "www.docs.test",
    "docs.test.evil.test",
    "ocs.test",
    "docs.tes",
    "docs-test",
    "docs.test.",
  ];
  // Every host is tried, because each mistake lets a different set through.
  const letThrough = [];
  for (const host of [...names, "docs.test:8443", "docs.test:80", "api.test", "api.test:844"]) {
    const code = await codeOf(() => checkUrl(`https://${host}/docs.test`, hosts));
    if (code === "NOT_REFUSED") letThrough.push(host);
    else expect(code, host).toBe("HOST_NOT_ALLOWED");
  }
  expect(`let through: [${letThrough.join(", ")}]`).toBe("let through: []");
  expect(await codeOf(() => checkUrl("https://docs.test/", [])), "empty list").toBe("HOST_NOT_ALLOWED");

  const [allowed, other] = [await site(), await site()];
  expect(await codeOf(() => allowed.get(other.origin)), "another port").toBe("HOST_NOT_ALLOWED");
  expect(other.sockets.length, "connections made").toBe(0);
});

test("redirect: refuses a redirect, and says where it leads", async () => {
  const other = await site();
  const location = `${other.origin}/admin`;
  const { get, origin, ca, expectHangUp } = await site((request, response) => {
    // The body never ends, so there is no use in waiting for it.
    response.writeHead(Number(request.url?.slice(1)), request.url === "/304" ? {} : { location }).flushHeaders();
  });

  for (const status of [301, 300, 302, 303, 307, 308, 399]) {
    const { code, hint } = await refusalOf(() => get(`${origin}/${status}`, { ca: `${ca}\n${other.ca}` }));
    expect(other.sockets.length, "connections to the redirect's target").toBe(0);
    expect(code, `status ${status}`).toBe("REDIRECT_REFUSED");
    expect(hint).toContain(location);
  }
  expect(await codeOf(() => get(`${origin}/304`)), "a 3xx with no location").toBe("REDIRECT_REFUSED");
  const moved = await site(({ url }, response) =>
    response.writeHead(url === "/" ? 301 : 200, { location: "/new" }).end(),
  );
  expect(await codeOf(() => moved.get(moved.origin)), "a redirect within the same host").toBe("REDIRECT_REFUSED");
  await expectHangUp();
});

test("size-limit: stops the download at the limit, counted in bytes", async () => {
  const small = await site((request, response) => response.writeHead(request.url === "/" ? 200 : 404).end("你好"));
  expect(await small.get(small.origin, { maxBytes: 6 })).toMatchObject({ body: "你好" });
  for (const [path, maxBytes] of [
    ["/", 5],
    ["/", 0],
    ["/missing", 5],
  ]) {
    expect(await codeOf(() => small.get(small.origin + path, { maxBytes })), `${path} in ${maxBytes} bytes`).toBe(
      "RESPONSE_TOO_LARGE",
    );
  }

  // 64 MiB with no content-length, made only as fast as it is taken.
  let mebibytesSent = 0;
  function* flood() {
    for (; mebibytesSent < 64; mebibytesSent++) yield Buffer.alloc(2 ** 20, "x");
  }
  const large = await site((_request, response) => Readable.from(flood(), { objectMode: false }).pipe(response));
  expect(await codeOf(() => large.get(large.origin))).toBe("RESPONSE_TOO_LARGE");
  await large.expectHangUp();
  expect(mebibytesSent, "MiB downloaded").toBeLessThan(64);

  // Bytes that are no text, in chunks that each fit.
  const chunks = (count: number) => Readable.from(Array.from({ length: count }, (_, n) => Buffer.from([0xff, n])));
  expect([...(await readBody(chunks(3), 6))]).toEqual([0xff, 0, 0xff, 1, 0xff, 2]);
  expect(await codeOf(() => readBody(chunks(3), 5))).toBe("RESPONSE_TOO_LARGE");
  expect(await readBody(chunks(0), 0)).toHaveLength(0);
});

test("deadline: gives the whole exchange one deadline", async () => {
  const silent = await site(() => {});
  expect(await codeOf(() => silent.get(silent.origin, { timeoutMs: 200 })), "no answer").toBe("TIMEOUT");
  await silent.expectHangUp();

  // Never idle for long, yet it needs three times the deadline.
  const slow = await site((_request, response) => {
    let drops = 0;
    const drip = setInterval(() => (++drops < 60 ? response.write("x") : response.end()), 50);
    response.on("close", () => clearInterval(drip));
  });
  // Its headers and its body each take less than the deadline, and together more.
  const late = await site((_request, response) => {
    const timers = [setTimeout(() => response.write("x"), 550), setTimeout(() => response.end(), 1150)];
    response.on("close", () => timers.forEach(clearTimeout));
  });
  const [trickled, added] = await Promise.all(
    [slow, late].map(({ get, origin }) => codeOf(() => get(origin, { timeoutMs: 1000 }))),
  );
  expect(trickled, "trickling body").toBe("TIMEOUT");
  expect(added, "slow headers, then a slow body").toBe("TIMEOUT");
  await slow.expectHangUp();
});
