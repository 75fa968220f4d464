// Copies the manual and the example policies into the package, so that an installed copy has its own.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));
const top = join(here, "..", "..");

const ABOUT_THE_COURSE = /^docs\/(?:students|instructors|lab-authors)\./;
/** Code is matched too, so that what only looks like a link in it stays as it is. */
const CODE_OR_LINK = /^```[\s\S]*?^```|`[^`\n]*`|\[((?:[^[\]`]|`[^`\n]*`)*)\]\(([^)\s]+)\)/gm;

export function copyManual() {
  const filesIn = (folder) =>
    readdirSync(join(top, folder), { withFileTypes: true }).flatMap((entry) =>
      entry.isFile() ? `${folder}/${entry.name}` : [],
    );
  const files = [...filesIn("docs"), ...filesIn("examples/policies")].filter((file) => !ABOUT_THE_COURSE.test(file));

  for (const folder of ["docs", "examples"]) rmSync(join(here, folder), { recursive: true, force: true });
  for (const file of files) {
    // In the package, its own folder is the top.
    const text = readFileSync(join(top, file), "utf8").replaceAll("../packages/tools/", "../");
    mkdirSync(dirname(join(here, file)), { recursive: true });
    writeFileSync(join(here, file), file.endsWith(".md") ? withLiveLinks(text, files) : text);
  }
}

/** A link to something that only the repository holds becomes plain text. */
function withLiveLinks(page, files) {
  return page.replace(CODE_OR_LINK, (whole, label, target) => {
    if (target === undefined || /^(?:[a-z]+:|#)/.test(target)) return whole;
    const path = posix.join("docs", target.split("#")[0]);
    const isShipped = files.includes(path) || /^(?:src\/|policy\.schema\.json$|examples\/policies\/?$)/.test(path);
    return isShipped ? whole : label;
  });
}
