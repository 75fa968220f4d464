import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { createExecutor } from "@coding-agent/tools";
import { expect, onTestFinished, test } from "vitest";
import { parseLog, SECRET, workspace } from "../../packages/tools/test/support/fixtures.ts";
import { collectorSink } from "../central-audit.ts";

/** An OTLP/HTTP receiver on loopback. `state` can be changed while it runs. */
async function startCollector(state: string) {
  const collector = { state, url: "", logs: [], tokens: new Set(), onBatch() {} };
  const server = createServer(async (request, response) => {
    const { resourceLogs } = await json(request);
    if (collector.state === "hanging up") return request.socket.destroy();
    if (collector.state === "silent") return;
    if (collector.state === "refusing") return response.writeHead(401).end();
    collector.onBatch();
    collector.tokens.add(request.headers.authorization);
    collector.logs.push(...resourceLogs.flatMap(({ scopeLogs }) => scopeLogs.flatMap(({ logRecords }) => logRecords)));
    response.writeHead(200, { "content-type": "application/json" }).end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  collector.url = `http://127.0.0.1:${server.address().port}/v1/logs`;
  return collector;
}

async function agentReportingTo(state: string, options = {}) {
  const collector = await startCollector(state);
  const { root, base, stateDir } = workspace({ "a.txt": SECRET });
  const file = join(base, "audit.ndjson");
  const losses = [];
  const executor = await createExecutor({
    root,
    stateDir,
    policy: { version: 1, tools: { read_file: "allow", write_file: "allow" } },
    audit: [file, collectorSink({ url: collector.url, onLost: (count) => losses.push(count), ...options })],
  });
  onTestFinished(() => executor.close());
  return {
    collector,
    executor,
    read: (path) => executor.execute({ tool: "read_file", input: { path } }),
    write: (path) => executor.execute({ tool: "write_file", input: { path, content: SECRET } }),
    files: () => fs.readdirSync(root).sort(),
    log: () => fs.readFileSync(file, "utf8"),
    lost: () => losses.reduce((sum, count) => sum + count, 0),
  };
}

test("the collector gets the same records as the file", async () => {
  const agent = await agentReportingTo("up", { headers: { authorization: "Bearer class-7" } });
  const [, refused] = await Promise.all([agent.read("a.txt"), agent.read("../x"), agent.write("b"), agent.write("c")]);
  await agent.executor.close();

  const { logs, tokens } = agent.collector;
  expect(logs).toHaveLength(8);
  // The same lines as in the file, except that the hashes of results and files are keyed too.
  const withoutHashes = (lines: string[]) =>
    lines.map((line) => line.replace(/"sha256":"\w+"(,"keyed":true)?/g, "")).sort();
  const bodies = logs.map(({ body }) => body.stringValue);
  expect(withoutHashes(bodies)).toEqual(withoutHashes(agent.log().trimEnd().split("\n")));
  expect(bodies.join()).not.toMatch(/"sha256":"\w+"}/);
  expect(logs.find(({ eventName }) => eventName === "agent.tool.failed")).toMatchObject({
    severityNumber: 13,
    attributes: [
      { key: "agent.request.id", value: { stringValue: refused.id } },
      { key: "agent.tool", value: { stringValue: "read_file" } },
      { key: "error.type", value: { stringValue: "PARENT_SEGMENT" } },
    ],
  });
  expect([...tokens]).toEqual(["Bearer class-7"]);
  expect(JSON.stringify(logs)).not.toContain(SECRET);
  expect(agent.lost()).toBe(0);
});

test("a change waits until the collector has its record", async () => {
  const agent = await agentReportingTo("up");
  const filesAtEachBatch = [];
  agent.collector.onBatch = () => filesAtEachBatch.push(agent.files());
  await agent.write("b");
  await agent.executor.close();
  expect(filesAtEachBatch).toEqual([["a.txt"], ["a.txt", "b"]]);
});

test.each(["hanging up", "silent", "refusing"])(
  "with the collector %s, reads go on and changes stop",
  async (state) => {
    const agent = await agentReportingTo(state, { timeoutMs: 300 });
    expect((await agent.read("a.txt")).ok).toBe(true);
    expect((await agent.write("b")).text).toMatch(/^AUDIT_FAILED: Nothing was run\. The audit collector did not/);
    await agent.executor.close();
    expect(agent.files()).toEqual(["a.txt"]);
    expect(parseLog(agent.log()).map(({ phase }) => phase)).toEqual(["requested", "completed", "requested", "failed"]);
    expect(agent.lost()).toBe(3);
  },
);

test("changes resume when the collector is back", async () => {
  const agent = await agentReportingTo("refusing");
  expect((await agent.write("b")).ok).toBe(false);
  agent.collector.state = "up";
  expect((await agent.write("c")).ok).toBe(true);
  expect(agent.files()).toEqual(["a.txt", "c"]);
});

test('with whenDown "continue" a change goes ahead, and the loss is reported', async () => {
  const agent = await agentReportingTo("refusing", { whenDown: "continue" });
  expect((await agent.write("b")).ok).toBe(true);
  await agent.executor.close();
  expect(parseLog(agent.log())).toHaveLength(2);
  expect(agent.lost()).toBe(2);
});
