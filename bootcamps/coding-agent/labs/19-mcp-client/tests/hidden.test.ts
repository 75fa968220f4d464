import { expect, test } from "vitest";
import { callTool, initialize, listTools, offerTools, VERSIONS } from "#lab";
import { fakeServer, rejection, tool } from "./fake-server.ts";

test("many-requests: twelve requests, some cancelled, some answered, the rest ended", async () => {
  const server = fakeServer();
  const [shared, late] = [new AbortController(), new AbortController()];
  const requests = [];
  for (let n = 0; n < 12; n++) requests.push(await server.request("job", { n }, (n % 4 ? late : shared).signal));
  const values = { 10: false, 1: 0, 6: "" };
  for (const n of [10, 1, 6]) {
    server.say({ id: requests[n].sent.id, method: "sampling/createMessage", params: {} });
    server.say({ id: requests[n].sent.id, result: values[n] });
    server.say({ id: requests[n].sent.id, error: { code: 1, message: "a second reply" } });
  }
  shared.abort("enough");
  await requests[0].outcome();
  server.die("SIGKILL");

  for (const [n, { outcome }] of requests.entries()) {
    const unanswered = n % 4 ? rejection(/SIGKILL.*服务器已退出/) : { rejected: "enough" };
    expect(await outcome()).toEqual(n in values ? values[n] : unanswered);
  }
  late.abort();
  const cancelled = server.sent.filter(({ method }) => method === "notifications/cancelled");
  expect(cancelled.map(({ params }) => params.requestId)).toEqual([0, 4, 8].map((n) => requests[n].sent.id));
  expect(server.sent.filter(({ error }) => error?.code === -32601)).toHaveLength(3);
});

test("idle-server: serves a ping, and notices the end, while no request waits", async () => {
  const server = fakeServer();
  for (const line of ["true", "[1]", "  ", "{not json}"]) server.print(line);
  server.say({ id: null, error: { code: -32700, message: "Parse error" } });
  server.say({ id: "", method: "ping" });
  const stop = new AbortController();
  const refused = await server.request("job", {}, stop.signal);
  server.say({ id: refused.sent.id, error: { code: 0, message: "No" } });
  expect(await refused.outcome()).toEqual(rejection(/服务器报错/));
  stop.abort();
  server.die("exit code 0");
  expect(await (await server.request("job")).outcome()).toEqual(rejection(/exit code 0.*服务器已退出/));
  expect(server.sent).toEqual([{ jsonrpc: "2.0", id: "", result: {} }, refused.sent]);
});

test("whole-session: every version, many pages and other kinds of block", async () => {
  for (const protocolVersion of [...VERSIONS, "2025-01-01", undefined]) {
    const server = fakeServer(() => ({ protocolVersion }));
    const { outcome } = await server.start(initialize(server.connection));
    expect(await outcome()).toEqual(VERSIONS.includes(protocolVersion) ? undefined : rejection(/协议版本不受支持/));
  }

  const content = [{ type: "audio" }, { type: "text", text: " a " }, { type: "resource_link", text: "unseen" }];
  const server = fakeServer((method, { cursor = "30" }) =>
    method === "tools/call"
      ? { content, isError: true }
      : { tools: cursor % 2 ? [] : [tool(`t${cursor}`)], nextCursor: cursor === "0" ? undefined : String(cursor - 1) },
  );
  const tools = await server.soon(listTools(server.connection));
  expect(tools).toEqual(Array.from({ length: 16 }, (_, n) => tool(`t${30 - 2 * n}`)));
  expect(await server.soon(callTool(server.connection, "t0", {}))).toEqual({
    text: "[audio not shown]\n a \n[resource_link not shown]",
    isError: true,
  });
});

test("other-offers: judges the finished name, and no other", () => {
  const server = "s".repeat(50);
  const name = (end: string) => `mcp__${server}__${end}`;
  const listed = ["1234567a", "1234567b", "x y", "x:y", "Q", "q", "gone!!!!", "constructor"].map((name) => tool(name));
  const modes = { [name("1234567")]: "allow", [name("x_y")]: "deny", Q: "deny", q: "allow" };
  const offers = offerTools(server, listed, [name("gone___"), "Q"], modes);
  expect(offers.map(({ name, mode, tool }) => [name, mode, tool.name])).toEqual([
    [name("1234567"), "allow", "1234567a"],
    [name("Q"), "ask", "Q"],
    [name("q"), "ask", "q"],
    [name("constru"), "ask", "constructor"],
  ]);
  expect(offerTools(server, listed, [name("gone___"), "Q"], modes), "a second call starts afresh").toEqual(offers);
});
