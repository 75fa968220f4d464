// Runs before the rest of the kit is loaded, which an old Node cannot even do. So it imports nothing.

/** Vite needs 20.19, or else 22.12 or later. Returns what to tell a user whose `version` is not that. */
export function nodeProblem(version: string): string | undefined {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return undefined;
  return [
    `✗ Node ${version} is too old. Install the LTS version from https://nodejs.org, then open a new terminal.`,
    `✗ Node ${version} 版本太旧。请从 https://nodejs.org 安装 LTS 版本，然后重新打开终端。`,
  ].join("\n");
}

export function requireNode(): void {
  const problem = nodeProblem(process.versions.node);
  if (!problem) return;
  console.error(problem);
  process.exit(1);
}
