import type { Policy } from "@coding-agent/tools";

/**
 * What an agent needs to mend a failing test, and no more:
 * - list_files, search_files and read_file, freely;
 * - edit_file, only under src/, and only when a person says yes;
 * - run_command, freely, with the one action "test", which runs `testArgv` for up to 30 seconds.
 *
 * Agent 修复一个失败的测试所需的权限，一项也不多给：
 * - list_files、search_files 和 read_file：直接允许；
 * - edit_file：只限 src/ 之下，且要有人同意；
 * - run_command：直接允许，只有一个动作 "test"，它运行 `testArgv`，最多 30 秒。
 */
export function mendingPolicy(testArgv: string[]): Policy {
  // TODO 3: write the policy.
  // TODO 3：写出策略。
  throw new Error("EXERCISE_NOT_IMPLEMENTED：实现 Agent 循环");
}
