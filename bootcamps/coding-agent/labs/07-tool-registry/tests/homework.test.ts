import { expect, test } from "vitest";
import { makeRegistry, refused } from "./tools.ts";

test("did-you-mean: suggests an allowed tool, and does not run it", async () => {
  const { registry, ran } = makeRegistry({ read_file: "allow", list_files: "allow" }, [
    "read_file",
    "list_files",
    "delete_file",
  ]);

  for (const tool of ["readFile", "READ-FILE", "_re-ad__file"]) {
    const { error } = await registry.dispatch({ tool });
    expect(error).toMatchObject({ code: "UNKNOWN_TOOL", hint: 'Did you mean "read_file"?' });
  }
  const { error } = await registry.dispatch({ tool: "deleteFile" });
  expect(error.hint).toContain("list_files");
  expect(error.hint).not.toContain("delete_file");
  for (const tool of ["read", "read_file2", "read.file"]) {
    expect((await registry.dispatch({ tool })).error.hint, tool).toContain("list_files");
  }
  expect(ran()).toEqual([]);
});

test("policy-mistakes: names the entries that cannot mean what they say", () => {
  const policy = { read: "allow", remove: "deny", wirte: "deny", list: "alow", constructor: "allow" };
  const names = ["read", "remove", "write", "list"];

  expect(makeRegistry(policy, names).registry.policyMistakes()).toEqual(["constructor", "list", "wirte"]);
  expect(makeRegistry({ read: "allow" }, names).registry.policyMistakes()).toEqual([]);
  const odd = { read: true, list: "Allow", write: null, gone: "alow" };
  expect(makeRegistry(odd, names).registry.policyMistakes()).toEqual(["gone", "list", "read", "write"]);
});

test("restrict: gives a sub-agent fewer tools, never more", async () => {
  const { registry, ran } = makeRegistry({ read: "allow", write: "allow" }, ["read", "write", "remove"]);
  const child = registry.restrict(["read", "remove"]);

  expect(child.describe()).toMatchObject([{ name: "read" }]);
  expect(await child.dispatch({ tool: "read" })).toMatchObject({ ok: true });
  for (const tool of ["write", "remove"]) {
    expect(await child.dispatch({ tool }), tool).toMatchObject(refused("TOOL_DENIED"));
  }
  expect(child.restrict(["write"]).describe()).toEqual([]);
  expect(ran()).toEqual(["read"]);
  expect(await registry.dispatch({ tool: "write" })).toMatchObject({ ok: true });
  expect(await registry.dispatch({ tool: "remove" })).toMatchObject(refused("TOOL_DENIED"));
  expect(registry.restrict([]).describe(), "no names, no tools").toEqual([]);
});
