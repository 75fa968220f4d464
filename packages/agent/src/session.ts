// A session is a folder: its logs, and session.json with what else a resume needs. One process has it at a time.
import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { basename, join, resolve } from "node:path";
import envPaths from "env-paths";
import * as z from "zod";
import { AgentError } from "./errors.ts";
import { closeOpenCalls, type Message, parseJson } from "./messages.ts";
import type { openSession, SessionLog } from "./session-log.ts";

const stateSchema = z.object({
  version: z.literal(2),
  root: z.string(),
  policy: z.string().optional(),
  mine: z.boolean(),
  /** The conversation is in `log-<this>.jsonl`. Each compaction starts the next, and leaves the old one whole. */
  log: z.int(),
  usage: z.object({ requests: z.int(), input: z.number(), output: z.number(), estimated: z.boolean() }),
  /** The point that an undo goes back to. */
  checkpoint: z.string().optional(),
  undone: z.boolean().optional(),
});

/** Version 1 listed the ids of its changes. The first of them serves as a checkpoint. */
const version1 = stateSchema
  .extend({ version: z.literal(1), changes: z.array(z.string()) })
  .transform(({ changes, ...state }) => ({ ...state, version: 2 as const, checkpoint: changes[0] }));

export type SessionState = z.infer<typeof stateSchema>;

/** The tools' state folder, which no tool can read even if it lies in the workspace. */
export function stateFolder(env: NodeJS.ProcessEnv): string {
  const usual = envPaths("coding-agent-tools", { suffix: "" });
  return resolve(env.AGENT_STATE_DIR || (process.platform === "linux" ? usual.log : usual.data));
}

export class Session {
  readonly dir: string;
  readonly state: SessionState;
  /** The conversation, without the system prompt. */
  messages: Message[] = [];
  #log?: SessionLog;
  #openLog?: (file: string) => SessionLog;

  private constructor(dir: string, state: SessionState) {
    this.dir = dir;
    this.state = state;
    lock(join(dir, "lock"));
  }

  static start(stateDir: string, about: Pick<SessionState, "root" | "policy" | "mine">): Session {
    const name = `${new Date().toISOString().replace(/\D/g, "")}-${randomBytes(2).toString("hex")}`;
    const dir = join(stateDir, "sessions", name);
    fs.mkdirSync(dir, { recursive: true, mode: 0o700 });
    const usage = { requests: 0, input: 0, output: 0, estimated: false };
    return new Session(dir, { version: 2, ...about, log: 1, usage });
  }

  /** The newest session in `root` that `fits`. */
  static resume(stateDir: string, root: string, fits = (_: SessionState, _name: string) => true): Session | undefined {
    const sessions = join(stateDir, "sessions");
    for (const name of fs.existsSync(sessions) ? fs.readdirSync(sessions).sort().reverse() : []) {
      const file = join(sessions, name, "session.json");
      const saved = fs.existsSync(file) ? parseJson(fs.readFileSync(file, "utf8")) : undefined;
      if ((saved as { root?: unknown } | undefined)?.root !== root) continue;
      const state = stateSchema.or(version1).safeParse(saved);
      if (!state.success)
        throw new AgentError(`${file} is not a session of version 1 or 2.`, `${file} 不是版本 1 或 2 的会话。`);
      if (fits(state.data, name)) return new Session(join(sessions, name), state.data);
    }
    return undefined;
  }

  /** The tools record it with each change and each request. */
  get name(): string {
    return basename(this.dir);
  }

  /** Reads the conversation. `open` is the product's `openSession`, or a student's. */
  load(open: typeof openSession, key: string | undefined): void {
    this.#openLog = (file) => open(file, key ? [key] : []);
    this.#log = this.#openLog(this.#logFile(this.state.log));
    this.messages = closeOpenCalls(this.#log.messages);
  }

  add(message: Message): void {
    this.#log?.append(message);
    this.messages.push(message);
    // Not before the first message: an empty session must not hide the last real one from --resume.
    if (this.messages.length === 1) this.save();
  }

  /** Goes on with a compacted conversation. A kill half way leaves the old log in force. */
  replace(messages: Message[]): void {
    const file = this.#logFile(this.state.log + 1);
    fs.rmSync(file, { force: true });
    const log = this.#openLog?.(file);
    for (const message of messages) log?.append(message);
    this.state.log++;
    this.save();
    this.#log = log;
    this.messages = messages;
  }

  save(): void {
    const file = join(this.dir, "session.json");
    fs.writeFileSync(`${file}.tmp`, JSON.stringify(this.state), { mode: 0o600, flush: true });
    fs.renameSync(`${file}.tmp`, file);
  }

  close(): void {
    const isKept = fs.existsSync(join(this.dir, "session.json"));
    fs.rmSync(isKept ? join(this.dir, "lock") : this.dir, { recursive: true, force: true, maxRetries: 3 });
  }

  #logFile(number: number): string {
    return join(this.dir, `log-${number}.jsonl`);
  }
}

/** The file holds its owner's process id, so a lock that a kill left behind is seen to be stale. */
function lock(file: string): void {
  const owner = fs.existsSync(file) ? Number(fs.readFileSync(file, "utf8")) : 0;
  if (owner > 0 && isRunning(owner)) {
    throw new AgentError(
      `This session is open in process ${owner}. If that is no agent, delete ${file}`,
      `这个会话正被进程 ${owner} 使用。如果那不是 Agent，请删除 ${file}`,
    );
  }
  fs.writeFileSync(file, String(process.pid));
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
