import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { BUILT_IN_TOOLS } from "../../src/executor/calls.ts";
import { entrySchema, modeSchema, outlineSchema } from "../../src/executor/policy.ts";
import { createExecutor, type Policy } from "../../src/index.ts";
import type { ToolDefinition } from "../../src/tool.ts";
import { executorOn, plant, refusal, SECRET, snapshot, type Tree, workspace } from "../support/fixtures.ts";

const under = (tools: Policy["tools"], tree: Tree = {}, files?: Policy["files"]) =>
  executorOn(tree, { policy: { version: 1, tools, files } });
const withTools = (tools: unknown) => ({ version: 1, tools });

test("with no policy, reading is allowed, changes and commands ask, and no host is listed", async () => {
  const { executor, call } = await executorOn();
  const named = (wanted: string) => executor.describe().flatMap(({ name, mode }) => (mode === wanted ? name : []));
  expect(named("allow")).toEqual(["read_file", "list_files", "search_files", "list_changes", "read_output"]);
  expect(named("ask")).toEqual([
    "write_file",
    "edit_file",
    "apply_patch",
    "move_file",
    "delete_file",
    "undo_change",
    "run_command",
    "http_get",
  ]);
  expect((await call("http_get", { url: "https://localhost/" })).error?.code).toBe("HOST_NOT_ALLOWED");
});

test("a tool is denied unless it is named, and a denial may name a tool that is not here", async () => {
  const { executor, call } = await under({
    list_files: "allow",
    read_file: "deny",
    deploy: "deny",
    write_file: { mode: "deny", overwrite: true },
  });
  expect(executor.describe().map(({ name }) => name)).toEqual(["list_files"]);
  for (const tool of ["read_file", "write_file", "edit_file"]) {
    expect((await call(tool, { nonsense: 1 })).error).toMatchObject({
      code: "TOOL_DENIED",
      hint: "The permitted tools are: list_files.",
    });
  }
});

test.each([
  [null, "expected object"],
  [{ tools: {} }, '"version": expected 1'],
  [{ version: 2, tools: {} }, "the only version that this release reads"],
  [{ version: 1 }, '"tools": expected an object with an entry for each'],
  [{ ...withTools({}), file: {} }, 'unknown key "file"'],
  [{ ...withTools({}), files: { maxBytes: 0 } }, '"files.maxBytes"'],
  [{ ...withTools({}), files: { maxBytes: 2 ** 40 } }, '"files.maxBytes"'],
  [{ ...withTools({}), files: { reserved: [] } }, 'unknown key "files.reserved"'],
  [{ ...withTools({}), files: { protect: ["/etc"] } }, '"files.protect.0": expected a glob'],
  [withTools({ read_file: "yes" }), '"tools.read_file": expected one of "allow"|"ask"|"deny"'],
  [withTools({ read_file: true }), '"tools.read_file": expected "allow", "ask", "deny", or an object'],
  [withTools({ read_file: { paths: ["src"] } }), '"tools.read_file.mode"'],
  [withTools({ read_file: { mode: "allow", path: ["src"] } }), 'unknown key "tools.read_file.path"'],
  [
    withTools({ read_file: { mode: "allow", extensions: ["ts"] } }),
    '"tools.read_file.extensions.0": expected an ending',
  ],
  [withTools({ write_file: { mode: "deny", overwrite: "no" } }), '"tools.write_file.overwrite": expected boolean'],
  [withTools({ readFile: "allow" }), '"tools.readFile": expected one of read_file, list_files'],
])("a mistake names its key: %j", async (policy, cause) => {
  const { root, stateDir } = workspace();
  const error = await refusal(createExecutor({ root, stateDir, policy: policy as Policy }));
  expect([error.code, error.message]).toEqual(["INVALID_POLICY", expect.stringContaining(cause)]);
  expect(error.message).toMatch(/^Invalid policy: /);
});

describe("a policy file", () => {
  const clean = '{\n  "version": 1,\n  "tools": { "read_file": { "mode": "allow", "paths": ["文档"] } }\n}\n';
  const load = (content: string | Buffer | undefined) => {
    const { base, root, stateDir } = workspace();
    if (content !== undefined) plant(base, { "policy.json": content });
    return createExecutor({ root, stateDir, policy: join(base, "policy.json") });
  };

  test.each([
    ["a byte-order mark", `\uFEFF${clean}`],
    ["UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le")],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["comments", `// 只读\n${clean.replace("1,", "1, /* the format */")}`],
    ["trailing commas", clean.replace("] } }", ",], }, },")],
  ])("with %s loads like a clean one", async (_, content) => {
    expect((await load(content)).describe()).toEqual((await load(clean)).describe());
  });

  test.each([
    [undefined, "does not exist"],
    ["", "line 1, column 1: value expected, found the end of the file"],
    [clean.replace("1,", "1，"), "line 2, column 15"],
    [clean.replace('"tools": {', '"tools": { "read_file": "deny",'), 'the key "read_file" is given twice'],
    [Buffer.from("// \xd6\xd0\n{}", "latin1"), "save it as UTF-8"],
    [" ".repeat(2 ** 20 + 1), "larger than"],
    ["[".repeat(100_000), "policy file"],
  ])("that cannot be read says why (%#)", async (content, cause) => {
    expect(await refusal(load(content))).toMatchObject({
      code: "INVALID_POLICY",
      message: expect.stringContaining(cause),
    });
  });
});

test("the policy, the log and the state folder are protected inside the root, whatever is unprotected", async () => {
  const tools = { read_file: "allow", list_files: "allow", search_files: "allow", write_file: "allow" };
  const { root } = workspace({
    "policy.json": JSON.stringify({ ...withTools(tools), files: { unprotect: ["**"] } }),
    alias: { link: "log" },
  });
  const [policy, audit, stateDir] = ["policy.json", "log", "state"].map((name) => join(root, name));
  const executor = await createExecutor({ root, policy, audit, stateDir });
  for (const path of ["policy.json", "POLICY.JSON", "log", "alias", "state/x"]) {
    expect((await executor.execute({ tool: "read_file", input: { path } })).error?.code).toBe("PROTECTED_PATH");
    const input = { path, content: "", overwrite: true };
    expect((await executor.execute({ tool: "write_file", input })).error?.code).toBe("PROTECTED_PATH");
  }
  expect((await executor.execute({ tool: "list_files" })).text).toMatch(/^\[No entries\]/);
  expect((await executor.execute({ tool: "search_files", input: { pattern: "." } })).text).toMatch(/^\[No matches\]/);
});

test("no link on the way to the policy can be replaced", async () => {
  const policy = JSON.stringify(withTools({ move_file: "allow" }));
  const { root, stateDir } = workspace({
    "real/p.json": policy,
    first: { link: "second" },
    second: { link: "real" },
    other: { link: "real" },
  });
  const executor = await createExecutor({ root, stateDir, policy: join(root, "first/p.json") });
  const move = async (from: string) =>
    (await executor.execute({ tool: "move_file", input: { from, to: "moved" } })).error?.code;
  expect([await move("first"), await move("second"), await move("other")]).toEqual([
    "PROTECTED_PATH",
    "PROTECTED_PATH",
    undefined,
  ]);
});

test("a tool's own paths and extensions narrow the shared rules", async () => {
  const tree = { "src/a.ts": "", "src/a.md": "", "src/a.js": "", "src/key.ts": "", "a.ts": "" };
  const read_file = { mode: "allow" as const, paths: ["src/**"], extensions: [".ts", ".js"] };
  const { call, executor } = await under({ read_file }, tree, { extensions: [".ts", ".md"], protect: ["key.*"] });
  const codes = await Promise.all(
    Object.keys(tree).map(async (path) => (await call("read_file", { path })).error?.code),
  );
  expect(codes).toEqual([
    undefined,
    "EXTENSION_NOT_ALLOWED",
    "EXTENSION_NOT_ALLOWED",
    "PROTECTED_PATH",
    "PATH_NOT_ALLOWED",
  ]);
  expect(executor.describe()[0]?.description).toContain(
    'Only these paths: ["src/**"]. Only these extensions: [".ts"].',
  );
});

describe("no tool is a way round another", () => {
  const ENTRIES = {
    write_file: "--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+x\n",
    edit_file: "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+b\n",
    move_file: "diff --git a/a b/b\nrename from a\nrename to b\n",
    delete_file: "--- a/a\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n",
  };

  test.each(Object.entries(ENTRIES))("a patch needs %s for its kind of entry", async (tool, patch) => {
    const codeWith = async (entry: Policy["tools"][string]) =>
      (
        await (
          await under({ read_file: "allow", apply_patch: "allow", [tool]: entry }, { a: "a\n" })
        ).call("apply_patch", { patch })
      ).error?.code;
    expect(await codeWith("deny")).toBe("TOOL_DENIED");
    expect(await codeWith("ask")).toBe("APPROVAL_DENIED");
    expect(await codeWith({ mode: "allow", paths: ["src"] })).toBe("PATH_NOT_ALLOWED");
    expect(await codeWith("allow")).toBeUndefined();
  });

  test("undoing a write is a deletion", async () => {
    const { call } = await under({ write_file: "allow", undo_change: "allow" });
    const { changeId } = (await call("write_file", { path: "a", content: "" })).result as { changeId: string };
    expect((await call("undo_change", { changeId })).error?.message).toContain('also needs "delete_file"');
  });

  test("overwrite: false holds for a flag, a move and a patch that deletes and creates", async () => {
    const keep = { mode: "allow" as const, overwrite: false };
    const { call, root } = await under(
      { read_file: "allow", write_file: keep, move_file: keep, apply_patch: "allow", delete_file: "allow" },
      { a: "a\n", b: "" },
    );
    const outcomes = await Promise.all([
      call("write_file", { path: "a", content: "", overwrite: true }),
      call("move_file", { from: "b", to: "a", overwrite: true }),
      call("apply_patch", { patch: ENTRIES.delete_file + ENTRIES.write_file.replace("b/new", "b/a") }),
    ]);
    for (const { error } of outcomes) expect(error?.message).toContain("the policy forbids replacing it");
    expect(snapshot(root)).toEqual({ a: "a\n", b: "" });
  });

  test.each(["allow", "ask"] as const)(
    "a file that read_file (%s) excludes cannot be searched, matched or renamed into view",
    async (mode) => {
      const read_file = { mode, extensions: [".md"] };
      const tools = {
        read_file,
        search_files: "allow",
        edit_file: "ask",
        delete_file: "allow",
        move_file: "allow",
      } as const;
      const { call } = await under(tools, { "a.txt": `key = ${SECRET}\n` });
      const guess = (oldText: string) => call("edit_file", { path: "a.txt", edits: [{ oldText, newText: "" }] });
      const refused = [
        await guess("key"),
        await guess("wrong"),
        await call("move_file", { from: "a.txt", to: "a.md" }),
      ];
      expect(refused.map(({ error }) => error?.code)).toEqual(Array(3).fill("PATH_NOT_ALLOWED"));
      const others = [await call("search_files", { pattern: "key" }), await call("delete_file", { path: "a.txt" })];
      expect([others[1]?.ok, JSON.stringify(others).includes(SECRET)]).toEqual([true, false]);
    },
  );

  test("a search asks if read_file does, and is denied with it", async () => {
    const codeWith = async (read_file: "ask" | "deny") =>
      (await (await under({ search_files: "allow", read_file })).call("search_files", { pattern: "a" })).error?.code;
    expect([await codeWith("ask"), await codeWith("deny")]).toEqual(["APPROVAL_DENIED", "TOOL_DENIED"]);
  });
});

test.each(["everyday", "minimal", "read-only"])("the first release's %s policy still loads", async (name) => {
  const policy = fileURLToPath(new URL(`fixtures/released/${name}.jsonc`, import.meta.url));
  const { call } = await executorOn({ "a.txt": "text" }, { policy });
  expect((await call("read_file", { path: "a.txt" })).text).toBe("text");
});

test("the shipped policy schema is the one that the tools define (update it with vitest -u)", async () => {
  await expect(`${JSON.stringify(policyJsonSchema(BUILT_IN_TOOLS), null, 2)}\n`).toMatchFileSnapshot(
    "../../policy.schema.json",
  );
});

/** The JSON Schema of a policy for these tools, for editors. */
function policyJsonSchema(tools: readonly ToolDefinition[]): Record<string, unknown> {
  const entry = (tool: ToolDefinition) =>
    z.union([modeSchema, z.strictObject({ ...entrySchema.shape, ...tool.settings?.shape })]).optional();
  const named = z.object(Object.fromEntries(tools.map((tool) => [tool.name, entry(tool)])));
  const schema = outlineSchema.extend({ tools: named.catchall(z.union([modeSchema, entrySchema])) });
  // An editor wants every bound, which a tool's definition leaves out to save a model's tokens.
  const { $schema, ...rest } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return { $schema, title: "@coding-agent/tools policy", ...rest };
}
