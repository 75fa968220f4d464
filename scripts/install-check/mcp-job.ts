import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { AuditRecord, ChangeResult, ReadResult, SearchResult } from "@coding-agent/tools";
import { Client, type VersionNegotiationMode } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const BROKEN = "export const add = (a, b) => a - b; // 加法\r\n";
const SECRET = "install-check-secret";
const PROJECT = {
  "add.mjs": BROKEN,
  "check.mjs": 'import { add } from "./add.mjs";\nprocess.exitCode = add(2, 3) === 5 ? 0 : 1;\n',
  ".env": `KEY=${SECRET}\n`,
};
const POLICY = {
  version: 1,
  tools: {
    read_file: "allow",
    search_files: "allow",
    edit_file: "ask",
    undo_change: "ask",
    run_command: { mode: "ask", actions: { test: { argv: [process.execPath, "check.mjs"], timeoutMs: 30_000 } } },
  },
};

/** Finds, edits, tests and undoes through the MCP server at `bin`, on the old and the newest revision. Throws on any fault. */
export async function runMcpJob(bin: string, scratch: string): Promise<void> {
  mkdirSync(scratch, { recursive: true });
  for (const mode of ["legacy", { pin: "2026-07-28" }] as const) {
    const folder = mkdtempSync(resolve(scratch, "mcp-"));
    const session = new Session(folder, mode);
    try {
      await session.connect(resolve(bin));
      await doJob(session);
    } finally {
      await session.client.close();
    }
    checkAudit(readFileSync(join(folder, "state", "audit.ndjson"), "utf8"));
  }
}

/** An MCP client on a fresh project, with a user who gives `answer` to every question. */
class Session {
  readonly client: Client;
  readonly questions: string[] = [];
  answer: "accept" | "decline" = "accept";
  readonly #folder: string;

  constructor(folder: string, mode: VersionNegotiationMode) {
    this.#folder = folder;
    const options = { capabilities: { elicitation: {} }, versionNegotiation: { mode } };
    this.client = new Client({ name: "install-check", version: "1" }, options);
    this.client.setRequestHandler("elicitation/create", ({ params }) => {
      this.questions.push(params.message);
      return { action: this.answer, content: { allow: this.answer === "accept" } };
    });
  }

  async connect(bin: string): Promise<void> {
    const cwd = this.#folder;
    mkdirSync(join(cwd, "project"));
    for (const [name, text] of Object.entries(PROJECT)) writeFileSync(join(cwd, "project", name), text);
    writeFileSync(join(cwd, "policy.json"), JSON.stringify(POLICY));
    const args = [bin, "mcp", "--root", "project", "--policy", "policy.json", "--structured"];
    const env = { AGENT_STATE_DIR: join(cwd, "state") };
    await this.client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env }));
  }

  async result<Result>(name: string, input: Record<string, unknown>): Promise<Result> {
    const reply = await this.client.callTool({ name, arguments: input });
    assert.ok(!reply.isError, `${name} failed: ${JSON.stringify(reply.content)}`);
    return reply.structuredContent as Result;
  }

  async refusalCode(name: string, input: Record<string, unknown>): Promise<unknown> {
    const reply = await this.client.callTool({ name, arguments: input });
    assert.ok(reply.isError, `${name} was not refused`);
    return reply._meta?.["agent-tools/code"];
  }

  onDisk(path: string): string {
    return readFileSync(join(this.#folder, "project", path), "utf8");
  }
}

async function doJob(session: Session): Promise<void> {
  const runTest = async () => (await session.result<{ exitCode: number }>("run_command", { command: "test" })).exitCode;
  const { tools } = await session.client.listTools();
  assert.deepEqual(tools.map(({ name }) => name).sort(), [...Object.keys(POLICY.tools), "read_output"].sort());
  assert.equal(await runTest(), 1);
  assert.match(session.questions.at(-1) ?? "", /check\.mjs/);

  const { matches } = await session.result<SearchResult>("search_files", { pattern: "a - b|KEY=" });
  const path = "add.mjs";
  assert.deepEqual(
    matches.map((match) => match.path),
    [path],
  );
  const { content, sha256 } = await session.result<ReadResult>("read_file", { path });
  assert.equal(content, BROKEN);
  assert.equal(await session.refusalCode("read_file", { path: ".env" }), "PROTECTED_PATH");

  const edit = { path, edits: [{ oldText: "a - b", newText: "a + b" }], expectedSha256: sha256 };
  session.answer = "decline";
  assert.equal(await session.refusalCode("edit_file", edit), "APPROVAL_DENIED");
  assert.equal(session.onDisk(path), BROKEN);
  session.answer = "accept";
  const { changeId } = await session.result<ChangeResult>("edit_file", edit);
  assert.match(session.questions.at(-1) ?? "", /\n-export .* a - b.*\n\+export .* a \+ b/);
  assert.equal(session.onDisk(path), BROKEN.replace("a - b", "a + b"));
  assert.equal(await runTest(), 0);

  await session.result("undo_change", { changeId });
  assert.equal(session.onDisk(path), BROKEN);
  assert.equal(await runTest(), 1);
  assert.equal(session.questions.length, 6);
}

function checkAudit(log: string): void {
  const records: AuditRecord[] = log
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const requests = records.filter((record) => record.phase === "requested");
  const outcomes = records.filter((record) => record.phase !== "requested");
  assert.deepEqual(
    requests.map(({ id, context }) => [id, context.caller]),
    outcomes.map(({ id }) => [id, "mcp"]),
  );
  assert.deepEqual(
    outcomes.map((record) => [record.tool, record.phase === "failed" ? record.error.code : "ok", record.approver]),
    [
      ["run_command", "ok", "mcp-client"],
      ["search_files", "ok", undefined],
      ["read_file", "ok", undefined],
      ["read_file", "PROTECTED_PATH", undefined],
      ["edit_file", "APPROVAL_DENIED", "mcp-client"],
      ["edit_file", "ok", "mcp-client"],
      ["run_command", "ok", "mcp-client"],
      ["undo_change", "ok", "mcp-client"],
      ["run_command", "ok", "mcp-client"],
    ],
  );
  for (const text of [SECRET, "a - b", "a + b"]) assert.ok(!log.includes(text), `The audit log holds "${text}"`);
}
