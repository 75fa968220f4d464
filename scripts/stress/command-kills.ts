// Kills the host while sandboxed commands write and land. After recovery the workspace must be all old or all new.

import { deepEqual, ok } from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { deleteFile, writeFile } from "@coding-agent/tools";
import { plant, snapshot, sourceArgs } from "../../packages/tools/test/support/trees.ts";

const KILLS = 100;
const EDITED = Array.from({ length: 30 }, (_, index) => `file-${index}`);

/** What command-host.ts's script leaves: edited, new and deleted files, and ignored output, replaced and new. */
function treeOf(word: string): Record<string, string> {
  const files = [...EDITED, `only-${word}`, "dist/same", `dist/${word}/a`, `dist/${word}/b`].map((name) => [
    name,
    `${word}\n`,
  ]);
  return { ".gitignore": "dist/\n", "dist/": "", [`dist/${word}/`]: "", ...Object.fromEntries(files) };
}

export async function commandKills(root: string, stateDir: string): Promise<string> {
  const wholeAs = () => ["old", "new"].find((word) => isDeepStrictEqual(snapshot(root), treeOf(word)));
  const args = [...sourceArgs(new URL("command-host.ts", import.meta.url)), root, stateDir];
  plant(root, treeOf("old"));
  let partial = 0;
  for (let kill = 0; kill < KILLS; kill++) {
    const host = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
    const exited = once(host, "exit");
    await Promise.race([once(host.stdout, "data"), exited]);
    // The renames are over in a moment, so half of the kills wait for one.
    if (kill % 2 === 0) await setTimeout(Math.random() * 400);
    else waitForChange(join(root, EDITED[kill % EDITED.length] as string));
    host.kill("SIGKILL");
    deepEqual(await exited, [null, "SIGKILL"]);
    if (!wholeAs()) partial++;
    // Recovery is the first step of any change.
    await writeFile(root, "next", "", { stateDir });
    await deleteFile(root, "next", { stateDir });
    ok(wholeAs(), `after recovery the tree is mixed or littered: ${JSON.stringify(snapshot(root))}`);
  }
  ok(partial > 0, "no kill fell inside a landing, so recovery was not tried");
  ok(readdirSync(join(stateDir, "sandbox")).length <= 1, "killed hosts' scratch folders pile up");
  return `command-kills: ${KILLS} of ${KILLS} recovered to all old or all new; ${partial} had fallen inside a landing`;
}

function waitForChange(file: string): void {
  const [text, deadline] = [readFileSync(file, "utf8"), performance.now() + 60_000];
  while (readFileSync(file, "utf8") === text) ok(performance.now() < deadline, "the host has stopped writing");
}
