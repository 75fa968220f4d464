// Pure functions only: no name or address in this file is ever resolved or contacted.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { addressRange, forbiddenRange, networkError } from "../../src/http/address-rule.ts";
import { checkUrl, hostSchema } from "../../src/http/url-rule.ts";

describe("the URL rule", () => {
  const hosts = ["Host.test", "api.test:8443", "old.test:443", "文档.test", "[::1]:8443"].map((h) =>
    hostSchema.parse(h),
  );

  test.each([
    ["https://host.test", undefined],
    ["HTTPS://HOST.test:443/a?b#c", undefined],
    ["https://host.test/@scope/name", undefined],
    ["https://api.test:8443/", undefined],
    ["https://old.test/", undefined],
    ["https://文档.test/", undefined],
    ["https://[0:0::1]:8443/", undefined],
    ["", "URL_NOT_ALLOWED"],
    ["host.test/a", "URL_NOT_ALLOWED"],
    ["https://host.test:99999/", "URL_NOT_ALLOWED"],
    ["http://host.test/", "URL_NOT_ALLOWED"],
    ["file:///a.txt", "URL_NOT_ALLOWED"],
    ["blob:https://host.test/a", "URL_NOT_ALLOWED"],
    ["https://u:p@host.test/", "URL_NOT_ALLOWED"],
    ["https://:p@host.test/", "URL_NOT_ALLOWED"],
    ["https://host.test@other.test/", "URL_NOT_ALLOWED"],
    ["https://host.test:8443/", "HOST_NOT_ALLOWED"],
    ["https://api.test/", "HOST_NOT_ALLOWED"],
    ["https://host.test.other.test/", "HOST_NOT_ALLOWED"],
    ["https://host.other.test/", "HOST_NOT_ALLOWED"],
    ["https://myhost.test/", "HOST_NOT_ALLOWED"],
    ["https://sub.host.test/", "HOST_NOT_ALLOWED"],
    ["https://host.test./", "HOST_NOT_ALLOWED"],
    ["https://h\u043est.test/", "HOST_NOT_ALLOWED"],
    ["https://other.test\\@host.test/", "HOST_NOT_ALLOWED"],
    ["https://other.test#@host.test/", "HOST_NOT_ALLOWED"],
  ])("%j gives %s", (url, code) => {
    let refusal: string | undefined;
    try {
      checkUrl(url, hosts);
    } catch (error) {
      refusal = error.code;
    }
    expect(refusal).toBe(code);
  });

  test.each([
    "",
    "*",
    "*.a.test",
    ".a.test",
    "https://a.test",
    "a.test/",
    "u@a.test",
    "a.test:0",
    "a.test:70000",
    "::1",
  ])("%j is no host", (entry) => {
    expect(hostSchema.safeParse(entry).error?.message).toContain("no scheme, path or wildcard");
  });
});

describe("the address rule", () => {
  test.each(
    Object.entries({
      public: ["11.0.0.0", "172.15.255.255", "172.32.0.0", "100.128.0.0", "2600::1", "::ffff:b00:1", "64:ff9b::b00:1"],
      loopback: ["127.0.0.1", "127.255.255.254", "::1", "::ffff:127.0.0.1", "::ffff:7f00:1", "64:ff9b::7f00:1"],
      private: ["10.0.0.1", "172.16.0.0", "172.31.255.255", "192.168.1.1", "::ffff:10.0.0.1"],
      linkLocal: ["169.254.0.1", "::ffff:a9fe:1", "fe80::1", "fe80::1%eth0"],
      uniqueLocal: ["fc00::1", "fdff::1"],
      unspecified: ["0.0.0.0", "0.1.2.3", "::"],
      carrierGradeNat: ["100.64.0.1"],
      multicast: ["224.0.0.1", "ff02::1"],
      broadcast: ["255.255.255.255"],
      reserved: ["198.18.0.1", "240.0.0.1", "2001:db8::1", "::7f00:1", "4000::1"],
      "6to4": ["2002:7f00:1::"],
      teredo: ["2001::1"],
      rfc6052: ["64:ff9b:1::1"],
      invalid: ["", "host.test"],
    }),
  )("%s", (range, addresses) => {
    for (const address of addresses) expect(addressRange(address), address).toBe(range);
  });

  test("an IPv4 address is judged the same inside an IPv6 one", () => {
    const property = fc.property(fc.ipV4(), fc.constantFrom("::ffff:", "64:ff9b::"), (address, prefix) => {
      expect(addressRange(prefix + address)).toBe(addressRange(address));
    });
    fc.assert(property, { seed: 13, numRuns: 500 });
  });

  test("one private address among public ones refuses the name", () => {
    const open = [{ address: "11.0.0.0" }, { address: "2600::1" }];
    expect(forbiddenRange(open)).toBeUndefined();
    expect(forbiddenRange([...open, { address: "10.0.0.1" }])).toBe("private");
  });
});

test.each([
  ["ENOTFOUND", "could not be resolved"],
  ["EAI_AGAIN", "could not be resolved"],
  ["ENETUNREACH", "could not be reached"],
  ["CERT_HAS_EXPIRED", "not valid today"],
  ["EMFILE", "could not be read: EMFILE"],
])("%s is explained without Node's own message", (code, problem) => {
  const { message } = networkError(Object.assign(new Error("at 10.0.0.1"), { code }), "host.test");
  expect(message).toContain(problem);
  expect(message).not.toContain("10.0.0.1");
});
