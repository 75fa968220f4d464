import { expect, test } from "vitest";
import { type ApprovalRequest, deleteFile, editFile, type Policy, writeFile } from "../../src/index.ts";
import { codeOf, executorOn, snapshot, type Tree, workspace } from "../support/fixtures.ts";
import { MADE_UP_TOKENS, madeUpPem } from "../support/made-up-secrets.ts";

const ALL = ["read_file", "write_file", "edit_file", "move_file", "delete_file", "apply_patch", "undo_change"];
const allowing = (files?: Policy["files"]): Policy => ({
  version: 1,
  tools: Object.fromEntries(ALL.map((tool) => [tool, "allow"])),
  files,
});
const edit = (path: string, oldText: string, newText: string, replaceAll?: boolean) =>
  ["edit_file", { path, edits: [{ oldText, newText, replaceAll }] }] as const;

const CONFIG = `name = a\r\ntoken = "${MADE_UP_TOKENS.github}"\r\nurl = db://app:made-up-pw@old\r\n${madeUpPem().text}end\r\n`;
const TOKEN_LINE = 'token = "[masked: github token]"';

test("the text around a mask can be edited, and the secret keeps its bytes", async () => {
  const { call, read } = await executorOn({ c: CONFIG }, { policy: allowing() });
  const outcomes = [
    await call(...edit("c", "@old", "@new")),
    await call(...edit("c", "end", "the end")),
    await call(...edit("c", "M", "N", true)),
    await call("apply_patch", { patch: `--- a/c\n+++ b/c\n@@ -1,2 +1,2 @@\n-name = a\n+name = b\n ${TOKEN_LINE}\n` }),
  ];
  expect(outcomes.map(({ error }) => error?.code)).toEqual([undefined, undefined, "NO_MATCH", undefined]);
  expect(read("c")).toBe(CONFIG.replace("@old", "@new").replace("name = a", "name = b").replace(/end\r/, "the end\r"));
  const parts = ["MadeUp", "made-up-pw", ...madeUpPem().lines];
  expect(parts.filter((part) => JSON.stringify(outcomes).includes(part))).toEqual([]);
});

test("no change writes a mask back, replaces one, or uncovers its secret", async () => {
  const { call, root } = await executorOn({ c: CONFIG }, { policy: allowing() });
  const { text: content } = await call("read_file", { path: "c" });
  const requests = [
    ["write_file", { path: "c", content, overwrite: true }],
    ["write_file", { path: "copy", content }],
    edit("c", "name = a", TOKEN_LINE),
    edit("c", TOKEN_LINE, `${TOKEN_LINE} # ours`),
    edit("c", TOKEN_LINE, "token = none"),
    edit("c", "github", "gitlab"),
    edit("c", "db://app:", ""),
    edit("c", 'token = "', "token = x"),
    ["apply_patch", { patch: `--- /dev/null\n+++ b/copy\n@@ -0,0 +1 @@\n+${TOKEN_LINE}\n` }],
    ["apply_patch", { patch: `*** Begin Patch\n*** Add File: copy\n+${TOKEN_LINE}\n*** End Patch\n` }],
  ] as const;
  for (const [tool, input] of requests) expect((await call(tool, input)).text).toMatch(/^INVALID_INPUT: .*mask/);
  expect(snapshot(root)).toEqual({ c: CONFIG });
});

test("a page that only describes a mask can be changed", async () => {
  const { call, read } = await executorOn({ "a.md": `${TOKEN_LINE}\n` }, { policy: allowing() });
  await call(...edit("a.md", TOKEN_LINE, `See ${TOKEN_LINE}`));
  expect(read("a.md")).toBe(`See ${TOKEN_LINE}\n`);
});

test("an edit answers a right guess at masked text as it answers a wrong one", async () => {
  const answers = [];
  for (const pin of ["48213", "59324"]) {
    const { call } = await executorOn(
      { ".env": `PIN=${pin}\n`, c: `pin = ${pin}\nguess = 48\n` },
      { policy: allowing() },
    );
    const patch = "--- a/c\n+++ b/c\n@@ -1 +1 @@\n-pin = 48213\n+x\n";
    const guesses = [edit("c", "pin = 4", "pin = 4"), edit("c", "= 48", "= 48"), ["apply_patch", { patch }] as const];
    for (const [tool, input] of guesses) answers.push((await call(tool, input)).text);
  }
  expect(answers.slice(3)).toEqual(answers.slice(0, 3));
});

const REPOSITORY: Tree = {
  ".git/config": "[core]\nhooksPath = checks\n",
  "checks/pre-push": "old\n",
  ".github/workflows/ci.yml": "old\n",
  via: { link: "checks" },
  "a.txt": "old\n",
  "plain/tasks.json": "old\n",
};

test("a change to a file that other programs run asks, whatever the mode and whatever was approved beforehand", async () => {
  const asked: ApprovalRequest[] = [];
  const approve = (request: ApprovalRequest) => asked.push(request) < 0;
  const { call, root } = await executorOn(REPOSITORY, {
    policy: allowing(),
    approve,
    preapproved: { tools: ALL, by: "flag" },
  });
  const before = snapshot(root);
  const requests = [
    ["write_file", { path: "checks/pre-commit", content: "x" }],
    ["write_file", { path: "via/pre-commit", content: "x" }],
    ["write_file", { path: ".codex/config.toml", content: "x" }],
    edit(".github/workflows/ci.yml", "old", "new"),
    ["delete_file", { path: "checks/pre-push" }],
    ["move_file", { from: "a.txt", to: ".pre-commit-config.yaml" }],
    ["move_file", { from: "plain", to: ".vscode" }],
    ["apply_patch", { patch: "--- /dev/null\n+++ b/node_modules/a/index.js\n@@ -0,0 +1 @@\n+x\n" }],
  ] as const;
  for (const [tool, input] of requests) expect((await call(tool, input)).error?.code).toBe("APPROVAL_DENIED");
  expect(snapshot(root)).toEqual(before);
  expect(asked.map(({ mustAsk }) => mustAsk)).toEqual(requests.map(() => true));
  expect(asked[0]?.summary).toContain('(other programs run "checks/pre-commit")');

  expect((await call("read_file", { path: ".github/workflows/ci.yml" })).text).toContain("old");
  expect((await call("write_file", { path: "checks/new", content: "x", dryRun: true })).ok).toBe(true);
  expect((await call(...edit("a.txt", "old", "new"))).ok).toBe(true);
});

test("with no one to ask, the refusal names skipAsk, which lifts the question", async () => {
  const { call, read } = await executorOn(REPOSITORY, { policy: allowing({ skipAsk: [".github/workflows"] }) });
  expect((await call(...edit("checks/pre-push", "old", "new"))).error?.hint).toContain('"files.skipAsk"');
  await call(...edit(".github/workflows/ci.yml", "old", "new"));
  expect(read(".github/workflows/ci.yml")).toBe("new\n");
});

test("read-only files and the installed package cannot be changed, by a tool or a function, even with a yes", async () => {
  const own = "node_modules/@coding-agent/tools/dist/index.js";
  const tree = { [own]: "old\n", "db/1.lock": "old\n" };
  const rules = { readOnly: ["*.lock"], unprotect: ["**"], skipAsk: ["**"] };
  const { call, root } = await executorOn(tree, { policy: allowing(rules), approve: () => true });
  const before = snapshot(root);
  const { stateDir } = workspace();
  for (const [path, code] of [
    [own, "PROTECTED_PATH"],
    ["db/1.lock", "PATH_NOT_ALLOWED"],
  ] as const) {
    expect((await call("read_file", { path })).ok).toBe(true);
    expect((await call(...edit(path, "old", "new"))).error?.code).toBe(code);
    expect((await call("move_file", { from: path.split("/")[0], to: "moved" })).error?.code).toBe(code);
    expect(await codeOf(editFile(root, path, [{ oldText: "old", newText: "new" }], { rules, stateDir }))).toBe(code);
    expect(await codeOf(deleteFile(root, path, { rules, stateDir }))).toBe(code);
  }
  expect(await codeOf(writeFile(root, "node_modules/.bin/agent-tools", "", { stateDir }))).toBe("PROTECTED_PATH");
  expect(snapshot(root)).toEqual(before);
});

test("a folder that holds a protected link's target cannot be moved from under it", async () => {
  const tree = {
    "app/.env": { link: "../shared/via/dev.conf" },
    "shared/via": { link: "../config" },
    "config/dev.conf": "x",
  };
  const { call } = await executorOn(tree, { policy: allowing() });
  for (const from of ["config", "app", "shared/via", "shared"]) {
    expect((await call("move_file", { from, to: "moved" })).error?.code).toBe("PROTECTED_PATH");
  }
});
