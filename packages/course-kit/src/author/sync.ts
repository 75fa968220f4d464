// `lab sync`: derives starters again, and says what changed.
import { findLab, listLabs, loadLab } from "../lab/lab.ts";
import { syncLab } from "../lab/sync.ts";
import type { Context } from "../ui/ui.ts";

/** `lab sync`. Returns whether every starter is now up to date. */
export function sync({ courseDir, ui }: Context, lesson: string | undefined): boolean {
  let synced = true;
  for (const name of lesson === undefined ? listLabs(courseDir) : [findLab(courseDir, lesson)]) {
    const { changed, edited } = syncLab(loadLab(courseDir, name));
    if (edited.length > 0) {
      const reset = ui.labCommand("reset", name);
      ui.say(
        `${name}: left as it is, because ${edited.join(", ")} was edited. ${reset} backs that work up and replaces it.`,
        `${name}：未作改动，因为 ${edited.join("、")} 被编辑过。${reset} 会先备份再替换。`,
      );
      synced = false;
    } else if (changed.length > 0) {
      ui.say(`${name}: updated ${changed.join(", ")}`, `${name}：已更新 ${changed.join("、")}`);
    } else {
      ui.say(`${name}: up to date`, `${name}：已是最新`);
    }
  }
  return synced;
}
