// Turns each link to something that the edition leaves out into plain text.
import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { deadLinks, type LinkTargets } from "../../gate/links.ts";
import type { EditionFiles } from "../../lab/edition.ts";
import { CourseError } from "../../lab/files.ts";

export function removeDeadLinks(root: string, files: EditionFiles): void {
  const paths = [...files.keys()];
  const pathOf = (file: string) => relative(root, file).replaceAll(sep, "/");
  const folders = new Set([
    "",
    ...paths.flatMap((path) => path.split("/").map((_, end, names) => names.slice(0, end).join("/"))),
  ]);
  const edition: LinkTargets = {
    has: (file) => files.has(pathOf(file)) || folders.has(pathOf(file)),
    read: (file) => new TextDecoder().decode(files.get(pathOf(file))).replaceAll("\r\n", "\n"),
  };
  // The site's own pages link to its routes, which are not files.
  for (const path of paths.filter((each) => each.endsWith(".md") && !each.startsWith("site/"))) {
    const file = join(root, path);
    const dead = new Set(deadLinks(file, edition.read(file), edition));
    if (dead.size === 0) continue;
    let text = edition.read(file);
    for (const link of dead) {
      const target = resolve(dirname(file), link.replace(/#.*/, ""));
      const comesLater = pathOf(target).startsWith("bootcamps/") && existsSync(target) && !edition.has(target);
      text = unlink(
        text,
        link,
        comesLater ? (path.endsWith(".zh-CN.md") ? "（尚未发布）" : " (not released yet)") : "",
      );
    }
    const [left] = deadLinks(file, text, edition);
    if (left)
      throw new CourseError(`${path} links to ${left}, which the edition leaves out. Write it as [text](target).`);
    files.set(path, Buffer.from(text));
  }
}

function unlink(text: string, link: string, note: string): string {
  const target = `<?${link.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")}>?`;
  const label = "((?:[^\\[\\]]|\\[[^\\[\\]]*\\])*)";
  return text
    .replace(new RegExp(`!?\\[${label}\\]\\(${target}(?: "[^"]*")?\\)`, "g"), `$1${note}`)
    .replace(new RegExp(`^\\[[^\\]]+\\]: +${target}( .*)?$`, "gm"), "");
}
