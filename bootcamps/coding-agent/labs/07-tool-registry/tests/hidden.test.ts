import { expect, test } from "vitest";
import { Registry } from "#lab";
import { makeRegistry, makeTool, refused } from "./tools.ts";

test("other-names: takes, refuses and orders other names", () => {
  const sorted = ["Z", "git", "git-log", "git2", "git_", "hasOwnProperty", "toString", `z${"9".repeat(63)}`];
  const policy = Object.fromEntries(sorted.map((name) => [name, "allow"]));
  const { registry } = makeRegistry(policy, [...sorted.toReversed(), "valueOf"]);

  for (const name of ["git", "valueOf", "a/b", "a:b", "a[", "[a", "ａ", " a", `z${"9".repeat(64)}`]) {
    expect(() => registry.register(makeTool(name, async () => null)), name).toThrow(name.trim());
  }
  expect(registry.describe().map(({ name }) => name)).toEqual(sorted);
});

test("other-requests: gives the first failure that applies", async () => {
  const policy = { open: "allow", shut: "ask", gone: "deny" };
  const { registry, ran } = makeRegistry(policy, ["open", "shut", "isPrototypeOf"]);
  const requests = [
    [{ tool: "shut", Input: {} }, "INVALID_INPUT"],
    [{ tool: null, input: {} }, "INVALID_INPUT"],
    [{ name: "open" }, "INVALID_INPUT"],
    [[{ tool: "open" }], "INVALID_INPUT"],
    [{ tool: "gone" }, "UNKNOWN_TOOL"],
    [{ tool: "not a name!" }, "UNKNOWN_TOOL"],
    [{ tool: "shut", input: 5 }, "TOOL_DENIED"],
    [{ tool: "isPrototypeOf" }, "TOOL_DENIED"],
  ];
  for (const [request, code] of requests) {
    expect(await registry.dispatch(request), JSON.stringify(request)).toMatchObject(refused(code));
  }
  expect(ran()).toEqual([]);
  expect((await registry.dispatch({ tool: "shu" })).error.hint).not.toMatch(/shut|gone|isPrototypeOf/);
});

test("other-tools: passes inputs and outcomes on as they are, for many tools", async () => {
  const names = Array.from({ length: 30 }, (_, n) => `tool${n}x`);
  const registry = new Registry(Object.fromEntries(names.map((name) => [name, "allow"])));
  for (const name of names) registry.register(makeTool(name, async (outcome) => outcome));

  const outcomes = [
    { ok: true, result: undefined },
    { ok: true, result: { tool: "x" } },
    { ok: false, error: { code: "TOOL_DENIED", message: "Mine", hint: "Too" } },
  ];
  expect(await Promise.all(outcomes.map((input, n) => registry.dispatch({ tool: names[n], input })))).toEqual(outcomes);
  const { error } = await registry.dispatch({ tool: "other" });
  for (const name of names) expect(error.hint).toContain(name);
});
