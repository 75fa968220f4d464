import { expect, test } from "vitest";
import * as z from "zod";
import { defineTool, type Policy, readFile, searchFiles, ToolError } from "../../src/index.ts";
import { executorOn, plant } from "../support/fixtures.ts";
import { MADE_UP_TOKENS, madeUpPem } from "../support/made-up-secrets.ts";

const TOKEN = MADE_UP_TOKENS.github;
const KEY = madeUpPem();

test("no window of a file shows part of a secret, wherever it starts or ends, and whatever the file's size", async () => {
  const text = `${KEY.text}token = "${TOKEN}"\n`;
  const { call } = await executorOn({ small: text, large: `${"a line of filler\n".repeat(70_000)}${text}` });
  for (const [path, before] of [
    ["small", 0],
    ["large", 70_000],
  ] as const) {
    for (const line of [2, 7, 14]) {
      const { result } = await call("read_file", { path, startLine: before + line, lineCount: 1 });
      expect(result).toMatchObject({ content: "[masked: private key]\n", nextLine: before + line + 1 });
    }
    const inside = await call("read_file", { path, startLine: before + 16, startColumn: 15, maxBytes: 12 });
    expect(inside.result).toMatchObject({ content: "ed: github t" });
  }
});

test("a window inside a certificate is not taken for a key", async () => {
  const { lines, text } = madeUpPem("CERTIFICATE");
  const { call } = await executorOn({ "ca.pem": text });
  expect((await call("read_file", { path: "ca.pem", startLine: 3, lineCount: 1 })).text).toContain(lines[1]);
  expect((await call("search_files", { pattern: lines[1], literal: true })).text).toContain(lines[1]);
});

test("a search answers a right guess at masked text as it answers a wrong one", async () => {
  const tree = { ".env": "PIN=48213\n", "a.txt": `token ${TOKEN}\n`, "b.txt": "pin 48213\n", "c.bin": `\0${TOKEN}` };
  const named = { "d.yml": "pwd: q7Zp2LmX9vKd\n", "e.yml": "- name: API_KEY\n  value: r7Zp2LmX9vKd\n" };
  const { call } = await executorOn({ ...tree, ...named });
  const guesses = [
    ["[qr]7|secret", "[qr]8|secret"],
    ["ghp_M", "ghp_X"],
    ["ghp_M|masked", "ghp_X|masked"],
    ["pin [4\\[]", "pin [5\\[]"],
  ];
  for (const pair of guesses) {
    for (const mode of ["lines", "count"]) {
      const [right, wrong] = await Promise.all(pair.map((pattern) => call("search_files", { pattern, mode })));
      expect([right?.ok, right?.result]).toEqual([true, wrong?.result]);
    }
  }
  expect((await call("search_files", { pattern: "^token" })).text).toContain("token [masked: github token]");
});

test("results, errors and warnings of any tool are masked, with an env file's values as they are now", async () => {
  const echo = defineTool({
    name: "echo",
    description: "",
    effect: "read",
    input: z.object({ text: z.string(), fails: z.boolean() }),
    output: z.unknown(),
    redact: (input) => input,
    prepare({ text, fails }, { warn }) {
      warn(text);
      if (fails) throw new ToolError("IO_ERROR", text, { hint: text, details: { deep: [{ text }] } });
      return { preview: "", run: () => ({ [text]: [text] }) };
    },
  });
  const { call, root, log } = await executorOn({}, { tools: [echo], policy: { version: 1, tools: { echo: "allow" } } });
  for (const value of ["made-up-first", "made-up-second"]) {
    plant(root, { "api/.env.local": Buffer.from(`\uFEFFAPI_KEY=${value}\r\n`, "utf16le") });
    for (const fails of [false, true]) {
      const outcome = await call("echo", { text: `${value} ${TOKEN}`, fails });
      expect(outcome.text).toContain("[masked: value of API_KEY] [masked: github token]");
      expect(JSON.stringify(outcome) + log()).not.toMatch(/made-up|ghp_/);
    }
  }
});

test("the plain functions give true bytes, and so does a policy that turns masking off", async () => {
  const policy: Policy = { version: 1, tools: { read_file: "allow" }, maskSecrets: false };
  const { call, root } = await executorOn({ a: TOKEN }, { policy });
  expect((await call("read_file", { path: "a" })).text).toBe(TOKEN);
  expect((await readFile(root, "a")).content).toBe(TOKEN);
  expect((await searchFiles(root, "ghp_")).matches[0]?.text).toBe(TOKEN);
});
