// Runs the agent's demo for the front page, so that the page shows what this checkout really prints.
import { spawnSync } from "node:child_process";
import { CourseError } from "../../packages/course-kit/src/lab/files.ts";
import { escapeHtml } from "../html.ts";
import type { Locale } from "../pages.ts";

/** A class for each kind of line, after the colours that the agent uses in a terminal. */
const KINDS = { task: /^> /, call: /^→ /, added: /^\+/, removed: /^-/, quiet: /^( |@@|diff )/ };

export function agentRunHtml(root: string, locale: Locale): string {
  const args = ["--import", "tsx", "--conditions=coding-agent-source", "scripts/agent.ts", "--demo", "--lang", locale];
  const env = { ...process.env, NO_COLOR: "1", FORCE_COLOR: undefined };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: root, env, encoding: "utf8" });
  const start = stdout.search(/^> /m);
  if (status !== 0 || start < 0)
    throw new CourseError(`The front page shows \`pnpm agent --demo\`, which failed:\n${stdout}${stderr}`);
  return stdout
    .slice(start)
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => {
      const [kind = "said"] = Object.entries(KINDS).find(([, pattern]) => pattern.test(line)) ?? [];
      return `<span class="${kind}">${escapeHtml(line)}</span>`;
    })
    .join("");
}
