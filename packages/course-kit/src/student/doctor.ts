import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { probeSandbox, runProcess } from "@coding-agent/tools/internal";
import type { Localized } from "../lab/manifest.ts";
import type { Context } from "../ui/ui.ts";

interface Examination {
  name: Localized;
  /** Whether the labs cannot be done without it. */
  required: boolean;
  /** Resolves to what was found, or rejects with what is wrong. */
  probe: (context: Context) => Promise<string>;
  remedy: Localized;
}

const EXAMINATIONS: Examination[] = [
  {
    name: { en: "Node", zh: "Node" },
    required: true,
    probe: async () => atLeast("20.19", process.versions.node),
    remedy: {
      en: "Install Node 20.19 or later from https://nodejs.org.",
      zh: "请从 https://nodejs.org 安装 Node 20.19 或更高版本。",
    },
  },
  {
    name: { en: "pnpm", zh: "pnpm" },
    required: true,
    probe: async () => atLeast("10", await versionOf("pnpm")),
    remedy: { en: "Run: npm install --global pnpm@10", zh: "请运行：npm install --global pnpm@10" },
  },
  {
    name: { en: "git", zh: "git" },
    required: false,
    probe: () => versionOf("git"),
    remedy: {
      en: "You need it to update the course. Install it from https://git-scm.com.",
      zh: "更新课程时需要它。请从 https://git-scm.com 安装。",
    },
  },
  {
    name: { en: "ripgrep", zh: "ripgrep" },
    required: true,
    probe: async ({ courseDir }) => {
      const entry = createRequire(join(courseDir, "package.json")).resolve("@vscode/ripgrep");
      return versionOf((await import(pathToFileURL(entry).href)).rgPath);
    },
    remedy: {
      en: "It comes with the course's packages. Run: pnpm install --force",
      zh: "它随课程的依赖一起安装。请运行：pnpm install --force",
    },
  },
  {
    name: { en: "links", zh: "符号链接" },
    required: false,
    probe: async () => makeLink(),
    remedy: {
      en: 'On Windows, search Settings for "Developer Mode" and turn it on. Elsewhere, point TMPDIR at a disk that supports links.',
      zh: "Windows：在“设置”中搜索并打开“开发人员模式”。其他系统：把 TMPDIR 指向支持符号链接的磁盘。",
    },
  },
  {
    name: { en: "sandbox", zh: "沙箱" },
    required: false,
    probe: async () => {
      const status = await probeSandbox();
      if (!status.available) throw new Error(status.reason);
      return "bubblewrap";
    },
    remedy: {
      en: "No lab needs it, but lab grade is safer with it. On Linux or WSL 2, install the bubblewrap package.",
      zh: "做实验用不到它，但 lab grade 有了它更安全。在 Linux 或 WSL 2 上安装 bubblewrap 软件包即可。",
    },
  },
];

/** `lab doctor`. Resolves to whether everything that the labs need is there. */
export async function doctor(context: Context): Promise<boolean> {
  const { ui } = context;
  let ready = true;
  for (const { name, required, probe, remedy } of EXAMINATIONS) {
    try {
      ui.line(`✓ ${ui.pick(name)} ${await probe(context)}`.trimEnd(), "green");
    } catch (error) {
      const [reason] = (error as Error).message.split("\n");
      ui.line(`${required ? "✗" : "!"} ${ui.pick(name)}: ${reason}`, required ? "red" : "yellow");
      ui.line(`  ${ui.pick(remedy)}`);
      if (required) ready = false;
    }
  }
  if (ready) ui.say("\nReady for the labs. Start with: pnpm lab", "\n可以开始做实验了：pnpm lab");
  else ui.say("\nMend what is marked ✗, then run this again.", "\n请先解决标有 ✗ 的问题，再运行一次。");
  return ready;
}

async function versionOf(program: string): Promise<string> {
  const request = { cwd: process.cwd(), env: process.env, timeoutMs: 30_000, maxOutputBytes: 65_536 };
  const { exitCode, stdout } = await runProcess({ argv: [program, "--version"], ...request });
  const version = /\d+(\.\d+)+/.exec(String(stdout))?.[0];
  if (exitCode !== 0 || !version) throw new Error(`"${program} --version" failed`);
  return version;
}

function atLeast(oldest: string, version: string): string {
  if (version.localeCompare(oldest, "en", { numeric: true }) < 0) throw new Error(`${version} < ${oldest}`);
  return version;
}

function makeLink(): string {
  const dir = mkdtempSync(join(tmpdir(), "lab-doctor-"));
  try {
    symlinkSync("target", join(dir, "link"), "file");
    return "";
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
