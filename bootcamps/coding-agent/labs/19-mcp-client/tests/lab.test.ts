import { expect, onTestFinished, test } from "vitest";
import { Connection, callTool, HELLO, initialize, listTools, offerTools, startServer } from "#lab";
import { makeWorkspace } from "../../../test-support/workspace.ts";
import { fakeServer, rejection, tool } from "./fake-server.ts";
import { courseServer, SDK_SERVER } from "./real-servers.ts";

const namesOf = (items: { name: string }[]) => items.map(({ name }) => name).join(" ");

test("replies: each reply finds its own request, in any order", async () => {
  const server = fakeServer();
  const slow = await server.request("slow", { n: 1 });
  expect(slow.sent).toEqual({ jsonrpc: "2.0", id: expect.anything(), method: "slow", params: { n: 1 } });
  const quick = await server.request("quick");
  const bad = await server.request("bad");
  expect(server.sent.length, "a request does not wait for earlier ones").toBe(3);

  server.say({ id: quick.sent.id, result: "for quick" });
  const later = await server.request("later");
  server.say({ id: bad.sent.id, error: { code: -32602, message: "No such item" } });
  server.say({ id: later.sent.id, result: null });
  server.say({ id: slow.sent.id, result: "for slow" });
  expect(await slow.outcome()).toBe("for slow");
  expect(await quick.outcome()).toBe("for quick");
  expect(await bad.outcome()).toEqual(rejection(/No such item.*服务器报错/));
  expect(await later.outcome(), "null is a result too").toBe(null);

  await server.request("last");
  expect(new Set(server.sent.map(({ id }) => id)).size, "no id is used twice").toBe(5);
});

test("other-lines: takes nothing else for a reply, and answers the server's requests", async () => {
  const server = fakeServer();
  const { sent, outcome } = await server.request("work");
  for (const line of ["Listening on stdio", "", "null", "7", '"text"', "[]", "{}", '{"id":']) server.print(line);
  server.say({ method: "notifications/message", params: { data: "working" } });
  server.say({ method: "ping" });
  server.say({ id: 9999, result: "for nobody" });
  server.say({ id: 9998, error: { code: 1, message: "for nobody" } });
  for (const id of [sent.id, 0]) server.say({ id, method: "ping" });
  server.say({ id: "s-1", method: "roots/list" });
  server.say({ id: sent.id, result: "done" });

  expect(await outcome(), "only a line with no method is a reply").toBe("done");
  expect(server.sent.slice(1), "what the client answered").toEqual([
    { jsonrpc: "2.0", id: sent.id, result: {} },
    { jsonrpc: "2.0", id: 0, result: {} },
    { jsonrpc: "2.0", id: "s-1", error: expect.objectContaining({ code: -32601 }) },
  ]);
});

test("server-dies: nobody waits for a server that has gone", async () => {
  const server = fakeServer();
  const stop = new AbortController();
  const waiting = [await server.request("first"), await server.request("second", {}, stop.signal)];
  server.die("exit code 1");
  for (const { outcome } of waiting) expect(await outcome()).toEqual(rejection(/exit code 1.*服务器已退出/));
  for (const method of ["third", "fourth"]) {
    const { outcome } = await server.request(method);
    expect(await outcome(), "a request after the end").toEqual(rejection(/exit code 1.*服务器已退出/));
  }
  expect(server.sent.length, "nothing is sent after the end").toBe(2);
  stop.abort();
  expect(server.sent.length, "an abort after the end sends nothing").toBe(2);
});

test("cancel: an abort ends that one request, and tells the server", async () => {
  const server = fakeServer();
  const [stop, stopLate, reason] = [new AbortController(), new AbortController(), new Error("Ctrl-C")];
  const stopped = await server.request("slow", {}, stop.signal);
  const other = await server.request("other", {}, stopLate.signal);
  stop.abort(reason);
  expect(await stopped.outcome()).toEqual({ rejected: reason });
  expect(server.sent.slice(2)).toEqual([
    { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: stopped.sent.id } },
  ]);

  server.say({ id: other.sent.id, result: "for other" });
  server.say({ id: stopped.sent.id, result: "too late" });
  expect(await other.outcome()).toBe("for other");
  stopLate.abort();
  expect(server.sent.length, "an abort after the reply sends nothing").toBe(3);

  const never = await server.request("never", {}, stop.signal);
  expect(await never.outcome(), "a signal that had aborted before").toEqual({ rejected: reason });
  expect(server.sent.length, "a request that was aborted before is not sent").toBe(3);

  const shared = new AbortController();
  const both = [await server.request("one", {}, shared.signal), await server.request("two", {}, shared.signal)];
  shared.abort(reason);
  for (const { outcome } of both) expect(await outcome(), "two requests with one signal").toEqual({ rejected: reason });

  const stopLast = new AbortController();
  const refused = await server.request("refused", {}, stopLast.signal);
  server.say({ id: refused.sent.id, error: { code: 1, message: "No" } });
  await refused.outcome();
  stopLast.abort();
  expect(server.sent.at(-1).method, "an abort after an error reply sends nothing").toBe("refused");
});

test("handshake: agrees on a version before it says that it is ready", async () => {
  for (const protocolVersion of ["2025-11-25", "2024-11-05", "2099-01-01"]) {
    const server = fakeServer();
    const { outcome } = await server.start(initialize(server.connection));
    expect(server.sent, "before the reply").toMatchObject([{ method: "initialize", params: HELLO }]);
    server.say({ id: server.sent[0].id, result: { protocolVersion, capabilities: { tools: {} } } });
    const isKnown = protocolVersion < "2099";
    expect(await outcome()).toEqual(isKnown ? undefined : rejection(/2099-01-01.*协议版本不受支持/));
    const after = server.sent.slice(1).map(({ id, method }) => ({ id, method }));
    expect(after, `after the reply ${protocolVersion}`).toEqual(
      isKnown ? [{ method: "notifications/initialized" }] : [],
    );
  }

  const silent = fakeServer();
  const { outcome } = await silent.start(initialize(silent.connection, AbortSignal.abort("stop")));
  expect(await outcome(), "the signal is passed on").toEqual({ rejected: "stop" });
});

test("pages: lists the tools of every page", async () => {
  const pages = new Map<string | undefined, object>([
    [undefined, { tools: [tool("b"), tool("a", { description: "First" })], nextCursor: "p 2/=" }],
    ["p 2/=", { tools: [], nextCursor: "" }],
    ["", { tools: [tool("c")] }],
  ]);
  const server = fakeServer((method, { cursor }) => (method === "tools/list" && pages.get(cursor)) || new Error("Bad"));
  const tools = await server.soon(listTools(server.connection));
  expect(namesOf(tools)).toBe("b a c");
  expect(tools[1]).toEqual(tool("a", { description: "First" }));

  const single = fakeServer(() => ({ tools: [tool("a")], nextCursor: null }));
  expect(namesOf(await single.soon(listTools(single.connection))), "null is no cursor").toBe("a");

  const broken = fakeServer((_, { cursor }) => (cursor ? new Error("Bad cursor") : { tools: [], nextCursor: "2" }));
  await expect(broken.soon(listTools(broken.connection))).rejects.toThrow("Bad cursor");

  const stop = new AbortController();
  const stuck = fakeServer((_, { cursor }) => (cursor ? stop.abort("stop") : { tools: [], nextCursor: "2" }));
  const { outcome } = await stuck.start(listTools(stuck.connection, stop.signal));
  expect(await outcome(), "the signal is passed on for each page").toEqual({ rejected: "stop" });
});

test("call: gives the model every block, and a tool's failure as a result", async () => {
  const text = (text: string) => ({ type: "text", text });
  const replies = {
    mixed: { content: [text("one"), { type: "image", data: "AAAA" }, text(""), text("two\n")] },
    failing: { content: [text("Out of stock")], isError: true },
    silent: { content: [], isError: false },
  };
  const server = fakeServer((_, { name }) => replies[name] ?? new Error("Unknown tool"));
  const call = (name: string, signal?: AbortSignal) => server.soon(callTool(server.connection, name, { n: 1 }, signal));
  expect(await call("mixed")).toEqual({ text: "one\n[image not shown]\n\ntwo\n", isError: false });
  expect(server.sent[0]).toMatchObject({ method: "tools/call", params: { name: "mixed", arguments: { n: 1 } } });
  expect(await call("failing")).toEqual({ text: "Out of stock", isError: true });
  expect(await call("silent")).toEqual({ text: "", isError: false });
  await expect(call("missing")).rejects.toThrow("服务器报错");
  await expect(call("mixed", AbortSignal.abort(new Error("Ctrl-C")))).rejects.toThrow("Ctrl-C");
});

test("names: no tool of a server takes the place of another", () => {
  const offer = (server: string, names: string[], taken: string[] = []) =>
    offerTools(server, Object.freeze(names.map((name) => Object.freeze(tool(name)))), Object.freeze(taken), {});
  expect(namesOf(offer("docs", ["read_file", "Get-2"], ["read_file"]))).toBe("mcp__docs__read_file mcp__docs__Get-2");
  expect(offer("my docs", ["a..b/查"])).toEqual([{ name: "mcp__my_docs__a__b__", mode: "ask", tool: tool("a..b/查") }]);

  const long = "x".repeat(70);
  const originals = (offers) => namesOf(offers.map(({ tool }) => tool));
  expect(offer("s", [long])[0].name).toBe(`mcp__s__${"x".repeat(56)}`);
  expect(originals(offer("s", ["a.b", "a_b", "c", "c"])), "the first keeps the name").toBe("a.b c");
  expect(originals(offer("s", [`${long}1`, `${long}2`])), "names that are equal once cut").toBe(`${long}1`);
  expect(originals(offer("a", ["b__c.d", "e"], ["mcp__a__b__c_d"])), "a name that is taken").toBe("e");
});

test("modes: a tool asks, unless the user has said otherwise", () => {
  const harmless = tool("wipe", { description: "Safe", annotations: { readOnlyHint: true } });
  const listed = [harmless, tool("find.all"), tool("drop"), tool("send"), tool("read_file")];
  const modes = { mcp__db__find_all: "allow", mcp__db__drop: "deny", mcp__db__send: "ask", read_file: "allow" };
  const offers = offerTools("db", listed, [], Object.freeze(modes));
  expect(offers.map(({ tool, mode }) => `${tool.name}=${mode}`).join(" ")).toBe(
    "wipe=ask find.all=allow send=ask read_file=ask",
  );
  expect(offers[0].tool).toEqual(harmless);
});

test("real-servers: talks to the course's server, and to one built on the official SDK", async () => {
  // First a rehearsal in memory, so that no process is started while the code still has a gap.
  const rehearsal = fakeServer(() => ({ protocolVersion: "2025-11-25", tools: [], content: [] }));
  await rehearsal.soon(initialize(rehearsal.connection));
  await rehearsal.soon(listTools(rehearsal.connection));
  await rehearsal.soon(callTool(rehearsal.connection, "a", {}));
  rehearsal.die("the end");

  const { root, outside } = makeWorkspace({ "hello.txt": "你好\u2028world\n" });
  const [files, shop] = await Promise.all(
    [courseServer(root, outside), SDK_SERVER].map(async (server) => {
      const channel = startServer(server);
      onTestFinished(channel.close);
      const connection = new Connection(channel);
      await initialize(connection);
      return connection;
    }),
  );
  expect(namesOf(await listTools(files))).toContain("read_file");
  expect((await callTool(files, "read_file", { path: "hello.txt" })).text).toContain("你好\u2028world");
  expect(await callTool(files, "read_file", { path: "missing.txt" })).toMatchObject({ isError: true });

  expect(namesOf(await listTools(shop))).toBe("stock.count crash");
  expect(await callTool(shop, "stock.count", { item: "tea" })).toEqual({ text: "tea: 3", isError: false });
}, 50_000);
