import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Approver, createExecutor } from "@coding-agent/tools";
import { type AgentOptions, type AgentRun, runAgent } from "./loop.ts";
import { mendingPolicy } from "./policy.ts";
import { PROJECT, TASK, TEST_ARGV } from "./project.ts";

export interface DemoOptions extends Pick<AgentOptions, "model" | "signal" | "onMessage"> {
  approve: Approver;
}

/**
 * Lets a model work on a temporary copy of PROJECT. `passes` is our own run of the test, not the model's word.
 * 让模型在 PROJECT 的临时副本上工作。`passes` 是我们自己运行测试的结果，不是模型的说法。
 */
export async function mendProject({ approve, ...options }: DemoOptions): Promise<AgentRun & { passes: boolean }> {
  const scratch = mkdtempSync(join(tmpdir(), "agent-loop-"));
  try {
    const root = join(scratch, "project");
    for (const [path, text] of Object.entries(PROJECT)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    const stateDir = join(scratch, "state");
    const executor = await createExecutor({ root, stateDir, approve, policy: mendingPolicy(TEST_ARGV) });
    try {
      const run = await runAgent({ ...options, executor, task: TASK });
      const test = await executor.execute({ tool: "run_command", input: { command: "test" } }, options);
      return { ...run, passes: test.ok && (test.result as { exitCode: number | null }).exitCode === 0 };
    } finally {
      await executor.close();
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
