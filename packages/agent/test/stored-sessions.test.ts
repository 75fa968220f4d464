import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { plantVersion2 } from "../../tools/test/support/old-journal.ts";
import { writeFiles } from "../src/files.ts";
import { project } from "./support/run.ts";
import { APIS, serve } from "./support/wire.ts";

const fixture = (name: string) => readFileSync(new URL(`fixtures/session-0.1.0/${name}`, import.meta.url), "utf8");

/** Puts in place the session that version 0.1.0 wrote. It ends in a broken call, after which that version could not go on. */
function store(stateDir: string, name: string, root: string, daysOld: number, more = {}): string {
  const dir = join(stateDir, "sessions", name);
  const state = JSON.stringify({ ...JSON.parse(fixture("session.json.txt")), root });
  writeFiles(dir, { "session.json": state, "log-1.jsonl": fixture("log-1.jsonl"), ...more });
  const then = new Date(Date.now() - daysOld * 86_400_000);
  for (const file of [...readdirSync(dir), "."]) utimesSync(join(dir, file), then, then);
  return dir;
}

test.each(APIS)(
  "a session of version 0.1.0 resumes over %s, however old, and its log is only added to",
  async (api) => {
    const { run, root, stateDir } = project();
    const dir = store(stateDir, "20260101000000000-abcd", root, 400);
    const model = await serve(api, { say: "Back." });
    const { code, screen } = await run(["--resume"], model.env);

    expect([code, model.refused, screen]).toEqual([0, [], expect.stringContaining("Back.")]);
    expect(JSON.stringify(model.requests[0])).toMatch(/What is in a.txt.*It says 你好.*And in b.txt.*INVALID_INPUT/);
    expect(readFileSync(join(dir, "log-1.jsonl"), "utf8").startsWith(fixture("log-1.jsonl"))).toBe(true);
  },
);

test("sessions that were not used for 30 days are deleted, unless they are open", async () => {
  const { run, stateDir } = project();
  const dirs = [
    store(stateDir, "20260101000000000-0001", "elsewhere", 31),
    store(stateDir, "20260101000000000-0002", "elsewhere", 29),
    store(stateDir, "20260101000000000-0003", "elsewhere", 31, { lock: String(process.pid) }),
    store(stateDir, "my-backup", "elsewhere", 31),
  ];
  await run(["go"], (await serve("chat", { say: "Hi." })).env);
  expect(dirs.map((dir) => existsSync(dir))).toEqual([false, true, true, true]);
});

test("AGENTS.md is limited in bytes, between characters, and by a small context", async () => {
  const { run } = project({ "AGENTS.md": `${"规".repeat(99)}\n`.repeat(120) });
  const model = await serve("chat", { say: "Hi." });
  await run(["go"], model.env);
  await run(["go"], { ...model.env, AGENT_CONTEXT_TOKENS: "12000" });
  const kept = model.requests.map(({ messages }) => /规[规\n]*(?=\n\[Cut here)/.exec(messages[0].content)[0]);
  expect(kept.map((text) => Buffer.byteLength(text))).toEqual([32_767, 9000]);
});

test("a session of version 0.1.0 is undone from the journal that it wrote", async () => {
  const { run, read, root, stateDir } = project({ "mine.txt": "" });
  const changes = (await plantVersion2("task", { root, stateDir })).map(({ changeId }) => changeId).reverse();
  const state = JSON.stringify({ ...JSON.parse(fixture("session.json.txt")), root, changes });
  store(stateDir, "20260101000000000-abcd", root, 1, { "session.json": state });
  expect((await run(["--undo"])).code).toBe(0);
  expect(["a.txt", "gone.txt", "data/rows"].map(read)).toEqual(["one\n", "gone\n", "rows\n"]);
});
