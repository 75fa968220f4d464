import { mkdirSync, rmSync } from "node:fs";
import { ToolError } from "@coding-agent/tools";
import { expect, test, vi } from "vitest";
import { execute, redact } from "#lab";
import { serveHttps } from "../../../test-support/https-server.ts";
import { codeOf, digestOf, makeAgent, WRITE } from "./helpers.ts";

test("two-records: runs an allowed tool unasked, and records how each request began and ended", async () => {
  const approve = vi.fn(() => false);
  const { call, records } = makeAgent({ read_file: "allow" }, approve);

  const outcome = await call("read_file", { path: "notes.txt" });
  expect(outcome).toMatchObject({ ok: true, result: { content: "SECRET notes" } });
  expect(codeOf(await call("read_file", { path: "missing.txt" }))).toBe("NOT_FOUND");
  expect(approve).not.toHaveBeenCalled();

  const [first, , second] = records().map(({ id }) => id);
  const stamp = { v: 1, time: expect.any(String), tool: "read_file" };
  expect(first, "each request has an id of its own").not.toBe(second);
  expect(records()).toEqual([
    { ...stamp, id: first, phase: "requested", input: { path: "notes.txt" } },
    { ...stamp, id: first, phase: "completed", result: digestOf(JSON.stringify(outcome.result)) },
    { ...stamp, id: second, phase: "requested", input: { path: "missing.txt" } },
    { ...stamp, id: second, phase: "failed", error: { code: "NOT_FOUND" } },
  ]);
  expect(outcome.warning, "nothing to warn of").toBeUndefined();

  // Any tool will do. Its first record is on the disk before it is even prepared.
  const other = makeAgent({ any: "allow" });
  const recordsSeen = [];
  const endings = {
    text: () => "密",
    nothing: () => undefined,
    zero: () => 0,
    crash: () => JSON.parse("SECRET"),
    null: () => Promise.reject(null),
  };
  other.setup.tools.set("any", {
    async prepare({ path }) {
      recordsSeen.push(other.records().some((record) => record.input?.path === path));
      return { preview: "", run: async () => endings[path]() };
    },
  });
  const outcomes = await Promise.all(Object.keys(endings).map((path) => other.call("any", { path })));

  const crashed = { ok: false, error: { code: "TOOL_FAILED", message: expect.not.stringContaining("SECRET") } };
  expect(outcomes).toEqual([...["密", undefined, 0].map((result) => ({ ok: true, result })), crashed, crashed]);
  expect(recordsSeen, "recorded before anything happens").toEqual([true, true, true, true, true]);
  // Side by side, records are paired by their id.
  const endingOf = (path: string) => {
    const { id } = other.records().find((record) => record.input?.path === path);
    return other.records().flatMap((record) => (record.id === id ? (record.result ?? record.error ?? []) : []));
  };
  expect(Object.keys(endings).map(endingOf)).toEqual([
    [digestOf("密")],
    [digestOf("")],
    [digestOf("0")],
    [{ code: "TOOL_FAILED" }],
    [{ code: "TOOL_FAILED" }],
  ]);
});

test("default-deny: denies whatever the policy does not plainly permit", async () => {
  const approve = vi.fn(() => true);
  const nearly = ["denied", "Allow", "allow ", "allowed", "ASK", "as", "", true].map((mode) => ({ write_file: mode }));
  for (const policy of [{ write_file: "deny" }, { read_file: "allow" }, ...nearly]) {
    const { call, wasWritten, records } = makeAgent(policy, approve);
    expect(codeOf(await call("write_file", WRITE)), `policy ${JSON.stringify(policy)}`).toBe("TOOL_DENIED");
    expect(wasWritten(), "the file was written").toBe(false);
    expect(records()[1]).toMatchObject({ phase: "failed", tool: "write_file", error: { code: "TOOL_DENIED" } });
    expect(codeOf(await call("write_file", {})), "the policy speaks before the schema").toBe("TOOL_DENIED");
  }
  expect(approve).not.toHaveBeenCalled();
});

test("confirmation: runs after a plain yes, and after nothing else", async () => {
  const { call, setup, wasWritten } = makeAgent({ write_file: "ask", any: "ask" });
  const refusers = {
    "no approver": undefined,
    false: () => false,
    "a promise of false": async () => false,
    'the answer "no"': async () => "no",
    ...Object.fromEntries(
      [1, "1", "y", "yes", "true", [1], {}, null, undefined].map((answer) => [
        `the value ${JSON.stringify(answer)}`,
        () => answer,
      ]),
    ),
    "an approver that throws a ToolError": () => Promise.reject(new ToolError("TIMEOUT", "Nobody came")),
    "an approver that throws": () => JSON.parse("{"),
    "an approver that rejects": () => Promise.reject(new Error("The terminal was closed")),
  };
  for (const [name, approve] of Object.entries(refusers)) {
    setup.approve = approve;
    expect(codeOf(await call("write_file", WRITE)), name).toBe("APPROVAL_DENIED");
    expect(wasWritten(), `written after ${name}`).toBe(false);
  }

  setup.approve = vi.fn(async () => true);
  expect(codeOf(await call("write_file", WRITE))).toBe("OK");
  expect(setup.approve).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("+a new line"));
  expect(wasWritten()).toBe(true);

  // What is run is what was shown, all of it was shown, and a yes counts once.
  const shown = [];
  let prepared = 0;
  const long = "a long line\n".repeat(2000);
  setup.tools.set("any", {
    async prepare() {
      const number = ++prepared;
      return { preview: `${long}number ${number}`, run: async () => `number ${number}` };
    },
  });
  setup.approve = (preview) => shown.push(preview) === 1;
  const { result } = await call("any", {});
  expect(shown[0]?.includes(`${long}${result}`), "the whole preview of what ran").toBe(true);
  expect(codeOf(await call("any", {})), "the same request again").toBe("APPROVAL_DENIED");
});

test("ask-last: troubles no one with a request that cannot run", async () => {
  const approve = vi.fn(() => true);
  const { call } = makeAgent({ write_file: "ask" }, approve);

  expect(codeOf(await call("write_file", { path: "new.txt" }))).toBe("INVALID_INPUT");
  expect(codeOf(await call("write_file", { ...WRITE, path: "../new.txt" }))).toBe("PARENT_SEGMENT");
  expect(codeOf(await call("write_file", { ...WRITE, path: ".env" }))).toBe("PROTECTED_PATH");
  expect(approve).not.toHaveBeenCalled();

  // And after a yes, a failure is the tool's own.
  const reader = makeAgent({ read_file: "ask" }, approve);
  expect(codeOf(await reader.call("read_file", { path: "missing.txt" }))).toBe("NOT_FOUND");
});

test("redaction: shows the person everything, and the log no secret", async () => {
  const { origin, host, caFile, requests } = await serveHttps((_request, response) => response.end("SECRET page"));
  const approve = vi.fn(() => true);
  const http = { hosts: [host], caFile, allowPrivateAddresses: true, timeoutMs: 15_000 };
  const { call, log, records } = makeAgent({ http_get: "ask", write_file: "allow" }, approve, http);

  const url = `${origin}/search?token=SECRET`;
  expect(await call("http_get", { url })).toMatchObject({ result: { body: "SECRET page" } });
  expect(approve).toHaveBeenCalledWith(`GET ${url}`);
  expect(requests[0]?.url).toBe("/search?token=SECRET");
  expect(records()[0].input.url, "the logged URL").toBe(`${origin}/search`);
  await call("write_file", { path: "new.txt", content: "SECRET text" });
  await call("read_file", { token: "SECRET" });
  expect(log()).not.toContain("SECRET");
  expect(records()[4].input, "a denied request").toEqual({ token: digestOf("SECRET") });

  expect(redact({ url: `https://me:SECRET@${host}/a#SECRET` })).toEqual({ url: `${origin}/a` });
  for (const url of ["no url?SECRET", "data:,SECRET", "http://docs.test/SECRET", "https://"])
    expect(redact({ url })).toEqual({ url: digestOf(url) });
  expect(redact({ path: ["SECRET"], note: "密" })).toEqual({ path: digestOf('["SECRET"]'), note: digestOf("密") });
  expect(redact({ url: "https://docs.test/a/b", path: "" })).toEqual({ url: "https://docs.test/a/b", path: "" });

  // Only those two keys, only as text, and only at the top. The input itself stays as it is.
  const others = {
    link: "https://docs.test/SECRET",
    filePath: "SECRET",
    PATH: "SECRET",
    pin: 123456,
    yes: true,
    none: null,
    nested: { path: "SECRET" },
    url: ["https://docs.test/SECRET"],
  };
  const digests = Object.entries(others).map(([key, value]) => [
    key,
    digestOf(typeof value === "string" ? value : JSON.stringify(value)),
  ]);
  expect(redact(Object.freeze(others))).toEqual(Object.fromEntries(digests));
});

test("bad-request: refuses nonsense, and records it like any request", async () => {
  const cases = [
    ['{"tool":"read_file","input":', "INVALID_INPUT"],
    ["null", "INVALID_INPUT"],
    ["", "INVALID_INPUT"],
    ['{"tool":"read_file","input":"SECRET"}', "INVALID_INPUT"],
    ['{"tool":"send_mail","input":{"path":"SECRET"}}', "UNKNOWN_TOOL"],
    ['{"tool":"constructor","input":{}}', "UNKNOWN_TOOL"],
  ];
  for (const [text, code] of cases) {
    const { setup, records, log } = makeAgent({ read_file: "allow", send_mail: "allow" });
    expect(codeOf(await execute(text, setup)), text).toBe(code);
    expect(records(), `records of ${text}`).toMatchObject([
      { phase: "requested", tool: null, input: digestOf(text) },
      { phase: "failed", tool: null, error: { code }, id: records()[0]?.id },
    ]);
    expect(log()).not.toMatch(/SECRET|send_mail/);
  }

  const { call } = makeAgent({ send_mail: "deny" });
  for (const tool of ["send_mail", "unmentioned"]) {
    expect(codeOf(await call(tool, {})), "the tool is looked up before the policy is asked").toBe("UNKNOWN_TOOL");
  }
});

test("log-failure: runs nothing unrecorded, and never denies what it has run", async () => {
  // A folder in the log's place makes every append fail, on any platform and for any user.
  const approve = vi.fn(() => true);
  const early = makeAgent({ write_file: "ask" }, approve);
  mkdirSync(early.setup.logFile);
  const refused = await early.call("write_file", WRITE);
  expect(early.wasWritten(), "written with no record").toBe(false);
  expect(codeOf(refused)).toBe("AUDIT_FAILED");
  expect(approve).not.toHaveBeenCalled();
  expect(codeOf(await early.call("read_file", {})), "even for a request that would be denied").toBe("AUDIT_FAILED");

  // This log breaks while the person is deciding, after the first record.
  for (const answer of [true, false]) {
    const late = makeAgent({ write_file: "ask" }, () => {
      rmSync(late.setup.logFile);
      mkdirSync(late.setup.logFile);
      return answer;
    });
    const outcome = await late.call("write_file", WRITE);
    expect(codeOf(outcome)).toBe(answer ? "OK" : "APPROVAL_DENIED");
    expect(outcome.warning, `the warning after ${codeOf(outcome)}`).toEqual(expect.stringMatching(/\S/));
    expect([late.wasWritten(), outcome.result !== undefined]).toEqual([answer, answer]);
  }
});
