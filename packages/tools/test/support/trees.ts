// The fixtures that need no test runner, so that the scripts can use them too.
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

/** A path's content; `{ link }` makes a link, and a name that ends in "/" a folder. */
export type Tree = Record<string, string | Uint8Array | { link: string }>;

export function plant(folder: string, tree: Tree) {
  const links: [target: string, path: string][] = [];
  for (const [name, content] of Object.entries(tree)) {
    const path = join(folder, name);
    fs.mkdirSync(name.endsWith("/") ? path : dirname(path), { recursive: true });
    if (typeof content === "object" && "link" in content) links.push([content.link, path]);
    else if (!name.endsWith("/")) fs.writeFileSync(path, content);
  }
  // On Windows a link to a folder is a junction, which needs no privilege. Other systems ignore the type.
  for (const [target, path] of links)
    fs.symlinkSync(target, path, isFolder(resolve(path, "..", target)) ? "junction" : "file");
}

function isFolder(path: string) {
  return fs.existsSync(path) && fs.statSync(path).isDirectory();
}

/** Every file and link under a folder; bytes are shown as latin1, so any difference shows. */
export function snapshot(folder: string, top = folder): Record<string, string> {
  const entries = fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    const name = relative(top, path).replaceAll(sep, "/");
    if (entry.isDirectory()) return [[`${name}/`, ""], ...Object.entries(snapshot(path, top))];
    if (entry.isSymbolicLink()) return [[name, `-> ${fs.readlinkSync(path)}`]];
    return [[name, entry.isFile() ? fs.readFileSync(path, "latin1") : "special"]];
  });
  return Object.fromEntries(entries);
}

/** Node's arguments for running a TypeScript file of this repository against the package's source. */
export function sourceArgs(file: URL) {
  const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
  return ["--conditions=coding-agent-source", "--import", tsx, fileURLToPath(file)];
}

/** Node's arguments for one of bundle.ts's programs. Where none was built, the source is run. */
export function programArgs(name: string, source: URL) {
  const folder = process.env.BUNDLED_PROGRAMS;
  return folder ? [join(folder, `${name}.js`)] : sourceArgs(source);
}

/** One pixel. */
export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==",
  "base64",
);
