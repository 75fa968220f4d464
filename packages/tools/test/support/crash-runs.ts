// Runs with several processes. The tests use short ones, and `pnpm stress` long ones.
import { deepEqual, equal, ok } from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { deleteFile, undoChange, writeFile } from "../../src/index.ts";
import { plant, programArgs, snapshot } from "./trees.ts";

export const changerArgs = () => programArgs("changer", new URL("changer.ts", import.meta.url));

/** The journal of the one workspace that has used a state folder. */
export function journalFolder(stateDir: string) {
  return join(stateDir, "undo", readdirSync(join(stateDir, "undo"))[0] as string);
}

function startChanger(args: string[]) {
  const child = spawn(process.execPath, [...changerArgs(), ...args], { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  return { child, exited, spoke: Promise.race([once(child.stdout, "data"), exited]) };
}

/** One process for each state folder edits its share of one file's lines, all at once. Gives how many were kept. */
export async function concurrentEdits(root: string, stateDirs: string[], edits: number): Promise<number> {
  const lines = Array.from({ length: edits }, (_, line) => String(line));
  plant(root, { f: lines.map((line) => `<${line}>\n`).join("") });
  const changers = stateDirs.map((stateDir, turn) =>
    startChanger(["edit", root, stateDir, ...lines.filter((_, line) => line % stateDirs.length === turn)]),
  );
  await Promise.all(changers.map(({ spoke }) => spoke));
  plant(root, { go: "" });
  for (const { exited } of changers) equal((await exited)[0], 0);
  const text = readFileSync(join(root, "f"), "utf8");
  return lines.filter((line) => text.includes(`[${line}]\n`)).length;
}

const EDITED = Array.from({ length: 40 }, (_, index) => `file-${index}`);

function treeOf(word: string): Record<string, string> {
  const edited = EDITED.map((name) => [name, `${word}\n`]);
  return { ...Object.fromEntries(edited), [`only-${word}`]: `${word}\n`, [`moved-${word}`]: "moved\n" };
}

/** Edits, creates, deletes and renames, from the old tree to the new one or back. */
export function flipPatch(isNew: boolean): string {
  const [from, to] = isNew ? ["new", "old"] : ["old", "new"];
  return [
    `diff --git a/moved-${from} b/moved-${to}\nrename from moved-${from}\nrename to moved-${to}\n`,
    `diff --git a/only-${to} b/only-${to}\n--- /dev/null\n+++ b/only-${to}\n@@ -0,0 +1 @@\n+${to}\n`,
    `--- a/only-${from}\n+++ /dev/null\n@@ -1 +0,0 @@\n-${from}\n`,
    ...EDITED.map((name) => `--- a/${name}\n+++ b/${name}\n@@ -1 +1 @@\n-${from}\n+${to}\n`),
  ].join("");
}

function waitForChange(file: string): void {
  const [text, deadline] = [readFileSync(file, "utf8"), performance.now() + 30_000];
  while (readFileSync(file, "utf8") === text) ok(performance.now() < deadline, "the patching process has stopped");
}

/** Gives whether the kill left a patch half applied. */
async function killWhilePatching(root: string, stateDir: string, word: string, round: number): Promise<boolean> {
  const { child, exited, spoke } = startChanger(["flip", root, stateDir, word]);
  await spoke;
  await setTimeout(Math.random() * 150);
  // The renames are over in a moment, so chance alone would seldom land among them.
  if (round % 2 === 1) waitForChange(join(root, EDITED[round % 20] as string));
  child.kill("SIGKILL");
  deepEqual(await exited, [null, "SIGKILL"]);
  const texts = new Set(EDITED.map((name) => readFileSync(join(root, name), "utf8")));
  ok(
    [...texts].every((text) => text === "old\n" || text === "new\n"),
    "a file is neither old nor new",
  );
  return texts.size === 2;
}

/** A user works between a kill and the recovery. Throws unless all of that work stays, and the rest ends whole. */
export async function editAfterKillRuns(
  root: string,
  stateDir: string,
  rounds: number,
): Promise<{ halfApplied: number }> {
  let halfApplied = 0;
  for (let round = 0; round < rounds || halfApplied === 0; round++) {
    ok(round < rounds + 50, "no kill fell inside a patch, so recovery was not tried");
    for (const name of readdirSync(root)) rmSync(join(root, name));
    plant(root, treeOf("old"));
    if (await killWhilePatching(root, stateDir, "old", round)) halfApplied++;

    // Undefined for a file that the user deletes.
    const saved = new Map<string, string | undefined>();
    for (const name of Object.keys({ ...treeOf("old"), ...treeOf("new") }).filter(() => Math.random() < 0.25)) {
      // "old" and "new" are the very bytes that the patch writes, as when the user applies it with git.
      const text = [`mine ${round}\n`, "old\n", "new\n", undefined][Math.floor(Math.random() * 4)];
      const isByRename = Math.random() < 0.5;
      if (text === undefined && !EDITED.includes(name)) continue;
      if (text === undefined) rmSync(join(root, name));
      else writeFileSync(join(root, isByRename ? "saving" : name), text);
      if (text !== undefined && isByRename) renameSync(join(root, "saving"), join(root, name));
      saved.set(name, text);
    }
    const before = snapshot(root);
    await undoChange(root, "interrupted", { stateDir });
    const after = snapshot(root);
    for (const name of saved.keys()) equal(after[name], before[name], `round ${round}: the user's ${name} was lost`);
    const untouched = EDITED.filter((name) => !saved.has(name));
    equal(new Set(untouched.map((name) => after[name])).size, 1, `round ${round}: the other files are mixed`);
    ok(after["moved-old"] || after["moved-new"], `round ${round}: the moved file is gone`);
    deepEqual(
      Object.keys(after).filter((name) => name.endsWith(".tmp")),
      [],
    );
  }
  return { halfApplied };
}

/** Kills a process that patches without pause, and throws unless each kill recovers to all old or all new. */
export async function killRuns(root: string, stateDir: string, kills: number): Promise<{ halfApplied: number }> {
  const wholeAs = () => ["old", "new"].find((word) => isDeepStrictEqual(snapshot(root), treeOf(word)));
  plant(root, treeOf("old"));
  let halfApplied = 0;
  // A run in which no kill fell among the renames would prove nothing, so it goes on until one has.
  for (let kill = 0; kill < kills || halfApplied === 0; kill++) {
    ok(kill < kills + 50, "no kill fell inside a patch, so recovery was not tried");
    if (await killWhilePatching(root, stateDir, wholeAs() as string, kill)) halfApplied++;
    await writeFile(root, "next", "", { stateDir });
    await deleteFile(root, "next", { stateDir });
    ok(wholeAs(), `after recovery the tree is mixed or littered: ${JSON.stringify(snapshot(root))}`);
  }
  return { halfApplied };
}
