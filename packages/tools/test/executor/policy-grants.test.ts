// What a policy's shared settings grant, read without an executor.
import { expect, test } from "vitest";
import { BUILT_IN_TOOLS } from "../../src/executor/calls.ts";
import { grantsOf, masksSecrets } from "../../src/executor/policy.ts";

const registry = new Map(BUILT_IN_TOOLS.map((tool) => [tool.name, tool]));
const grants = (tools: unknown, more = {}) => grantsOf({ version: 1, tools, ...more }, registry, []);

test("secrets are masked unless the policy says false", () => {
  expect([undefined, true, false].map((maskSecrets) => masksSecrets({ version: 1, tools: {}, maskSecrets }))).toEqual([
    true,
    true,
    false,
  ]);
  expect(() => masksSecrets({ version: 2, tools: {} })).toThrow('Invalid policy: "version"');
});

test("the shared file rules reach each tool", () => {
  const files = { maxBytes: 5, protect: ["a"] };
  expect(grants({ read_file: "allow" }, { files }).get("read_file")).toMatchObject({
    maxBytes: 5,
    rules: { protect: ["a"] },
  });
});

test("read_output comes with a shell, unless it is named", () => {
  expect([...grants({ run_shell: "ask" }).keys()]).toEqual(["run_shell", "read_output"]);
  expect([...grants({ run_shell: "ask", read_output: "deny" }).keys()]).toEqual(["run_shell"]);
});

test("a list of tools is refused", () => {
  expect(() => grants(["read_file"])).toThrow(
    'Invalid policy: "tools": expected an object with an entry for each permitted tool',
  );
});
