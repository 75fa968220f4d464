import { mkdirSync } from "node:fs";
import { ToolError } from "@coding-agent/tools";
import { expect, test } from "vitest";
import { execute, redact } from "#lab";
import { codeOf, digestOf, makeAgent } from "./helpers.ts";

test("other-inputs: redacts other URLs and values", () => {
  const urls = {
    "HTTPS://u@Docs.test:443?SECRET": "https://docs.test/",
    "https://:SECRET@[::1]:8443/a%3Fb/@c#SECRET?x": "https://[::1]:8443/a%3Fb/@c",
    "blob:https://docs.test/SECRET": undefined,
    "//docs.test/SECRET": undefined,
    "": undefined,
  };
  for (const [url, kept] of Object.entries(urls)) expect(redact({ url }), url).toEqual({ url: kept ?? digestOf(url) });

  const path = "https://docs.test/a?b ../说明";
  expect(redact({ path, paths: path, zero: 0, empty: "", no: false })).toEqual({
    path,
    paths: digestOf(path),
    zero: digestOf("0"),
    empty: digestOf(""),
    no: digestOf("false"),
  });
  expect(redact({ path: 7, url: null })).toEqual({ path: digestOf("7"), url: digestOf("null") });
  expect(redact({})).toEqual({});
});

test("other-endings: takes each request only as far as it may go, and records it", async () => {
  const cases = [
    { mode: "allow", steps: "prepare run", code: "OK" },
    { mode: "ask", answer: true, steps: "prepare ask run", code: "OK" },
    { mode: "ask", answer: { approved: true }, steps: "prepare ask", code: "APPROVAL_DENIED" },
    { mode: "ask", answer: true, failsAt: "prepare", steps: "prepare", code: "TOO_LATE" },
    { mode: "ask", answer: true, failsAt: "run", steps: "prepare ask run", code: "TOO_LATE" },
    { mode: ["allow"], steps: "", code: "TOOL_DENIED" },
  ];
  for (const { mode, answer, failsAt, steps, code } of cases) {
    const taken = [];
    const step = (name: string, result: unknown) => {
      taken.push(name);
      if (name === failsAt) throw new ToolError("TOO_LATE", "SECRET reason");
      return result;
    };
    const { setup, call, records, log } = makeAgent({ job: mode }, () => step("ask", answer));
    setup.tools.set("job", {
      prepare: async () => step("prepare", { preview: "", run: async () => step("run", null) }),
    });

    expect([codeOf(await call("job", { note: "SECRET" })), taken.join(" ")]).toEqual([code, steps]);
    const ending =
      code === "OK" ? { phase: "completed", result: digestOf("null") } : { phase: "failed", error: { code } };
    expect(records()).toMatchObject([
      { phase: "requested", tool: "job", input: { note: digestOf("SECRET") } },
      { ...ending, tool: "job", id: records()[0].id },
    ]);
    expect(log()).not.toContain("SECRET");
  }
});

test("other-nonsense: records other nonsense by its exact text, or runs nothing", async () => {
  const texts = {
    ' { "tool": "Read_File", "input": {} }\n': "UNKNOWN_TOOL",
    '{"tool":"read_file"}': "INVALID_INPUT",
    读一下: "INVALID_INPUT",
  };
  for (const [text, code] of Object.entries(texts)) {
    const { setup, records } = makeAgent({ read_file: "allow" });
    expect(codeOf(await execute(text, setup)), text).toBe(code);
    expect(records()).toMatchObject([
      { tool: null, input: digestOf(text) },
      { tool: null, error: { code } },
    ]);

    const broken = makeAgent({}).setup;
    mkdirSync(broken.logFile);
    expect(codeOf(await execute(text, broken)), text).toBe("AUDIT_FAILED");
  }
});
