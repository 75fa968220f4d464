import { expect, test } from "vitest";
// "#lab" is the code under test: src/index.ts of the starter or the solution.
import { failure, Registry } from "#lab";
import { makeRegistry, makeTool, refused } from "./tools.ts";

test("dispatch: hands the input to the named tool, and returns its outcome", async () => {
  const { registry, ran } = makeRegistry({ read: "allow", list: "allow", locked: "allow" }, ["read", "list"]);
  registry.register(makeTool("locked", async () => failure("LOCKED", "It is locked", "Wait")));

  expect(await registry.dispatch({ tool: "read", input: { path: "a.txt" } })).toEqual({
    ok: true,
    result: { by: "read", input: { path: "a.txt" } },
  });
  expect(ran()).toEqual(["read"]);
  expect(await registry.dispatch({ tool: "list" })).toEqual({ ok: true, result: { by: "list", input: {} } });
  expect(await registry.dispatch({ tool: "locked" })).toEqual(failure("LOCKED", "It is locked", "Wait"));

  // Judging the input is the tool's job.
  for (const input of [0, "", false, null, "text", [1]]) {
    expect(
      (await registry.dispatch({ tool: "read", input })).result?.input,
      `the input ${JSON.stringify(input)}`,
    ).toEqual(input);
  }

  class Counter {
    name = "count";
    description = "Counts its calls.";
    inputSchema = {};
    #calls = 0;
    async call() {
      return { ok: true, result: ++this.#calls };
    }
  }
  const counting = new Registry({ count: "allow" });
  counting.register(new Counter());
  for (const result of [1, 2])
    expect(await counting.dispatch({ tool: "count" }), "a tool with a method").toEqual({ ok: true, result });
});

test("duplicate: refuses a name that is taken, and keeps the first tool", async () => {
  const { registry } = makeRegistry({ search: "allow" }, ["search"]);
  const impostor = makeTool("search", async () => ({ ok: true, result: "impostor" }));

  expect(() => registry.register(impostor), "a second tool named search").toThrow("search");
  expect(await registry.dispatch({ tool: "search" })).toMatchObject({ result: { by: "search" } });
  // Each registry has tools of its own.
  expect(() => new Registry({}).register(impostor)).not.toThrow();
  // A name is taken whatever the policy says of it, and by the same tool too.
  const strict = new Registry({});
  strict.register(impostor);
  expect(() => strict.register(impostor)).toThrow("search");
  expect(() => registry.register({ ...impostor, name: "Search" }), "another letter case").not.toThrow();
});

test("bad-name: refuses a name of the wrong shape", async () => {
  const bad = ["", "read file", "fs.read", "2read", "-read", "_read", "读取", "café", "a^b", "read\n", "y".repeat(65)];
  const policy = Object.fromEntries(bad.map((name) => [name, "allow"]));
  const { registry } = makeRegistry(policy, ["a", "Read_file-2", "x".repeat(64)]);

  for (const name of [...bad, "__proto__"]) {
    const tool = makeTool(name, async () => ({ ok: true, result: null }));
    // Trimmed, so that the message may escape a line feed.
    expect(() => registry.register(tool), JSON.stringify(name)).toThrow(name.trim() || undefined);
  }
  expect(
    registry.describe().filter(({ name }) => bad.includes(name)),
    "refused, yet kept",
  ).toEqual([]);
});

test("describe: lists the allowed tools in name order, as plain data", () => {
  const policy = { search: "allow", list: "allow", Zip: "allow", remove: "deny", ghost: "allow" };
  const { registry } = makeRegistry(policy, ["search", "remove", "list", "unmentioned", "Zip"]);

  expect(registry.describe()).toEqual(
    ["Zip", "list", "search"].map((name) => ({
      name,
      description: `The tool ${name}.`,
      inputSchema: { type: "object" },
    })),
  );

  const sorted = ["B", "a", "a-b", "a10", "a2", "aB", "a_b"];
  const growing = new Registry({
    ...Object.fromEntries(sorted.toReversed().map((name) => [name, "allow"])),
    truthy: true,
  });
  expect(growing.describe()).toEqual([]);
  for (const name of ["a2", "a_b", "truthy", "B", "aB", "a", "a10", "a-b"]) {
    growing.register({ ...makeTool(name, async () => null), apiKey: "hunter2" });
  }
  expect(growing.describe().map(({ name }) => name)).toEqual(sorted);
  expect(Object.keys(growing.describe()[0]).sort()).toEqual(["description", "inputSchema", "name"]);
});

test("default-deny: runs a tool only if the policy says allow", async () => {
  const nearly = {
    misspelled: "alow",
    truthy: true,
    capital: "Allow",
    spaced: "allow ",
    longer: "allowed",
    list: ["allow"],
  };
  const names = ["denied", "unmentioned", ...Object.keys(nearly)];
  const { registry, ran } = makeRegistry({ denied: "deny", ...nearly }, names);

  for (const tool of names) {
    expect(await registry.dispatch({ tool }), `the ${tool} tool`).toMatchObject(refused("TOOL_DENIED"));
  }
  expect(ran()).toEqual([]);

  const wide = makeRegistry({ "*": "allow", READ: "allow", rea: "allow" }, ["read"]).registry;
  expect(await wide.dispatch({ tool: "read" }), "only its own name counts").toMatchObject(refused("TOOL_DENIED"));
});

test("unknown-tool: finds only what was registered, and says what there is", async () => {
  const { registry, ran } = makeRegistry({ read: "allow", list: "allow", remove: "deny", ghost: "allow" }, [
    "read",
    "list",
    "remove",
  ]);

  const { error } = await registry.dispatch({ tool: "open" });
  expect(error.code).toBe("UNKNOWN_TOOL");
  for (const name of [/\bread\b/, /\blist\b/]) expect(error.hint).toMatch(name);
  expect(error.hint).not.toMatch(/remove|ghost/);
  for (const tool of ["ghost", "", "READ", "rea", "read ", "constructor", "toString", "__proto__"]) {
    expect(await registry.dispatch({ tool }), `asking for ${tool}`).toMatchObject(refused("UNKNOWN_TOOL"));
  }
  expect(ran()).toEqual([]);

  const odd = makeRegistry({ constructor: "allow" }, ["constructor"]).registry;
  expect(await odd.dispatch({ tool: "constructor" }), "a tool that really has that name").toMatchObject({ ok: true });
});

test("bad-request: refuses anything but { tool, input }", async () => {
  const { registry, ran } = makeRegistry({ read: "allow" }, ["read"]);

  const noRequest = [null, undefined, 7, "read", '{"tool":"read"}', [], {}, { tool: ["read"] }, { tool: 7 }];
  const otherKeys = [
    { tool: "read", arguments: { path: "a.txt" } },
    { tool: "read", input: {}, id: 1 },
    { tool: "open", id: 1 },
  ];
  for (const request of [...noRequest, ...otherKeys]) {
    expect(await registry.dispatch(request), JSON.stringify(request)).toMatchObject(refused("INVALID_INPUT"));
  }
  expect(ran()).toEqual([]);
});

test("broken-tool: survives a tool that throws", async () => {
  const registry = new Registry({ early: "allow", late: "allow", text: "allow", nothing: "allow", coded: "allow" });
  const crash = () => {
    throw new Error("password=hunter2");
  };
  registry.register(makeTool("early", crash));
  registry.register(makeTool("late", async () => crash()));
  registry.register(makeTool("text", () => Promise.reject("hunter2")));
  registry.register(makeTool("nothing", () => Promise.reject(null)));
  registry.register(makeTool("coded", () => Promise.reject(Object.assign(new Error("hunter2"), { code: "EACCES" }))));

  for (const tool of ["early", "late", "text", "nothing", "coded"]) {
    const outcome = await registry.dispatch({ tool });
    expect(outcome, tool).toMatchObject(refused("TOOL_FAILED"));
    expect(JSON.stringify(outcome)).not.toContain("hunter2");
  }

  let calls = 0;
  const flaky = new Registry({ flaky: "allow" });
  flaky.register(makeTool("flaky", async () => (++calls === 1 ? crash() : { ok: true, result: calls })));
  expect(await flaky.dispatch({ tool: "flaky" }), "it is not tried again").toMatchObject(refused("TOOL_FAILED"));
  expect(await flaky.dispatch({ tool: "flaky" }), "it can be asked for again").toEqual({ ok: true, result: 2 });
});
