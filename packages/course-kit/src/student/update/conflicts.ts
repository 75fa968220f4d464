// Conflicts of `lab update` that the student has not settled. Each is a `.new` file beside one of their own.
import { join } from "node:path";
import { isStudentsFile } from "../../lab/edition.ts";
import { listFiles } from "../../lab/files.ts";
import type { Context } from "../../ui/ui.ts";

export const NEW_VERSION = ".new";

/** The files that the student writes in, from the top of the checkout. */
export function studentsFiles(root: string): string[] {
  const paths = listFiles(join(root, "bootcamps"), (path) => path.endsWith("node_modules/"));
  return paths.map((path) => `bootcamps/${path}`).filter(isStudentsFile);
}

/** Names each one that lies in `folder`, apart from those of the files in `except`. Returns whether there were any. */
export function remindOfConflicts({ root, ui }: Context, folder: string = root, except: string[] = []): boolean {
  const open = studentsFiles(root)
    .filter((path) => path.endsWith(NEW_VERSION) && !except.includes(path.slice(0, -NEW_VERSION.length)))
    .map((path) => join(root, path))
    .filter((file) => file.startsWith(folder));
  for (const file of open.map((each) => ui.shownPath(each))) {
    ui.say(
      `An update's conflict is still open. Carry the course's changes over from ${file}, then delete that file.`,
      `更新留下的冲突还没有处理。请把 ${file} 里课程的修改搬进你的文件，然后删除它。`,
      "yellow",
    );
  }
  return open.length > 0;
}
