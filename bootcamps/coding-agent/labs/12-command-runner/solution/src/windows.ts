import { spawnSync } from "node:child_process";
import { join } from "node:path";

export const IS_WINDOWS: boolean = process.platform === "win32";

/**
 * Windows has no process groups. This ends a process and its descendants; call it only while `pid` is running.
 * Windows 没有进程组。这个函数结束一个进程及其后代；只能在 `pid` 还在运行时调用。
 */
export function killWindowsTree(pid: number): void {
  const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
  spawnSync(taskkill, ["/pid", String(pid), "/t", "/f"]);
}
