import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { timestamp, writeSource } from "../lab/files.ts";
import { type Lab, sourceDir } from "../lab/lab.ts";
import { deriveStarter } from "../lab/starter.ts";
import type { Context } from "../ui/ui.ts";
import { forgetLab, readProgress } from "./progress.ts";

/** `lab reset`. Resolves to false if the student chose to keep their work. */
export async function reset(context: Context, lab: Lab, confirmed: boolean): Promise<boolean> {
  const { ui } = context;
  const dir = sourceDir(lab, "starter");
  // Whatever can refuse comes before anything changes.
  const starter = deriveStarter(lab);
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
    const backup = ui.shownPath(backUp(context, lab, dir));
    ui.say(`Your work is saved in ${backup}`, `你的代码已备份到 ${backup}`);
    // The folder itself stays, because an editor or a shell may be in it.
    for (const name of readdirSync(dir)) rmSync(join(dir, name), { recursive: true });
  }
  writeSource(dir, starter);
  forgetLab(context, lab);
  ui.say(`${lab.name} is back at its start.`, `${lab.name} 已恢复到初始状态。`, "green");
  return true;
}

/** Copies every file byte for byte into a folder that no other backup has. */
function backUp({ stateDir }: Context, lab: Lab, dir: string): string {
  const backups = join(stateDir, "backups");
  mkdirSync(backups, { recursive: true });
  const backup = mkdtempSync(join(backups, `${lab.name}-${timestamp()}-`));
  cpSync(realpathSync(dir), backup, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
  return backup;
}
