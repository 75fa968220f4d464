// Counts what masking would hide in text that holds no real secret: this repository and its installed dependencies.
// `--list` prints each find.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Masker } from "../packages/tools/src/secrets/masker.ts";

const findSecrets = await new Masker(() => []).finder();

function count(title: string, paths: string[]): void {
  const total = { files: 0, bytes: 0, masks: 0, maskedFiles: 0 };
  for (const path of paths) {
    const bytes = readFileSync(path);
    if (bytes.includes(0)) continue;
    const text = bytes.toString();
    const spans = findSecrets(text);
    total.files++;
    total.bytes += bytes.length;
    total.masks += spans.length;
    total.maskedFiles += Number(spans.length > 0);
    for (const { start, end, what } of process.argv.includes("--list") ? spans : []) {
      console.log(
        `${path}: ${what}: ${JSON.stringify(text.slice(Math.max(start - 30, 0), Math.min(end + 10, start + 60)))}`,
      );
    }
  }
  const size = `${total.files} text files, ${(total.bytes / 1e6).toFixed(1)} MB`;
  console.log(`${title}: ${size}; ${total.masks} masks in ${total.maskedFiles} files`);
}

/** Links are passed over, so each package is counted once. */
function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesIn(path) : entry.isFile() ? [path] : [];
  });
}

count("Tracked", execFileSync("git", ["ls-files", "-z"], { encoding: "utf8" }).split("\0").slice(0, -1));
count("Dependencies", filesIn(join("node_modules", ".pnpm")));
