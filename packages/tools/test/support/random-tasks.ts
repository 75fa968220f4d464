// The oracle for changes: random tasks in which tools, commands, a user, kills and undo take turns on one workspace.
// It knows only the public API, so it can be run on another build: set TOOLS_UNDER_TEST to that build's index.js.

import { deepEqual, equal, ok } from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import type * as ours from "../../src/index.ts";
import { copyFolder } from "./copy-folder.ts";
import { changerArgs, journalFolder } from "./crash-runs.ts";
import { plant } from "./trees.ts";
import { policyFor, TOOLS_UNDER_TEST, tools } from "./under-test.ts";

// "data" and "dist" are ignored. The last two files are protected.
const FILES = ["a", "b", "src/a", "src/b", "lib/a", "data/a", "data/big", "dist/a", "dist/bin", "src/.env", "b.key"];
const TRACKED = ["a", "b", "src/a", "src/b"];
const FOLDERS = ["src", "lib", "data", "dist", "data-v1"];
const SCRIPTS = [
  "mkdir -p $(dirname F); echo N > F",
  "echo N >> F",
  "rm -rf D",
  "rm -f F G",
  "mv F G",
  "mv D E",
  "mv data data-v1",
  "rm -f b && mkdir b && echo N > b/a",
  "cat a >> b && rm a",
  "rm -rf D; mkdir D; echo N > D/a",
  "mkdir -p __pycache__ src/__pycache__; echo N | tee __pycache__/a.pyc > src/__pycache__/a.pyc",
];
// The files are sparse, so they cost no time, but two replaced builds pass the journal's limit on size.
const BUILD = "mkdir -p dist; rm -f dist/bin; echo N > dist/a; echo N > dist/bin; truncate -s 140M dist/bin";
const HUGE = 270 * 2 ** 20;
const KINDS = { tool: 5, shell: 4, builds: 1, user: 4, kill: 1, undo: 4 };

type Step = Record<"kind" | "F" | "G" | "D" | "E", string> & { pick: number };
const oneOf = <T>(items: T[], pick: number) => items[pick % items.length] as T;

const [file, folder] = [fc.constantFrom(...FILES), fc.constantFrom(...FOLDERS)];
const kind = fc.constantFrom(...Object.entries(KINDS).flatMap(([name, weight]) => Array(weight).fill(name)));
const step = fc.record({ kind, pick: fc.noBias(fc.nat(999)), F: file, G: file, D: folder, E: folder });
const task = fc.noBias(fc.tuple(fc.nat(11), fc.array(step, { minLength: 3, maxLength: 9 })));

/** A small file's text, or a huge one's size and first line. */
function versionAt(path: string) {
  const { size } = fs.statSync(path);
  if (size < 2 ** 20) return fs.readFileSync(path, "latin1");
  const [head, descriptor] = [Buffer.alloc(32), fs.openSync(path, "r")];
  fs.readSync(descriptor, head);
  fs.closeSync(descriptor);
  return `${size} bytes: ${String(head).split("\n")[0]}`;
}

function filesIn(folder: string, prefix = ""): [string, string][] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if ([".git", "__pycache__", "sandbox"].includes(entry.name)) return [];
    const [path, name] = [join(folder, entry.name), prefix + entry.name];
    return entry.isDirectory() ? filesIn(path, `${name}/`) : [[name, versionAt(path)] as [string, string]];
  });
}

/** Throws unless the result names or counts each file that differs, and no other. */
function checkReport(
  files: ours.ChangedFile[],
  before: Map<string, string>,
  after: Map<string, string>,
  hasCaches: boolean,
) {
  const untold = new Set([...before.keys(), ...after.keys()].filter((path) => before.get(path) !== after.get(path)));
  const named = (row: ours.ChangedFile) => (row.from === undefined ? [row.path] : [row.path, row.from]);
  for (const row of files.filter(
    ({ folder, action, path }) => !folder && action !== "unchanged" && !path.endsWith(".pyc"),
  )) {
    const truth = !after.has(row.path) ? "deleted" : before.has(row.path) ? "modified" : "created";
    // A file may have become a folder, or the reverse.
    if (row.action !== "moved" && truth !== "created") equal(row.action, truth, row.path);
    for (const path of named(row)) untold.delete(path);
    ok(
      named(row).some((path) => before.get(path) !== after.get(path)),
      `${row.path} is reported, and is the same`,
    );
  }
  for (const row of files.filter(({ folder }) => folder).sort((a, b) => b.path.length - a.path.length)) {
    const inside = [...untold].filter((path) => path.startsWith(`${row.path}/`));
    // A file tool also counts the cache file in a folder that it moves or deletes.
    const extra = (row.folder?.files as number) - inside.length;
    ok(
      extra === 0 || (extra === 1 && hasCaches),
      `${row.path} counts ${row.folder?.files} files, not ${inside.length}`,
    );
    for (const path of untold) if (named(row).some((name) => `${path}/`.startsWith(`${name}/`))) untold.delete(path);
  }
  deepEqual([...untold], [], "these changed, and were not reported");
}

async function runTask(base: string, [size, steps]: [number, Step[]], hasShell: boolean, log: string[], seen: Seen) {
  const [root, stateDir] = [join(base, "repo"), join(base, "state")];
  const tree = () => new Map(filesIn(root));
  /** Each version that the user wrote, and did not overwrite. For one that has left the workspace: where it went. */
  const owed = new Map<string, { changeId: string; path: string } | undefined>();
  let serial = 0;
  let hasUserWorked = false;

  function userWrites(path: string, bytes = 0) {
    const target = join(root, path);
    fs.mkdirSync(dirname(target), { recursive: true });
    const old = fs.existsSync(target) ? versionAt(target) : "";
    fs.writeFileSync(target, `user ${serial++}.\n`);
    if (bytes) fs.truncateSync(target, bytes);
    owed.delete(old);
    owed.set(versionAt(target), undefined);
  }

  function userActs({ pick, F, G, D }: Step) {
    hasUserWorked = true;
    const to = pick % 3 === 0 ? G : `${D}/moved-${serial++}`;
    log.push(pick % 2 === 0 ? `the user writes ${F}` : `the user moves ${F} to ${to}`);
    try {
      if (pick % 2 === 0) userWrites(F);
      else if (!fs.existsSync(join(root, to))) fs.renameSync(join(root, F), join(root, to));
    } catch (error) {
      if (!["ENOENT", "ENOTDIR", "EISDIR", "EEXIST"].includes((error as { code: string }).code)) throw error;
    }
  }

  function checkNothingLost(before: Map<string, string>, changeId?: string) {
    const present = new Set(tree().values());
    const absent = [...owed.keys()].filter((version) => !present.has(version));
    const kept = absent.length > 0 ? filesIn(join(stateDir, "undo")).map(([, text]) => text) : [];
    for (const version of absent) {
      ok(
        kept.some((text) => text.includes(version)),
        `the user's ${JSON.stringify(version)} is lost`,
      );
      const [path] = [...before].find(([, text]) => text === version) ?? [];
      if (path && changeId) owed.set(version, { changeId, path });
    }
  }

  async function call(tool: string, input: object) {
    const before = tree();
    const outcome = await executor.execute({ tool, input });
    log.push(
      `${tool} ${JSON.stringify(input)}\n    ${outcome.text.split("diff --git")[0]?.trim().replaceAll("\n", " | ")}`,
    );
    ok(!["TOOL_FAILED", "IO_ERROR"].includes(outcome.error?.code as string), outcome.text);
    const { changeId, files = [] } = (outcome.result ?? {}) as Partial<ours.ChangeResult>;
    checkNothingLost(before, changeId ?? undefined);
    checkReport(files, before, tree(), fs.existsSync(join(root, "__pycache__")));
    if (changeId) seen[tool === "run_shell" ? "landings" : tool === "undo_change" ? "undos" : "changes"]++;
    if (changeId) ids.push(changeId);
    return outcome;
  }

  const scriptOf = (text: string, names: Step) =>
    text.replace(/\b[NFGDE]\b/g, (name) => (name === "N" ? `command-${serial++}` : names[name as "F"]));

  function requestOf({ pick, F, G, D, E }: Step): [string, object] {
    const requests: [string, object][] = [
      ["write_file", { path: F, content: `tool ${serial++}\n`, overwrite: true }],
      ["edit_file", { path: F, edits: [{ oldText: "\n", newText: ` tool ${serial++}\n`, replaceAll: true }] }],
      ["move_file", { from: F, to: G, overwrite: true }],
      ["move_file", { from: D, to: E }],
      ["delete_file", { path: F }],
      ["delete_file", { path: D, recursive: true }],
    ];
    return oneOf(requests, pick);
  }

  /** Another process makes a change, and is killed at one of its renames. The user may work before the recovery. */
  async function kill(chosen: Step) {
    const script = scriptOf(`${oneOf(SCRIPTS, chosen.pick)}; echo N > lib/new`, chosen);
    const [tool, input] = hasShell && chosen.pick % 3 === 0 ? ["run_shell", { script }] : requestOf(chosen);
    const [before, renames] = [tree(), 1 + (Math.floor(chosen.pick / 7) % 7)];
    log.push(`killed at rename ${renames} of ${tool} ${JSON.stringify(input)}`);
    const args = [...changerArgs(), "die", root, stateDir, String(renames), JSON.stringify({ tool, input })];
    if (spawnSync(process.execPath, args, { stdio: "inherit" }).status !== 0) seen.kills++;
    const isUserFirst = chosen.pick % 5 === 0;
    if (isUserFirst) userActs({ ...chosen, pick: 0 });
    await tools.undoChange(root, "interrupted", { stateDir });
    const listed = await tools.listChanges(root, { stateDir });
    const made = listed.findLast(({ changeId }) => !known.has(changeId) && !ids.includes(changeId));
    for (const { changeId } of listed) known.add(changeId);
    checkNothingLost(before, made?.changeId);
    const isComplete = fs.existsSync(join(journalFolder(stateDir), `${made?.changeId}.change`));
    if (isComplete) ids.push(made?.changeId as string);
    else if (!isUserFirst) deepEqual(tree(), before, "a killed change is half applied");
    deepEqual(
      [...tree().keys()].filter((path) => path.includes(".agent-tools-")),
      [],
    );
  }

  async function undo({ pick }: Step) {
    const isWhole = pick % 2 === 0;
    const changeId = isWhole ? ids[0] : pick % 3 === 0 ? ids[pick % ids.length] : "last";
    const input = { changeId: changeId ?? "last", andLater: isWhole };
    const { error } = await call("undo_change", input);
    if (isWhole && !hasUserWorked && ids.length > 0) deepEqual(tree(), start, "the task is not undone");
    if (error?.code === "STALE_CONTENT" && !TOOLS_UNDER_TEST)
      await call("undo_change", { ...input, skipChanged: true });
  }

  copyFolder(join(base, "..", "template"), root);
  for (const path of [...TRACKED, "data/a"]) userWrites(path);
  if (size % 3 === 0) userWrites("src/.env");
  if (size === 1) userWrites("data/big", HUGE);
  const [start, ids, known] = [tree(), [] as string[], new Set<string>()];
  const executor = await tools.createExecutor({ root, stateDir, policy: policyFor(hasShell), approve: () => true });
  try {
    for (const chosen of steps) {
      const shell = (text: string) => call("run_shell", { script: scriptOf(text, chosen) });
      if (chosen.kind === "user") userActs(chosen);
      else if (chosen.kind === "kill") await kill(chosen);
      else if (chosen.kind === "undo") await undo(chosen);
      else if (chosen.kind === "tool" || !hasShell) await call(...requestOf(chosen));
      else if (chosen.kind === "shell") await shell(oneOf(SCRIPTS, chosen.pick));
      else for (let build = 0; build < 3; build++) await shell(BUILD);
    }
  } finally {
    await executor.close();
  }
  // That the bytes are somewhere is not enough: the documented command must bring each version back.
  for (const [version, place] of TOOLS_UNDER_TEST ? [] : owed) {
    if ([...tree().values()].includes(version)) continue;
    ok(place, `no change is known to hold ${version}`);
    log.push(`restore ${place.path} from ${place.changeId}`);
    const target = join(root, place.path);
    // The error tells the user to do this.
    if (fs.existsSync(target) && fs.statSync(target).isDirectory()) fs.renameSync(target, `${target}-${serial++}`);
    const before = tree();
    const { changeId } = await tools.undoChange(root, place.changeId, { stateDir, file: place.path });
    checkNothingLost(before, changeId as string);
    equal(versionAt(join(root, place.path)), version);
    seen.restores++;
  }
}

type Seen = Record<"changes" | "landings" | "undos" | "kills" | "restores", number>;

/** Prints the steps of each task that breaks a promise, and then throws. Gives how much of each kind really happened. */
export async function randomTasks(
  scratch: string,
  { seed, count, hasShell }: { seed: number; count: number; hasShell: boolean },
) {
  const seen: Seen = { changes: 0, landings: 0, undos: 0, kills: 0, restores: 0 };
  let failures = 0;
  const template = join(scratch, "template");
  fs.mkdirSync(template);
  fs.writeFileSync(join(template, ".gitignore"), "data*\ndist\n");
  plant(template, Object.fromEntries(TRACKED.map((path) => [path, ""])));
  for (const args of [
    ["init", "--quiet", "--template="],
    ["add", "."],
  ])
    spawnSync("git", args, { cwd: template });
  for (const [index, each] of fc.sample(task, { seed, numRuns: count }).entries()) {
    const [base, log] = [join(scratch, `task-${index}`), [] as string[]];
    try {
      await runTask(base, each as [number, Step[]], hasShell, log, seen);
    } catch (error) {
      console.error(`Task ${index} of seed ${seed}:\n  ${log.join("\n  ")}\n${(error as Error).message}\n`);
      failures++;
    }
    fs.rmSync(base, { recursive: true, force: true });
  }
  equal(failures, 0, `${failures} of ${count} tasks broke a promise`);
  return seen;
}
