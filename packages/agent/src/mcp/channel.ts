// Starts an MCP server as a child process, and carries lines to and from it.
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import spawn from "cross-spawn";

export interface Channel {
  send(line: string): void;
  /** `onEnd` is called once, when the server has gone for any reason. */
  listen(onLine: (line: string) => void, onEnd: (reason: string) => void): void;
  close(): Promise<void>;
}

export interface Server {
  command: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
}

/** What programs need in order to start. Any other variable may hold a key, such as the model's. */
const PASSED_ON =
  /^(PATH|PATHEXT|HOME|USER|LOGNAME|SHELL|LANG|TMPDIR|TEMP|TMP|SystemRoot|SystemDrive|ComSpec|USERPROFILE|(LOCAL)?APPDATA|ProgramFiles)$/i;
const MAX_LINE_CHARACTERS = 16 * 1024 * 1024;
const LOG_CHARACTERS = 2000;
const GRACE_MS = 2000;

/** `log()` gives the end of what the server wrote to its standard error. */
export function startServer({ command, args = [], env, cwd }: Server): Channel & { log(): string } {
  const ours = Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)));
  // cross-spawn can also start a .cmd file on Windows, which npx is.
  const child = spawn(command, args, { cwd, env: { ...ours, ...env } });
  const { stdin, stdout, stderr } = child as ChildProcessWithoutNullStreams;
  let log = "";
  stderr.setEncoding("utf8").on("data", (text: string) => (log = (log + text).slice(-LOG_CHARACTERS)));
  // A write to a dead server fails, and `ended` already reports that.
  stdin.on("error", () => {});

  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(error.message));
    child.on("close", (code, signal) => resolve(signal ?? `exit code ${code}`));
  });
  // "close" waits for the pipes, which a process that the server started may hold open for ever.
  child.on("exit", () => setTimeout(() => [stdout.destroy(), stderr.destroy()], GRACE_MS / 4).unref());

  return {
    log: () => log.trim(),
    send: (line) => void stdin.write(`${line}\n`),
    listen(onLine, onEnd) {
      let unfinished = "";
      let fault: string | undefined;
      stdout.setEncoding("utf8").on("data", (text: string) => {
        const lines = text.split("\n");
        lines[0] = unfinished + lines[0];
        unfinished = lines.pop() ?? "";
        for (const line of lines) onLine(line);
        if (unfinished.length <= MAX_LINE_CHARACTERS) return;
        fault = `it sent a line of more than ${MAX_LINE_CHARACTERS} characters`;
        stdout.destroy();
        child.kill("SIGKILL");
      });
      void ended.then((reason) => onEnd(fault ?? reason));
    },
    async close() {
      // The end of its input asks a server to exit. One that stays is asked again with a signal, and then killed.
      stdin.end();
      const timers = [setTimeout(() => child.kill(), GRACE_MS), setTimeout(() => child.kill("SIGKILL"), 2 * GRACE_MS)];
      await ended;
      timers.forEach(clearTimeout);
    },
  };
}
