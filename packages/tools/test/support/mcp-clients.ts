import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client as Client2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, vi } from "vitest";
import { CLI_ARGS, parseLog, type Tree, workspace } from "./fixtures.ts";

export const NEWEST = "2026-07-28";
export const CLIENTS = ["1.x", "2.x on the old revision", "2.x on the newest revision"];

export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 40_000 });

interface ServerOptions {
  tree?: Tree;
  flags?: string[];
  policy?: object;
}

function serverOn({ tree, flags = [], policy }: ServerOptions) {
  const place = workspace(tree);
  const args = [...CLI_ARGS, "mcp", "--root", place.root, ...flags];
  if (policy) {
    fs.writeFileSync(join(place.base, "policy.json"), JSON.stringify({ version: 1, ...policy }));
    args.push("--policy", join(place.base, "policy.json"));
  }
  const records = () => parseLog(fs.readFileSync(join(place.stateDir, "audit.ndjson"), "utf8"));
  /** Each finished request as "tool outcome approver". */
  const outcomes = () =>
    records()
      .filter(({ phase }) => phase !== "requested")
      .map(({ tool, error, approver }) => `${tool} ${error?.code ?? "completed"} ${approver ?? ""}`.trim());
  const launch = { command: process.execPath, args, env: { AGENT_STATE_DIR: place.stateDir }, stderr: "ignore" };
  return { ...place, launch, records, outcomes };
}

/** An official client on a real server process. Without `answer` it cannot elicit. */
export async function connect(
  kind: string,
  options: ServerOptions & { answer?(message: string): unknown; capabilities?: object } = {},
) {
  const server = serverOn(options);
  const { answer, capabilities = answer ? { elicitation: {} } : {} } = options;
  const info = { name: "test", version: "1" };
  const mode = kind.includes("newest") ? { pin: NEWEST } : "legacy";
  const isFirst = kind === "1.x";
  const client = isFirst
    ? new Client1(info, { capabilities })
    : new Client2(info, { capabilities, versionNegotiation: { mode } });
  const questions: string[] = [];
  if (answer) {
    client.setRequestHandler(isFirst ? ElicitRequestSchema : "elicitation/create", async ({ params }) => {
      questions.push(params.message);
      const action = await answer(params.message);
      if (typeof action === "object") return action;
      return { action, ...(action === "accept" && { content: { allow: true } }) };
    });
  }
  onTestFinished(() => client.close());
  await client.connect(new (isFirst ? Stdio1 : Stdio2)(server.launch));
  if (!isFirst) expect(client.getNegotiatedProtocolVersion()).toBe(mode === "legacy" ? "2025-11-25" : NEWEST);
  // From now on the client checks each result against its tool's output schema.
  const { tools } = await client.listTools();

  async function call(name: string, input?: unknown, requestOptions?: object) {
    const params = { name, arguments: input };
    const result = await (isFirst
      ? client.callTool(params, undefined, requestOptions)
      : client.callTool(params, requestOptions));
    return { ...result, text: result.content[0].text };
  }
  return { ...server, client, tools, questions, call };
}

/** On the newest revision each request says who is asking. */
export function onNewest(params: object) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": NEWEST,
    "io.modelcontextprotocol/clientInfo": { name: "raw", version: "1" },
    "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
  };
  return { ...params, _meta };
}

/** A server process spoken to line by line, for what the official clients will not send. */
export function connectRaw(options: ServerOptions = {}) {
  const server = serverOn(options);
  const child = spawn(server.launch.command, server.launch.args, { env: { ...process.env, ...server.launch.env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const exited = once(child, "close");
  const lines: string[] = [];
  const errors: string[] = [];
  createInterface({ input: child.stdout }).on("line", (line) => lines.push(line));
  createInterface({ input: child.stderr }).on("line", (line) => errors.push(line));
  let lastId = 0;

  function post(method: string, params: object) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++lastId, method, params })}\n`);
    return lastId;
  }
  async function send(method: string, params: object) {
    const id = post(method, params);
    const reply = () => lines.map((line) => JSON.parse(line)).find((message) => message.id === id && !message.method);
    await eventually(() => expect(reply()).toBeDefined());
    return reply();
  }
  const callNewest = async (params: object) => (await send("tools/call", onNewest(params))).result;
  return { ...server, child, exited, lines, errors, post, send, callNewest };
}
