import { createHmac } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { sha256 } from "../../src/core/hash.ts";
import { type AuditEntry, type AuditRecord, type AuditSink, readAuditLog } from "../../src/index.ts";
import { executorOn, parseLog, plant, snapshot, sourceArgs, startNode, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";

const policy = { version: 1, tools: { read_file: "allow", write_file: "allow" } } as const;

async function entriesOf(file: string) {
  const found = { entries: [] as AuditEntry[], unreadable: [] as number[] };
  for await (const entry of readAuditLog(file, { onUnreadableLine: (line) => found.unreadable.push(line) }))
    found.entries.push(entry);
  return found;
}

/** As the manual says to confirm a value. */
function keyedHash(stateDir: string, text: string) {
  const key = Buffer.from(fs.readFileSync(join(stateDir, "audit.key"), "utf8").trim(), "hex");
  return { sha256: createHmac("sha256", key).update(sha256(text)).digest("hex"), keyed: true };
}

test("no guess at an input can be confirmed without the key, nor at anything that a sink is sent", async () => {
  const sent: AuditRecord[] = [];
  const { stateDir, base } = workspace();
  const audit = [join(base, "log"), { write: (record: AuditRecord) => void sent.push(record) }];
  for (const path of ["a", "b"]) {
    const { call } = await executorOn({}, { policy, audit, stateDir });
    await call("write_file", { path, content: "48213" });
    await call("search_files", { pattern: "48213" });
    await call("nonsense", "48213");
  }
  const local = parseLog(fs.readFileSync(join(base, "log"), "utf8"));
  const inputs = JSON.stringify(local.map(({ input }) => input));
  expect(inputs + JSON.stringify(sent)).not.toContain(sha256("48213"));
  expect(inputs.split(keyedHash(stateDir, "48213").sha256)).toHaveLength(7);
  expect(sent[1]).toMatchObject({ result: { keyed: true }, files: [{ path: "a", ...keyedHash(stateDir, "48213") }] });
  expect(JSON.stringify(sent)).not.toContain(local[1].result.sha256);
  if (process.platform !== "win32") expect(fs.statSync(join(stateDir, "audit.key")).mode & 0o777).toBe(0o600);
});

test("a log that the first release wrote is read whole", async () => {
  const { entries, unreadable } = await entriesOf(
    fileURLToPath(new URL("fixtures/released/audit.ndjson", import.meta.url)),
  );
  expect(entries.map(({ requested, outcome }) => `${requested?.tool} ${outcome?.phase}`)).toEqual([
    "write_file completed",
    "search_files completed",
    "read_file failed",
  ]);
  expect(entries[0]?.requested?.input).toEqual({ path: "a.txt", content: { bytes: 4, sha256: sha256("text") } });
  expect(unreadable).toEqual([]);
});

test("the log is private, and names files by path and hash", async () => {
  const { call, records, stateDir } = await executorOn({}, { policy });
  await call("write_file", { path: "a.txt", content: "text" });
  const [requested, completed] = records();
  expect(requested.input).toEqual({ path: "a.txt", content: { bytes: 4, ...keyedHash(stateDir, "text") } });
  expect(requested.policy).toBe(sha256(JSON.stringify(policy)));
  expect(completed.files).toEqual([{ path: "a.txt", sha256: sha256("text") }]);
  expect(completed).not.toHaveProperty("approver");
  if (process.platform !== "win32") expect(fs.statSync(join(stateDir, "audit.ndjson")).mode & 0o777).toBe(0o600);
});

test("a rename is logged under both its names", async () => {
  const { call, records } = await executorOn({ a: "text" }, { approve: () => true });
  await call("apply_patch", { patch: "diff --git a/a b/b\nrename from a\nrename to b\n" });
  expect(records()[1].files).toEqual([
    { path: "a", sha256: null },
    { path: "b", sha256: sha256("text") },
  ]);
});

test("a tool does not run if its request cannot be recorded, and the other sinks learn why", async () => {
  const seen: AuditRecord[] = [];
  const folder = workspace().base;
  const { call, root } = await executorOn(
    {},
    { policy, audit: [folder, { write: (record) => void seen.push(record) }] },
  );
  expect((await call("write_file", { path: "a", content: "" })).error).toMatchObject({ code: "AUDIT_FAILED" });
  expect(snapshot(root)).toEqual({});
  expect(seen).toMatchObject([{ phase: "requested" }, { phase: "failed", error: { code: "AUDIT_FAILED" } }]);
});

test("a side effect waits for a durable record; a lost outcome is only a warning", async () => {
  const seen: unknown[] = [];
  const audit: AuditSink = {
    async write({ phase }, { durable }) {
      if (phase !== "requested") throw new Error("gone");
      seen.push([durable, snapshot(root)]);
    },
  };
  const { call, root } = await executorOn({}, { policy, audit });
  expect(await call("write_file", { path: "a", content: "a" })).toMatchObject({
    ok: true,
    warnings: [expect.stringContaining("not recorded")],
  });
  await call("read_file", { path: "a" });
  expect(seen).toEqual([
    [true, {}],
    [false, { a: "a" }],
  ]);
});

test("a torn line costs no later record, and a log that was rotated is begun anew", async () => {
  const { call, stateDir, records } = await executorOn({ a: "a" });
  const file = join(stateDir, "audit.ndjson");
  plant(stateDir, { "audit.ndjson": '{"v":1,"time":"2026-' });
  const { id } = await call("read_file", { path: "a" });
  expect(await entriesOf(file)).toMatchObject({ entries: [{ requested: { id }, outcome: { id } }], unreadable: [1] });
  fs.renameSync(file, `${file}.1`);
  await call("read_file", { path: "a" });
  expect(records()).toHaveLength(2);
});

test("version 1 of the log is read, also when saved with a byte-order mark and CRLF", async () => {
  const line = (id: string, rest: string) =>
    `{"v":1,"time":"2026-01-01T00:00:00.000Z","id":"${id}",${rest},"tool":"read_file"}`;
  const asked = (id: string) => line(id, '"phase":"requested","input":{"path":"a"},"context":{},"policy":"00"');
  const lines = [
    asked("crashed"),
    asked("b"),
    '{"v":2}',
    `{"v":1,"ti${line("b", '"phase":"failed","durationMs":1,"error":{"code":"NOT_FOUND"}')}`,
  ];
  const { root } = workspace({ log: `\uFEFF${lines.join("\r\n")}` });
  const { entries, unreadable } = await entriesOf(join(root, "log"));
  expect(entries.map(({ requested, outcome }) => [requested?.id, outcome?.phase])).toEqual([
    ["b", "failed"],
    ["crashed", undefined],
  ]);
  expect(unreadable).toEqual([3, 4]);
});

test("several processes share one log without tearing a line", async () => {
  needs("atomic append");
  const { root, stateDir } = workspace();
  const args = [...sourceArgs(new URL("../support/logger.ts", import.meta.url)), root, stateDir];
  const runs = await Promise.all([1, 2, 3].map(() => startNode(args).done));
  expect(runs.map(({ code, stderr }) => [code, stderr])).toEqual(Array(3).fill([0, ""]));
  const records = parseLog(fs.readFileSync(join(stateDir, "audit.ndjson"), "utf8"));
  expect([records.length, new Set(records.map(({ id }) => id)).size]).toEqual([3_000, 1_500]);
});
