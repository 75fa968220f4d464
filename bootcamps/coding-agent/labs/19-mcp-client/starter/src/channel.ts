// Starts a server, and carries lines to and from it. Nothing here is left to write.
// 启动服务器，与它收发一行行文本。这个文件已经写好。
import { spawn } from "node:child_process";

export interface Channel {
  /** Sends one line. It adds the line end, and never throws. 发送一行；换行符由它补上，它不会抛出异常。 */
  send(line: string): void;
  /** `onEnd` is called once, when the server has gone for any reason. 不论服务器因何退出，`onEnd` 都会被调用一次。 */
  listen(onLine: (line: string) => void, onEnd: (reason: string) => void): void;
  /** Ends the server. 结束服务器。 */
  close(): Promise<void>;
}

export interface Server {
  command: string;
  args?: string[];
  env?: Record<string, string>;
}

/** A server gets only these of our variables. The others may hold keys. 只传这几个环境变量，其余的可能含有密钥。 */
const PASSED_ON = /^(PATH|HOME|TMPDIR|TEMP|SystemRoot|USERPROFILE)$/i;

export function startServer({ command, args = [], env }: Server): Channel {
  const ours = Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)));
  const child = spawn(command, args, { env: { ...ours, ...env }, stdio: ["pipe", "pipe", "inherit"] });
  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(error.message));
    child.on("close", (code, signal) => resolve(signal ?? `exit code ${code}`));
  });
  // A write to a dead server fails, but `ended` already reports that. 向已退出的服务器写入会失败，`ended` 已经报告了。
  child.stdin.on("error", () => {});

  return {
    send: (line) => void child.stdin.write(`${line}\n`),
    listen(onLine, onEnd) {
      let unfinished = "";
      child.stdout.setEncoding("utf8").on("data", (text: string) => {
        const lines = (unfinished + text).split("\n");
        unfinished = lines.pop() ?? "";
        for (const line of lines) onLine(line);
      });
      void ended.then(onEnd);
    },
    async close() {
      // The end of its input tells a server to exit. One that stays is killed. 关闭输入就是请它退出；不退出就强制结束。
      child.stdin.end();
      const timer = setTimeout(() => child.kill("SIGKILL"), 2000);
      await ended;
      clearTimeout(timer);
    },
  };
}
