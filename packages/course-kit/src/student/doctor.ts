// `lab doctor`: checks this machine, and gives a remedy for each thing that is wrong.
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { probeSandbox, runProcess } from "@coding-agent/tools/internal";
import { coursePackages } from "../lab/lab.ts";
import type { Localized } from "../lab/manifest.ts";
import { pnpmVersion } from "../ui/launcher.ts";
import type { Context } from "../ui/ui.ts";
import { syncServiceOf } from "./synced-folder.ts";

interface Check {
  name: Localized;
  /** Whether the labs cannot be done without it. */
  required: boolean;
  applies?: (context: Context) => boolean;
  /** Resolves to what was found, or rejects with what is wrong. */
  probe: (context: Context) => Promise<string>;
  remedy: Localized | ((error: Error) => Localized);
}

const CMD = process.platform === "win32" ? ".cmd" : "";

const CHECKS: Check[] = [
  {
    // One that cannot run the labs at all is stopped earlier, by cli/node-version.ts.
    name: { en: "Node", zh: "Node" },
    required: false,
    probe: async () => atLeast("22", process.versions.node),
    remedy: {
      en: "The labs run on it, but it gets no more security fixes. Install the LTS version from https://nodejs.org.",
      zh: "实验可以运行，但这个版本已不再有安全更新。建议从 https://nodejs.org 安装 LTS 版本。",
    },
  },
  {
    name: { en: "pnpm", zh: "pnpm" },
    required: true,
    probe: async (context) => atLeast("10", pnpmVersion(context.ui.terminal.env) ?? (await versionOf("pnpm", context))),
    remedy: {
      en: `Run npm${CMD} install --global pnpm@10, or type npx${CMD} -y pnpm@10 wherever you see pnpm.`,
      zh: `请运行 npm${CMD} install --global pnpm@10，或者把命令里的 pnpm 换成 npx${CMD} -y pnpm@10。`,
    },
  },
  {
    name: { en: "git", zh: "git" },
    required: false,
    probe: (context) => versionOf("git", context),
    remedy: {
      en: "Without it, the course can be updated only from a zip. Install it from https://git-scm.com.",
      zh: "没有它，就只能用 zip 更新课程。请从 https://git-scm.com 安装。",
    },
  },
  {
    name: { en: "ripgrep", zh: "ripgrep" },
    required: true,
    applies: (context) => coursePackages(context).includes("@vscode/ripgrep"),
    probe: async (context) => {
      const entry = createRequire(join(context.courseDir, "package.json")).resolve("@vscode/ripgrep");
      return versionOf((await import(pathToFileURL(entry).href)).rgPath, context);
    },
    remedy: {
      en: "It comes with the course's packages. Run: pnpm install --force",
      zh: "它随课程的依赖一起安装。请运行：pnpm install --force",
    },
  },
  {
    name: { en: "folder", zh: "所在文件夹" },
    required: false,
    probe: async ({ root, ui }) => {
      const service = syncServiceOf(root, ui.terminal.env);
      if (service) throw new Error(ui.t(`the course lies in ${service}`, `课程位于 ${service} 中`));
      return "";
    },
    remedy: {
      en: "A synced folder locks files, breaks links and uploads node_modules. Move the course out of it, for example to C:\\code or ~/code, and delete its node_modules.",
      zh: "同步盘会锁住文件、破坏链接，还会上传 node_modules。请把课程移到别处（例如 C:\\code 或 ~/code），再删除其中的 node_modules。",
    },
  },
  {
    name: { en: "links", zh: "链接" },
    required: false,
    probe: async () => makeLink(),
    remedy: {
      en: "The tests make links in the temporary folder. Point TEMP (Windows) or TMPDIR at a disk that has them, such as NTFS.",
      zh: "测试要在临时目录里创建链接。请把 TEMP（Windows）或 TMPDIR 指向支持链接的磁盘，例如 NTFS。",
    },
  },
  {
    name: { en: "sandbox", zh: "沙箱" },
    required: false,
    probe: async () => {
      const status = await probeSandbox();
      if (!status.available) throw new Error(status.reason, { cause: status.remedy });
      return "bubblewrap";
    },
    remedy: ({ cause }) => sandboxRemedy(String(cause)),
  },
];

/** Resolves to whether everything that the labs need is there. */
export async function doctor(context: Context): Promise<boolean> {
  const { ui } = context;
  let ready = true;
  for (const { name, required, applies, probe, remedy } of CHECKS) {
    if (applies?.(context) === false) continue;
    try {
      ui.line(`✓ ${ui.pick(name)} ${await probe(context)}`.trimEnd(), "green");
    } catch (error) {
      const [reason] = (error as Error).message.split("\n");
      ui.line(`${required ? "✗" : "!"} ${ui.pick(name)}: ${reason}`, required ? "red" : "yellow");
      const advice = typeof remedy === "function" ? remedy(error as Error) : remedy;
      ui.line(`  ${ui.withCommands(ui.pick(advice))}`);
      if (required) ready = false;
    }
  }
  if (!ready) {
    ui.say("\nMend what is marked ✗, then run this again.", "\n请先解决标有 ✗ 的问题，再运行一次。");
    return false;
  }
  ui.say(`\nReady for the labs. Start with: ${ui.command("lab")}`, `\n可以开始做实验了：${ui.command("lab")}`);
  if (ui.launcher.split(" ")[0] !== "pnpm") {
    const { launcher } = ui;
    ui.say(`Wherever a lesson says pnpm, type: ${launcher}`, `课文里写 pnpm 的地方，请改为输入：${launcher}`);
  }
  return true;
}

/** The probe's `steps` are in English, and elsewhere than on Linux they concern a policy, which a student has not written. */
function sandboxRemedy(steps: string): Localized {
  const why = {
    en: "No lab needs it. The agent's shell does, and so does marking.",
    zh: "做实验用不到它；agent 的 shell 和评分需要它。",
  };
  if (process.platform !== "linux") {
    return {
      en: `${why.en} It needs Linux, such as WSL 2 or a virtual machine.`,
      zh: `${why.zh}它只能在 Linux 上使用，例如 WSL 2 或虚拟机。`,
    };
  }
  return {
    en: `${why.en} The commands are in docs/sandbox.md.\n  ${steps}`,
    zh: `${why.zh}请安装 bubblewrap；Ubuntu 24.04 还要放开 AppArmor 对用户命名空间的限制。命令见 docs/sandbox.md。\n  ${steps}`,
  };
}

async function versionOf(program: string, { root, ui }: Context): Promise<string> {
  const request = { cwd: root, env: ui.terminal.env, timeoutMs: 30_000, maxOutputBytes: 65_536 };
  const { exitCode, stdout } = await runProcess({ argv: [program, "--version"], ...request });
  const version = /\d+(\.\d+)+/.exec(String(stdout))?.[0];
  if (exitCode !== 0 || !version) throw new Error(`"${program} --version" failed`);
  return version;
}

function atLeast(oldest: string, version: string): string {
  if (version.localeCompare(oldest, "en", { numeric: true }) < 0) throw new Error(`${version} < ${oldest}`);
  return version;
}

/** The kind of link that the labs make. On Windows it needs no privilege. */
function makeLink(): string {
  const dir = mkdtempSync(join(tmpdir(), "lab-doctor-"));
  try {
    symlinkSync(mkdtempSync(join(dir, "target-")), join(dir, "link"), "junction");
    return "";
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
