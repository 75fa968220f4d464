import { expect, onTestFinished, test, vi } from "vitest";
import type { ActionPolicy, SandboxPolicy } from "../../src/index.ts";
import { commandsOn, script } from "../support/commands.ts";
import { codeOf, executorOn } from "../support/fixtures.ts";
import { startHttpsServer } from "../support/https-server.ts";
import { describeInSandbox, shell } from "../support/sandbox.ts";

// Asks the proxy for each host in turn, as package managers do, and then tries the first without the proxy.
// The request is written by hand: Node 24's `https.get` hangs up if the server's handshake arrives too quickly.
const CLIENT = `const get = (target) => new Promise((done) =>
    http.request(process.env.HTTPS_PROXY, { method: "CONNECT", path: target }).on("connect", ({ statusCode }, socket) => {
      if (statusCode !== 200) return done(statusCode);
      const secure = tls.connect({ socket, host: "127.0.0.1", ca: process.env.CA });
      secure.write("GET / HTTP/1.0\\r\\n\\r\\n");
      done(require("stream/consumers").text(secure).then((reply) => reply.split("\\r\\n\\r\\n")[1]));
    }).end());
  (async () => {
    for (const target of process.argv.slice(1)) console.log(await get(target));
    net.connect(process.argv[1].split(":")[1], "127.0.0.1").on("error", ({ code }) => { console.log(code); process.exit(3); });
  })()`;

async function server(body: string) {
  const started = await startHttpsServer((_, response) => response.end(body));
  onTestFinished(started.close);
  return started;
}

const client = (CA: string, sandbox: SandboxPolicy): ActionPolicy =>
  script(CLIENT, { args: [{ type: "text", pattern: ".+", repeat: true }], env: { CA }, sandbox });

test("a host is written as for http_get", async () => {
  const actions = { get: { argv: ["x"], sandbox: { hosts: ["*.example.com"] } } };
  const policy = { version: 1, tools: { run_command: { mode: "allow", actions } } } as const;
  expect(await codeOf(executorOn({}, { policy }))).toBe("INVALID_POLICY");
});

describeInSandbox("sandbox.hosts", () => {
  test("a command reaches those hosts alone; the log names each one asked for, and the result those refused", async () => {
    const [listed, other, closed] = [await server("x".repeat(20_000)), await server("other"), await server("")];
    await closed.close();
    const get = client(listed.ca, { hosts: [listed.host, closed.host], allowPrivateAddresses: true });
    const { run, records } = await commandsOn({}, { get });
    expect((await run("get", listed.host, other.host, closed.host)).result).toMatchObject({
      exitCode: 3,
      stdout: `${"x".repeat(20_000)}\n403\n502\nECONNREFUSED\n`,
      notes: [
        expect.stringContaining(`"${other.host}" was refused`),
        expect.stringContaining("refused the connection"),
      ],
    });
    expect(other.sockets).toEqual([]);
    expect(records().at(-1).hosts).toEqual([
      { host: listed.host, allowed: true },
      { host: other.host, allowed: false },
      { host: closed.host, allowed: true },
    ]);
  });

  test("a private address needs allowPrivateAddresses: the action's own, or else that of http_get", async () => {
    const { host, ca, sockets } = await server("reached");
    const actions = {
      get: client(ca, { hosts: [host] }),
      strict: client(ca, { hosts: [host], allowPrivateAddresses: false }),
    };
    const { run, records } = await commandsOn({}, actions);
    expect((await run("get", host)).text).toMatch(/403\n.+not public: loopback.+allowPrivateAddresses/s);
    expect([sockets, records().at(-1).hosts]).toEqual([[], [{ host, allowed: false }]]);
    const loose = await commandsOn({}, actions, { tools: { http_get: { mode: "ask", allowPrivateAddresses: true } } });
    expect((await loose.run("get", host)).text).toContain("reached");
    expect((await loose.run("strict", host)).text).toContain("403");
  });

  test.each([
    ["install", "node_modules/a/i.js app/node_modules/b/i.js venv/lib/c.py package.json", 1],
    ["install", "node_modules/a/i.js .husky/pre-commit", 2],
    ["install", "node_modules/a/i.js .github/actions/x/node_modules/i.js", 2],
    ["install", "node_modules/a/.npmrc", 2],
    ["deploy", "node_modules/a/i.js", 2],
  ])("an approved %s that writes %s asks %i time(s) in all", async (name, files, questions) => {
    const approve = vi.fn(() => true);
    const action = { ...shell({ hosts: ["127.0.0.1:1"] }), mode: "ask" } as ActionPolicy;
    const tree = { "venv/pyvenv.cfg": "", "app/a": "", ".github/actions/x/a": "" };
    const { run } = await commandsOn(tree, { [name]: action }, { approve });
    const { result } = await run(name, `for f in ${files}; do mkdir -p $(dirname $f); echo 1 > $f; done`);
    expect([result, approve.mock.calls.length]).toMatchObject([{ changeId: expect.any(String) }, questions]);
  });

  test("an action that is set to ask shows its hosts, and no earlier answer stands for a yes", async () => {
    const approve = vi.fn(() => false);
    const { run } = await commandsOn(
      {},
      { get: { ...client("", { hosts: ["127.0.0.1:1"] }), mode: "ask" } },
      { approve },
    );
    await run("get", "127.0.0.1:1");
    expect(approve.mock.calls).toMatchObject([
      [{ mustAsk: true, summary: expect.stringContaining("HTTPS to 127.0.0.1:1 only") }],
    ]);
  });
});
