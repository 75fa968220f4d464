// npx tsx scripts/false-alarms.ts [--list] REPOSITORY…
// Counts the masks that a model would meet in the tracked text files of each repository. `--list` prints each one.
import { execFileSync } from "node:child_process";
import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Masker } from "../packages/tools/src/secrets/masker.ts";
import { WorkspaceSecrets } from "../packages/tools/src/secrets/workspace-secrets.ts";
import { Workspace } from "../packages/tools/src/workspace/workspace.ts";

const { values: options, positionals } = parseArgs({ allowPositionals: true, options: { list: { type: "boolean" } } });

for (const root of positionals.length > 0 ? positionals : ["."]) {
  const workspace = Workspace.at(root);
  const { protection } = workspace.access().rules;
  const secrets = new WorkspaceSecrets(workspace, undefined);
  const tracked = execFileSync("git", ["ls-files", "-z"], { cwd: root, encoding: "utf8", maxBuffer: 2 ** 28 });
  const total = { files: 0, bytes: 0, masks: 0, maskedFiles: 0 };
  for (const path of tracked.split("\0").slice(0, -1)) {
    if (protection.covers(path) || !lstatSync(join(root, path), { throwIfNoEntry: false })?.isFile()) continue;
    const bytes = readFileSync(join(root, path));
    if (bytes.includes(0)) continue;
    const text = bytes.toString();
    const shown = await new Masker(secrets).maskFile(text);
    const lines = text.split("\n");
    const changed = shown === text ? [] : [...shown.split("\n").entries()].filter(([at, line]) => line !== lines[at]);
    total.files++;
    total.bytes += bytes.length;
    total.masks += changed.length;
    total.maskedFiles += Number(changed.length > 0);
    for (const [at, line] of options.list ? changed : []) {
      const start = Math.max(line.indexOf("[masked: ") - 40, 0);
      console.log(`${path}:${at + 1}: ${JSON.stringify(lines[at]?.slice(start, start + 110))}`);
    }
  }
  const size = `${total.files} text files, ${(total.bytes / 1e6).toFixed(1)} MB`;
  console.log(`${root}: ${size}; ${total.masks} masked lines in ${total.maskedFiles} files`);
}
