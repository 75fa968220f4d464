// `lab watch`: listens for saves and for keys.
import { basename, dirname } from "node:path";
import { watch as watchFiles } from "chokidar";
import { LITTER } from "../lab/files.ts";
import { type Lab, loadLab, sourceDir } from "../lab/lab.ts";
import type { Suite } from "../lab/manifest.ts";
import type { Context } from "../ui/ui.ts";
import { labAfter } from "./current-lab.ts";
import { Screen } from "./watch-screen.ts";

/** One save can be several events: write a draft, remove the file, rename the draft. */
const SETTLE_MS = 50;
const QUIT_KEYS = ["q", "\x03", "\x04"];

type Ending = "next" | "quit";

/** `lab watch` */
export async function watch(context: Context, first: Lab, suite: Suite, poll: boolean): Promise<void> {
  const { stdin, env } = context.ui.terminal;
  if (stdin.isTTY) stdin.setRawMode?.(true);
  stdin.setEncoding("utf8");
  try {
    let lab = first;
    while ((await watchLab(context, lab, suite, poll || onWindowsDrive(lab, env))) === "next") {
      lab = loadLab(lab.courseDir, labAfter(lab) ?? lab.name);
    }
  } finally {
    if (stdin.isTTY) stdin.setRawMode?.(false);
    stdin.destroy();
  }
}

/** WSL hears nothing of what a Windows editor saves under /mnt. */
function onWindowsDrive(lab: Lab, env: NodeJS.ProcessEnv): boolean {
  return env.WSL_DISTRO_NAME !== undefined && lab.dir.startsWith("/mnt/");
}

async function watchLab(context: Context, lab: Lab, suite: Suite, usePolling: boolean): Promise<Ending> {
  const screen = new Screen(context, lab, suite);
  // The parent of src, so that the watch outlives src being removed and put back.
  const starter = dirname(sourceDir(lab, "starter"));
  const ignored = (path: string) => /^(node_modules|ANSWERS\.md)$/.test(basename(path)) || LITTER.test(basename(path));
  const watcher = watchFiles(starter, { ignored, ignoreInitial: true, followSymlinks: false, usePolling });
  let settling: NodeJS.Timeout | undefined;
  watcher.on("all", () => {
    clearTimeout(settling);
    settling = setTimeout(() => screen.rerun(), SETTLE_MS);
  });
  watcher.on("error", (error) => {
    context.ui.say(
      `Saves may be missed (${error}). Try --poll.`,
      `可能监听不到保存（${error}）。请试试 --poll。`,
      "yellow",
    );
  });
  try {
    await new Promise<void>((resolve) => watcher.once("ready", resolve));
    screen.rerun();
    return await takeKeys(context, lab, screen);
  } finally {
    clearTimeout(settling);
    await Promise.all([screen.stop(), watcher.close()]);
  }
}

function takeKeys({ ui }: Context, lab: Lab, screen: Screen): Promise<Ending> {
  return new Promise((resolve) => {
    const end = (ending: Ending) => {
      ui.terminal.stdin.off("data", onKeys).pause();
      resolve(ending);
    };
    const onKeys = (keys: string) => {
      // An arrow or function key is an escape sequence, which may end in a letter.
      if (keys.startsWith("\x1b")) return;
      for (const key of keys.normalize("NFKC").toLowerCase()) {
        if (QUIT_KEYS.includes(key)) return end("quit");
        if (key === "n" && labAfter(lab)) return end("next");
        if (key === "n") ui.say("This is the last lesson.", "这已经是最后一课。");
        if (key === "h") screen.hint();
        if (key === "r") screen.rerun();
      }
    };
    ui.terminal.stdin.on("data", onKeys).resume();
  });
}
