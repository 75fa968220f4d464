import { type ChildProcess, spawn } from "node:child_process";
import { ToolError } from "@coding-agent/tools";
import { IS_WINDOWS, killWindowsTree } from "./windows.ts";

export interface RunOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  /**
   * For both streams together. Exactly this many bytes are allowed.
   * 两个流合计。恰好这么多字节是允许的。
   */
  maxOutputBytes: number;
}

export interface CommandResult {
  /**
   * Null when a signal ended the program.
   * 程序被信号结束时为 null。
   */
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

const REASONS = {
  NOT_FOUND: "The program could not be started",
  COMMAND_TIMEOUT: "The command ran too long and was stopped",
  OUTPUT_TOO_LARGE: "The command wrote too much and was stopped",
};
type Problem = keyof typeof REASONS;

/**
 * Runs `argv` with no shell and no standard input, and collects both streams to their end. Any exit code is a result.
 * Rejects with `failure(problem, stdout, stderr)`, holding the output so far and no more than the limit.
 * However the program ends, what it started ends too, and no timer is left.
 *
 * 运行 `argv`：不经过 shell，不提供标准输入，两个输出流都要读到结束。任何退出码都是正常结果。
 * 失败时以 `failure(problem, stdout, stderr)` reject，带上已有的输出，但不超过上限。
 * 无论程序怎样结束，它启动的进程都要一起结束，也不能留下定时器。
 */
export async function runBounded(argv: string[], options: RunOptions): Promise<CommandResult> {
  // #region exercise
  // TODO: in the lesson's four stages. Run the tests after each. 按课文的四个阶段来写，每写完一个就跑一次测试。
  // TODO 1: start the program and collect its output. 启动程序并收集输出。(result)
  // TODO 2: count the bytes, and stop it at the limit. 统计字节数，超限就终止它。(output-limit)
  // TODO 3: stop it with a timer. 用定时器终止它。(timeout)
  // TODO 4: end its whole process group. 结束它的整个进程组。(grandchildren)
  const [program, ...args] = argv as [string, ...string[]];
  const { cwd, env } = options;
  // Detached, the child leads a new process group, which its own children join.
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"], detached: !IS_WINDOWS });

  let problem: Problem | undefined;
  const stop = (reason: Problem) => {
    problem ??= reason;
    killTree(child);
  };
  const timer = setTimeout(() => stop("COMMAND_TIMEOUT"), options.timeoutMs);

  let room = options.maxOutputBytes;
  const chunks = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].on("data", (chunk: Buffer) => {
      // A negative end would count from the back.
      chunks[stream].push(chunk.subarray(0, Math.max(room, 0)));
      room -= chunk.length;
      if (room < 0) stop("OUTPUT_TOO_LARGE");
    });
  }

  child.on("error", () => stop("NOT_FOUND"));
  // "close" waits for the pipes, which a grandchild may still hold.
  child.on("exit", () => killTree(child));
  const exitCode = await new Promise<number | null>((resolve) => child.on("close", resolve));
  clearTimeout(timer);

  // Decoded once, at the end: a chunk can stop in the middle of a character.
  const stdout = Buffer.concat(chunks.stdout).toString();
  const stderr = Buffer.concat(chunks.stderr).toString();
  if (problem) throw failure(problem, stdout, stderr);
  return { exitCode, stdout, stderr };
  // #endregion
}

// #region solution-only
function killTree({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return;
  try {
    // A negative id names the whole group.
    if (!IS_WINDOWS) process.kill(-pid, "SIGKILL");
    else if (exitCode === null) killWindowsTree(pid);
  } catch {
    // The group is already empty.
  }
}
// #endregion

function failure(problem: Problem, stdout: string, stderr: string): ToolError {
  return new ToolError(problem, REASONS[problem], { details: { stdout, stderr } });
}
