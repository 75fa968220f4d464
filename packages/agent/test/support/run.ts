// Runs the agent in this process, on a real folder, with a terminal that a test can type on.
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough, Writable } from "node:stream";
import { expect, onTestFinished, vi } from "vitest";
import { writeFiles } from "../../src/files.ts";
import { agentMain } from "../../src/main.ts";

export const EDITS_FREELY = {
  version: 1,
  tools: { read_file: "allow", edit_file: "allow", write_file: "allow", delete_file: "allow", move_file: "allow" },
};

export function project(files = {}, policy?: object) {
  const base = realpathSync.native(mkdtempSync(join(tmpdir(), "agent-test-")));
  onTestFinished(() => rmSync(base, { recursive: true, force: true, maxRetries: 3 }));
  const [root, stateDir] = [join(base, "repo"), join(base, "state")];
  writeFiles(root, files);
  if (policy) writeFiles(base, { "policy.json": JSON.stringify(policy) });
  const flags = policy ? ["--policy", join(base, "policy.json")] : [];

  function start(args: string[], env = {}, { isTTY = true, ...host } = {}) {
    let screen = "";
    let seen = 0;
    const input = Object.assign(new PassThrough(), { isTTY });
    const write = (piece, _, done) => done(void (screen += piece));
    const output = Object.assign(new Writable({ write }), { isTTY });
    const variables = { LANG: "en", INIT_CWD: root, AGENT_STATE_DIR: stateDir, ...env };
    const running = agentMain({ args: [...flags, ...args], env: variables, input, output, ...host });
    async function see(text: string) {
      await vi.waitFor(() => expect(screen.slice(seen)).toContain(text), { timeout: 40_000, interval: 10 });
      seen = screen.indexOf(text, seen) + text.length;
    }
    const answer = (prompt: string, keys: string) => see(prompt).then(() => void input.write(keys));
    return { input, see, answer, done: running.then((code) => ({ code, screen })) };
  }

  /** With nobody at the terminal. */
  function run(args: string[], env = {}, host = {}) {
    const agent = start(args, env, { isTTY: false, ...host });
    agent.input.end();
    return agent.done;
  }

  const session = (...names: string[]) =>
    join(stateDir, "sessions", readdirSync(join(stateDir, "sessions")).sort().at(-1), ...names);
  return { base, root, stateDir, start, run, session, read: (path: string) => readFileSync(join(root, path), "utf8") };
}
