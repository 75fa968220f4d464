import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { checkUrl, readBody } from "#lab";
import { codeOf, refusalOf, site } from "./helpers.ts";

test("other-urls: judges other URLs by their parsed parts", async () => {
  // These names go to checkUrl alone, so they are never looked up.
  const hosts = ["a.test", "b.test:80", "b.test:4430", "[::1]:8443"];
  for (const url of [
    "https://a.test/x:y@z#me:pw@b",
    "https://b.test:80/",
    "https://b.test:4430/",
    "https://[::1]:8443/",
  ]) {
    expect(checkUrl(url, hosts).href).toBe(url);
  }
  for (const url of [
    "https://b.test/",
    "https://a.test:4430/",
    "https://[::1]/",
    "https://c.test#a.test",
    "https://c.test\\@a.test/",
  ]) {
    expect(await codeOf(() => checkUrl(url, hosts)), url).toBe("HOST_NOT_ALLOWED");
  }
  for (const url of [
    "http://b.test:80/",
    "blob:https://a.test/x",
    "https://a.test:hunter2@c.test/",
    "https://a.test:99999/",
  ]) {
    const { code, message } = await refusalOf(() => checkUrl(url, hosts));
    expect(code, url).toBe("URL_NOT_ALLOWED");
    expect(message).not.toContain("hunter2");
  }
});

test("other-bodies: counts other streams to the byte", async () => {
  const parts = ["", "ab", "", "好", "cdefg"].map((part) => Buffer.from(part));
  for (let maxBytes = 0; maxBytes < 10; maxBytes++) {
    expect(await codeOf(() => readBody(Readable.from(parts), maxBytes)), `${maxBytes} bytes`).toBe(
      "RESPONSE_TOO_LARGE",
    );
  }
  for (const maxBytes of [10, 11]) expect(String(await readBody(Readable.from(parts), maxBytes))).toBe("ab好cdefg");
});

test("other-replies: handles other statuses, and a redirect within the same host", async () => {
  const { get, origin, requests, expectHangUp } = await site((request, response) => {
    const status = Number(request.url?.slice(1));
    response.writeHead(status, { location: "/200", "content-type": "Image/PNG" }).end(status === 204 ? "" : " é \n");
  });

  expect(await get(`${origin}/204`, { maxBytes: 0 })).toEqual({ status: 204, contentType: "Image/PNG", body: "" });
  expect(await get(`${origin}/503`)).toEqual({ status: 503, contentType: "Image/PNG", body: " é \n" });
  const { code, hint } = await refusalOf(() => get(`${origin}/305`, { maxBytes: 1 }));
  expect([code, hint]).toEqual(["REDIRECT_REFUSED", expect.stringContaining("/200")]);
  expect(requests.map(({ url }) => url)).toEqual(["/204", "/503", "/305"]);
  await expectHangUp();
});
