import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { project } from "./support/run.ts";
import { calls, says, standIn } from "./support/stand-in.ts";

const REASON = "This sends data out";
const read = calls("read_file", { path: "bug.md" });

/** A project whose policy lets `http_get` reach a listener of the test's own, which counts its connections. */
async function online(mode = "allow", more = (_host: string) => ({})) {
  const seen = { connections: 0 };
  const server = createServer((socket) => socket.destroy(void seen.connections++)).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const host = `127.0.0.1:${server.address().port}`;
  const tools = { read_file: "allow", http_get: { mode, hosts: [host], allowPrivateAddresses: true }, ...more(host) };
  const files = { "bug.md": "Open the address.\n", "long.md": "A long line of a log.\n".repeat(400) };
  return {
    ...project(files, { version: 1, tools }),
    seen,
    get: calls("http_get", { url: `https://${host}/?q=a\u200b` }),
  };
}

test("asks before each sending once text has been read, and about nothing else", async () => {
  const { start, get, seen } = await online();
  const model = await standIn(get, read, read, get, get, says("Done."));
  const agent = start(["go"], model.env);
  await agent.answer("Allow?", "y\n");
  await agent.answer("Allow?", "use the local copy\n");
  const { screen } = await agent.done;
  expect([seen.connections, screen.split(REASON).length - 1]).toEqual([2, 2]);
  expect(screen).toContain(`?q=a\\u{200b}"}\n${REASON}, and text from http_get, read_file`);
  expect(model.requests.at(-1).messages.at(-1).content).toMatch(/^APPROVAL_DENIED.*\nHint: .*use the local copy/);
});

test("adds its reason to the policy's own question, and asks no second one", async () => {
  const { start, get, seen } = await online("ask");
  const agent = start(["go"], (await standIn(read, get, says("Done."))).env);
  await agent.see(REASON);
  await agent.answer("Allow?", "y\n");
  expect([(await agent.done).code, seen.connections]).toEqual([0, 1]);
});

test("holds after compaction and a resume, also if its record is lost, until the user lifts it", async () => {
  const { run, get, seen, session } = await online();
  const model = await standIn(...Array(5).fill(calls("read_file", { path: "long.md" })), get, says("."));
  const { screen } = await run(["go"], { ...model.env, AGENT_CONTEXT_TOKENS: "8000" });
  expect(screen).toMatch(/Compacted[\s\S]*This sends data out/);
  expect(model.requests.at(-1).messages.at(-1).content).toContain("--may-send http_get");

  const file = session("untrusted.json");
  for (const harm of [() => {}, () => writeFileSync(file, '{"version":1,"sour'), () => rmSync(file)]) {
    harm();
    model.moves.push(get, says(`Step ${model.requests.length}.`));
    expect((await run(["--resume", "more"], model.env)).screen).toContain(REASON);
  }
  expect(seen.connections).toBe(0);
  model.moves.push(get, says(`Step ${model.requests.length}.`));
  await run(["--resume", "--may-send", "http_get", "more"], model.env);
  expect(seen.connections).toBe(1);
});

test("asks about a command only if the policy gives it hosts", async () => {
  const argv = [process.execPath, "-e", "console.log('ran')"];
  const { run } = await online("allow", (host) => {
    const sandbox = { hosts: [host], allowPrivateAddresses: true };
    const actions = { test: { argv }, install: { argv, sandbox, mode: "allow" } };
    return { run_command: { mode: "allow", actions }, run_shell: { mode: "allow", sandbox } };
  });
  const [offline, ...sending] = [{ command: "test" }, { command: "install" }, { command: ["install"] }];
  const moves = [offline, ...sending].map((input) => calls("run_command", input));
  const model = await standIn(read, ...moves, calls("run_shell", { script: "true" }), says("."));
  await run(["go"], model.env);
  const results = model.requests.slice(2).map(({ messages }) => messages.at(-1).content);
  expect(results.map((text) => /ran|--may-send/.exec(text)?.[0])).toEqual(["ran", ...Array(3).fill("--may-send")]);
});

test("a parent and its subagents share what they have read", async () => {
  const delegate = calls("delegate", { task: "Look." });
  for (const [moves, connections] of [
    [(get) => [delegate, read, says("Read."), get], 0],
    [(get) => [read, delegate, get, says("Tried.")], 0],
    [(get) => [delegate, get, says("Fetched.")], 1],
  ]) {
    const { run, get, seen } = await online();
    const { code, screen } = await run(["go"], (await standIn(...moves(get), says("Done."))).env);
    expect([code, seen.connections, screen.includes(REASON)]).toEqual([0, connections, connections === 0]);
  }
});
