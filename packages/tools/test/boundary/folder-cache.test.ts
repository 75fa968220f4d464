import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { listFiles, readFile, searchFiles } from "../../src/index.ts";
import { entriesOf, FolderCache } from "../../src/workspace/folders.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { plant, SECRET, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";

const PADDING = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`pad/${index}/f`, ""]));

/** A tree with enough folders to be watched, and a read of it. The second read starts the watch. */
async function watched() {
  const made = workspace({ ...PADDING, "a/b/plain": "", "dev.conf": SECRET });
  const read = () =>
    readFile(made.root, "dev.conf").then(
      ({ content }) => content,
      ({ code }) => code,
    );
  expect([await read(), await read()]).toEqual([SECRET, SECRET]);
  const link = (at: string) => plant(made.root, { [`${at}/.env`]: { link: join(made.root, "dev.conf") } });
  return { ...made, read, link };
}

function contentsOf(cache: FolderCache) {
  const { folders, notable } = cache.current();
  return { notable, folders: folders.map((folder) => [folder.path, entriesOf(folder)]) };
}

test("protected files are found by name, by glob and inside protected folders, as they come and go", async () => {
  const files = {
    ".env": "",
    "a/.ssh/config": "",
    "a/mine": "",
    "a/b.ts": "",
    ".git/config": "",
    "node_modules/.env": "",
  };
  const { root } = workspace({ ...PADDING, ...files });
  const here = Workspace.at(root);
  const found = () => here.folders.refresh(undefined).then(() => here.protectedFiles({ protect: ["mine"] }));
  await found();
  expect(await found()).toEqual([".env", "a/mine", "a/.ssh/config"]);
  fs.renameSync(join(root, ".env"), join(root, "pad/7/prod.env"));
  expect(await found()).toEqual(["a/mine", "a/.ssh/config", "pad/7/prod.env"]);
});

test("after any changes to a tree, the cache holds what a fresh scan finds", async () => {
  const folder = fc.constantFrom("a", "b", "a/b", "a/b/c", "b/a", "pad/1");
  const change = fc.tuple(fc.constantFrom("link", "env", "venv", "remove", "renew", "move"), folder, folder);
  const property = fc.asyncProperty(fc.array(fc.array(change, { maxLength: 4 })), async (rounds) => {
    const { root } = workspace(PADDING);
    const cache = new FolderCache(root);
    for (const changes of [[], [], ...rounds]) {
      for (const [what, first, second] of changes) {
        const [here, there] = [join(root, first), join(root, second)];
        if (what === "remove" || what === "renew") fs.rmSync(here, { recursive: true, force: true });
        if (what !== "remove") fs.mkdirSync(here, { recursive: true });
        if (what === "env" || what === "venv") fs.writeFileSync(join(here, what === "env" ? ".env" : "pyvenv.cfg"), "");
        if (what === "link") fs.rmSync(join(here, "link"), { force: true });
        if (what === "link") fs.symlinkSync(join(root, "pad", String(second.length)), join(here, "link"), "junction");
        if (what === "move" && !fs.existsSync(there) && !second.includes("/")) fs.renameSync(here, there);
      }
      await cache.refresh(undefined);
      expect(contentsOf(cache)).toEqual(contentsOf(new FolderCache(root)));
    }
  });
  await fc.assert(property, { seed: 24, numRuns: 40 });
});

test("a new protected link counts at once, also when the root was replaced", async () => {
  const { root, read, link } = await watched();
  link("a/b");
  expect(await read()).toBe("PROTECTED_PATH");
  fs.renameSync(root, `${root}-old`);
  plant(root, { ...PADDING, "dev.conf": SECRET });
  expect(await read()).toBe(SECRET);
  link("pad/3");
  expect(await read()).toBe("PROTECTED_PATH");
});

test("a link whose event was lost to a full queue counts too", async ({ skip }) => {
  needs("/proc");
  const limit = Number(fs.readFileSync("/proc/sys/fs/inotify/max_queued_events"));
  if (!limit || limit > 100_000) return skip("needs inotify with a queue of the usual size");
  const { root, read, link } = await watched();
  // The kernel merges an event with the same one before it, so two files take turns.
  for (let event = 0; event <= limit; event++) fs.utimesSync(join(root, `pad/${event % 2}/f`), event, event);
  link("a/b");
  expect(await read()).toBe("PROTECTED_PATH");
});

test("listing and search follow changes to a tree that the cache knows", async () => {
  const { root } = workspace({ ...PADDING, "a/1": "x", "a/.2": "x", "b/3": "x", "b/.env": "x", "c/4": "x" });
  // The cache trusts a folder's time only once that is two seconds old.
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  const found = async () => [
    (await listFiles(root, ".", { glob: "*", exclude: ["pad"] })).entries.map(({ path }) => path),
    (await searchFiles(root, "x")).matches.map(({ path }) => path),
  ];
  expect(await found()).toEqual(Array(2).fill(["a/.2", "a/1", "b/3", "c/4"]));
  fs.renameSync(join(root, "c/4"), join(root, "a/5"));
  expect(await found()).toEqual(Array(2).fill(["a/.2", "a/1", "a/5", "b/3"]));
});
