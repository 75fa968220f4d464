// `lab new`: starts a lab from the template.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CourseError, readSource, writeSource } from "../lab/files.ts";
import { labFolders, lessonNumber, loadLab } from "../lab/lab.ts";
import { syncLab } from "../lab/sync.ts";
import type { Context } from "../ui/ui.ts";

const TEMPLATE = fileURLToPath(new URL("../../template", import.meta.url));

/** `lab new`: a small, whole lab that passes the gate, for its author to rewrite piece by piece. */
export function newLab({ courseDir, ui }: Context, name: string): void {
  checkName(courseDir, name);
  const number = lessonNumber(name);
  const words = name.slice(number.length + 1).replaceAll("-", " ");
  const title = words.charAt(0).toUpperCase() + words.slice(1);
  const fill = (text: string) =>
    text.replaceAll("{{name}}", name).replaceAll("{{number}}", number).replaceAll("{{title}}", title);

  const dir = join(courseDir, "labs", name);
  writeSource(dir, new Map([...readSource(TEMPLATE)].map(([path, text]) => [path, fill(text)])));
  syncLab(loadLab(courseDir, name));
  const [install, sync, gate] = ["install", `lab sync ${number}`, `verify:lesson ${number}`].map((words) =>
    ui.command(words),
  );
  ui.say(
    `Created ${ui.shownPath(dir)}\nRun ${install}, as it holds two new packages. After each edit: ${sync}, then ${gate}`,
    `已创建 ${ui.shownPath(dir)}\n其中有两个新的包，请运行 ${install}。每次修改后：先 ${sync}，再 ${gate}`,
  );
}

function checkName(courseDir: string, name: string): void {
  if (!/^\d{2,3}(-[a-z0-9]+)+$/.test(name)) {
    throw new CourseError({
      en: `${JSON.stringify(name)} cannot name a lab. Use a number and lower-case words, such as 16-some-topic.`,
      zh: `${JSON.stringify(name)} 不能用作实验名。请用课号加小写单词，例如 16-some-topic。`,
    });
  }
  const taken = labFolders(courseDir).find((other) => Number(lessonNumber(other)) === Number(lessonNumber(name)));
  if (taken) throw new CourseError({ en: `${taken} already has that number.`, zh: `这个课号已被 ${taken} 占用。` });
}
