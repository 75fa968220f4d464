// Runs before the rest of the kit is loaded, which an old Node cannot even do. So it has no static import.

/** Vite needs 20.19, or else 22.12 or later. Returns what to tell a user whose `version` is not that. */
export function nodeProblem(version: string): string | undefined {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return undefined;
  return [
    `✗ Node ${version} is too old. Install the LTS version from https://nodejs.org, then open a new terminal.`,
    `✗ Node ${version} 版本太旧。请从 https://nodejs.org 安装 LTS 版本，然后重新打开终端。`,
  ].join("\n");
}

async function windowsProblem(version: string): Promise<string | undefined> {
  if (process.platform !== "win32") return undefined;
  const { cannotDelete } = await import("@coding-agent/tools/internal");
  if (!cannotDelete(version)) return undefined;
  return [
    `✗ Node ${version} on Windows fails to delete files. Install the LTS version from https://nodejs.org, then open a new terminal.`,
    `✗ Windows 上的 Node ${version} 删除文件时会出错。请从 https://nodejs.org 安装 LTS 版本，然后重新打开终端。`,
  ].join("\n");
}

/** Only the labs need Vite, so the agent runs on a few more versions. */
export async function requireNode({ needsVite = true }: { needsVite?: boolean } = {}): Promise<void> {
  const version = process.versions.node;
  const problem = (needsVite && nodeProblem(version)) || (await windowsProblem(version));
  if (!problem) return;
  console.error(problem);
  process.exit(1);
}
