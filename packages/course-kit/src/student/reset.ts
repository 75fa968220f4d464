// `lab reset`: backs up a starter and puts it back as it shipped.
import { existsSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { writeSource, writeText } from "../lab/files.ts";
import { ANSWERS_PATH, type Lab, sourceDir } from "../lab/lab.ts";
import { shippedStarter } from "../lab/shipped.ts";
import type { Context } from "../ui/ui.ts";
import { newBackupFolder } from "./backup.ts";
import { forgetLab, readProgress } from "./progress.ts";

/** `lab reset`. Resolves to false if the student chose to keep their work. */
export async function reset(context: Context, lab: Lab, confirmed: boolean): Promise<boolean> {
  const { ui } = context;
  const dir = sourceDir(lab, "starter");
  // Whatever can refuse comes before anything changes.
  const { files, questions } = shippedStarter(lab);
  readProgress(context);

  const agreed =
    confirmed ||
    (await ui.confirm(
      `Put ${ui.shownPath(dir)} back as it shipped? Your work is backed up first.`,
      `要把 ${ui.shownPath(dir)} 恢复成初始状态吗？你的代码会先备份。`,
    ));
  if (!agreed) {
    ui.say("Nothing was changed. Answer y, or add --yes.", "未作任何改动。如需重置，请回答 y，或加上 --yes。");
    return false;
  }
  if (existsSync(dir)) {
    const backup = ui.shownPath(await backUp(context, lab, dir));
    ui.say(`Your work is saved in ${backup}`, `你的代码已备份到 ${backup}`);
    // The folder itself stays, because an editor or a shell may be in it.
    for (const name of readdirSync(dir)) rmSync(join(dir, name), { recursive: true });
  }
  writeSource(dir, files);
  if (!existsSync(join(lab.dir, ANSWERS_PATH))) writeText(join(lab.dir, ANSWERS_PATH), questions);
  forgetLab(context, lab);
  ui.say(`${lab.name} is back at its start.`, `${lab.name} 已恢复到初始状态。`, "green");
  return true;
}

/** Copies every file byte for byte. */
async function backUp(context: Context, lab: Lab, dir: string): Promise<string> {
  const backup = newBackupFolder(context, lab.name);
  // Not cpSync: in Node 22 on Windows, it crashes or copies nothing when a path is not ASCII.
  await cp(realpathSync(dir), backup, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
  return backup;
}
