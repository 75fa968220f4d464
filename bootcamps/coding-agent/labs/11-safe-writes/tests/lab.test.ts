import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { isMainThread } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";
import { resolveForWrite, stageFile, writeWorkspaceFile } from "#lab";
import { watchFs } from "../../../test-support/watch-fs.ts";
import { linkFolder, makeWorkspace } from "../../../test-support/workspace.ts";

const overwrite = { overwrite: true };
const isWindows = process.platform === "win32";
const textOf = (...path: string[]) => fs.readFileSync(join(...path), "utf8");
const modeOf = (...path: string[]) => (fs.statSync(join(...path)).mode & 0o777).toString(8);

/** Content in two parts. `meanwhile` happens between them, so no test depends on timing. */
async function* inTwoParts(meanwhile: () => void) {
  yield "first half, ";
  meanwhile();
  yield "second half";
}

const opensToWrite = (flags: unknown) => (typeof flags === "number" ? (flags & 3) !== 0 : /[wa+]/.test(String(flags)));

/** Calls `hook` just before each call that would change the file `name`, or what that name stands for. */
function beforeChangeOf(name: string, hook: (call: string, args: unknown[]) => void) {
  const isTarget = (path: unknown) => typeof path === "string" && basename(path) === name;
  return watchFs(["rename", "link", "copyFile", "open", "writeFile", "rm", "unlink"], {
    before(call, args) {
      const [first, second] = args;
      if (call === "open" && !opensToWrite(second)) return;
      if (/rename|link|copyFile/.test(call) && isTarget(second)) hook(call, args);
      else if (isTarget(first) && !/^(link|copyFile)$/.test(call)) hook(call === "rename" ? "rename away" : call, args);
    },
  });
}

/** Gives a function that counts the files which were opened for writing, and are still open. */
async function watchHandles() {
  const opened = new Set();
  await watchFs(["open", "close"], {
    after(call, [first, flags], result) {
      if (call === "close") opened.delete(first);
      else if (opensToWrite(flags)) opened.add(result);
    },
  });
  return () => [...opened].filter((handle) => handle.fd !== -1).length;
}

test("create-and-replace: writes exactly the content, and leaves nothing else", async () => {
  const { root } = makeWorkspace({ "src/old.ts": "a much longer old text" });
  const longName = `${"n".repeat(250)}.ts`;
  const openHandles = await watchHandles();

  await writeWorkspaceFile(root, "说明.md", "你好\r\n");
  await writeWorkspaceFile(root, "src\\old.ts", "new", overwrite);
  await writeWorkspaceFile(root, `src/${longName}`, "", overwrite);

  expect(textOf(root, "说明.md")).toBe("你好\r\n");
  expect(textOf(root, "src/old.ts")).toBe("new");
  expect(fs.readdirSync(root).sort()).toEqual(["src", "说明.md"]);
  expect(fs.readdirSync(join(root, "src")).sort()).toEqual([longName, "old.ts"]);
  expect(textOf(root, "src", longName)).toBe("");
  expect(openHandles(), "handles left open").toBe(0);

  // Two writers at once, even to one name, each have a file of their own.
  const target = { file: join(root, "both.txt") };
  const staged = await Promise.all([stageFile(target, "one"), stageFile(target, "two")]);
  expect(staged.map((file) => textOf(file))).toEqual(["one", "two"]);
});

test("real-parent: the folder must really be inside", async () => {
  const { root, outside, sibling } = makeWorkspace({ "src/a.ts": "a" });
  linkFolder(join(root, "far"), outside);
  linkFolder(join(root, "near"), sibling);
  linkFolder(join(root, "alias"), join(root, "src"));

  const ending = await writeWorkspaceFile(root, "far/new.txt", "x").catch(String);
  expect(fs.existsSync(join(outside, "new.txt")), "written through a linked parent").toBe(false);
  expect(ending).toContain("超出工作区");
  await expect(writeWorkspaceFile(root, "near/secret.txt", "x", overwrite)).rejects.toThrow("超出工作区");
  await expect(writeWorkspaceFile(root, "../outside/new.txt", "x")).rejects.toThrow("路径不得包含上跳段");
  await expect(writeWorkspaceFile(root, join(outside, "new.txt"), "x")).rejects.toThrow("只允许工作区相对路径");
  await expect(writeWorkspaceFile(root, "missing/new.txt", "x")).rejects.toThrow("目标不存在");
  expect(fs.readdirSync(outside)).toEqual(["secret.txt"]);
  expect(textOf(sibling, "secret.txt")).toBe("top secret\n");

  await writeWorkspaceFile(root, "alias/b.ts", "b");
  expect(textOf(root, "src/b.ts")).toBe("b");
});

test("last-name: refuses any last name but a regular file or a free one", async () => {
  const { root, outside } = makeWorkspace({ "src/a.ts": "a" });
  linkFolder(join(root, "to-folder"), outside);
  // On Windows a link to a file needs a privilege, so there the junction stands for them all.
  if (!isWindows) {
    fs.symlinkSync(join(outside, "secret.txt"), join(root, "to-outside"));
    fs.symlinkSync(join(outside, "new.txt"), join(root, "to-nowhere"));
    fs.symlinkSync(join(root, "src/a.ts"), join(root, "to-inside"));
  }

  for (const link of fs.readdirSync(root).filter((name) => name.startsWith("to-"))) {
    for (const options of [overwrite, {}])
      await expect(writeWorkspaceFile(root, link, "x", options), link).rejects.toThrow("目标是链接");
    expect(fs.lstatSync(join(root, link)).isSymbolicLink()).toBe(true);
  }
  await expect(writeWorkspaceFile(root, "src", "x", overwrite)).rejects.toThrow("目标不是普通文件");
  expect(fs.readdirSync(outside)).toEqual(["secret.txt"]);
  await expect(writeWorkspaceFile(root, "src", "x")).rejects.toThrow("目标不是普通文件");

  // On Windows a named pipe has no place in a folder, and a name that is too long counts as missing.
  if (isWindows) return;
  await expect(resolveForWrite(root, "n".repeat(300)), "not every error means a free name").rejects.toThrow();
  // Node cannot make a named pipe by itself, and a machine may lack the program that does.
  if (spawnSync("mkfifo", [join(root, "pipe")]).error) return;
  await expect(resolveForWrite(root, "pipe"), "a named pipe").rejects.toThrow("目标不是普通文件");
});

test("interrupted: a write that fails half way loses nothing", async () => {
  const { root } = makeWorkspace({ "a.txt": "old" });
  const openHandles = await watchHandles();
  const failing = () =>
    inTwoParts(() => {
      throw new Error("connection lost");
    });

  await expect(writeWorkspaceFile(root, "a.txt", failing(), overwrite)).rejects.toThrow("connection lost");
  expect(textOf(root, "a.txt"), "after the failure").toBe("old");
  await expect(writeWorkspaceFile(root, "new.txt", failing())).rejects.toThrow("connection lost");
  expect(fs.readdirSync(root)).toEqual(["a.txt"]);
  await expect(stageFile({ file: join(root, "a.txt") }, failing())).rejects.toThrow("connection lost");
  expect(fs.readdirSync(root), "after stageFile failed").toEqual(["a.txt"]);
  expect(openHandles(), "handles left open").toBe(0);

  // The last step can fail too. Here a folder has taken the name by then.
  const blocked = inTwoParts(() => fs.mkdirSync(join(root, "b.txt", "inside"), { recursive: true }));
  await expect(writeWorkspaceFile(root, "b.txt", blocked, overwrite)).rejects.toThrow();
  expect(fs.readdirSync(root, { recursive: true }).sort()).toEqual(["a.txt", "b.txt", join("b.txt", "inside")]);

  // A power cut cannot be staged, so this looks at what the folder held when a sync ended.
  const empty = makeWorkspace().root;
  const synced = [];
  await watchFs(["sync", "datasync", "fsync", "fdatasync"], {
    after: () => synced.push(...fs.readdirSync(empty).map((name) => textOf(empty, name))),
  });
  for (const mode of [undefined, 0o644]) {
    fs.rmSync(
      await stageFile(
        { file: join(empty, "a.txt"), mode },
        inTwoParts(() => {}),
      ),
    );
    expect(synced.splice(0), "flushed to the disk").toContain("first half, second half");
  }
});

test("atomic: readers and other names never see a change in the old file", async () => {
  const { root, outside } = makeWorkspace();
  // One file with two names, as in pnpm's node_modules. No path check can tell.
  fs.linkSync(join(outside, "secret.txt"), join(root, "a.txt"));

  let seen = "";
  const changes = [];
  await beforeChangeOf("a.txt", (call) => changes.push(call));
  const content = inTwoParts(() => (seen = textOf(root, "a.txt")));
  await writeWorkspaceFile(root, "a.txt", content, overwrite);

  expect(seen, "during the write").toBe("top secret\n");
  expect(textOf(root, "a.txt")).toBe("first half, second half");
  expect(textOf(outside, "secret.txt"), "the other name").toBe("top secret\n");

  // A new file too appears whole or not at all.
  await writeWorkspaceFile(makeWorkspace().root, "a.txt", "new");
  expect(
    changes.filter((call) => call !== "rename" && call !== "link"),
    "steps at which the name is missing or half written",
  ).toEqual([]);
});

test("mode: a replaced file keeps its permissions", async () => {
  const { root } = makeWorkspace({ "run.sh": "old" });

  // Of all the bits, Windows keeps only "read-only".
  const staged = await stageFile({ file: join(root, "a.txt"), mode: 0o444 }, "new");
  expect(modeOf(staged), "mode of the staged file").toBe("444");
  expect(dirname(staged)).toBe(root);

  // Not the usual umask, so that a fixed 644 shows. A thread cannot set it.
  if (isMainThread) {
    const before = process.umask(0o002);
    onTestFinished(() => void process.umask(before));
  }
  fs.writeFileSync(join(root, "usual.txt"), "");
  await writeWorkspaceFile(root, "new.txt", "new");
  expect(modeOf(root, "new.txt"), "mode of a new file").toBe(modeOf(root, "usual.txt"));
  expect((await resolveForWrite(root, "free.txt")).mode).toBeUndefined();

  for (const mode of isWindows ? ["666"] : ["755", "600", "666"]) {
    fs.chmodSync(join(root, "run.sh"), mode);
    expect((await resolveForWrite(root, "run.sh")).mode?.toString(8), "only the permission bits").toBe(mode);
    await writeWorkspaceFile(root, "run.sh", "new", overwrite);
    expect(modeOf(root, "run.sh")).toBe(mode);
  }
  if (isWindows) return;
  expect(modeOf(await stageFile({ file: join(root, "a.txt"), mode: 0 }, "new")), "0 is a mode too").toBe("0");

  const secrets = makeWorkspace().root;
  const readableByOthers = [];
  const look = () => {
    const files = fs.readdirSync(secrets).map((name) => fs.statSync(join(secrets, name)));
    for (const { size, mode } of files) if (size > 0 && mode & 0o077) readableByOthers.push((mode & 0o777).toString(8));
  };
  await watchFs(["chmod", "fchmod"], { before: look });
  await stageFile({ file: join(secrets, "key"), mode: 0o600 }, inTwoParts(look));
  expect(readableByOthers, "modes that private content had on the way").toEqual([]);
});

test("no-clobber: without overwrite, never replaces a file", async () => {
  const { root } = makeWorkspace({ "a.txt": "old" });

  for (const options of [undefined, { overwrite: false }]) {
    await expect(writeWorkspaceFile(root, "a.txt", "new", options)).rejects.toThrow("目标已存在");
  }
  expect(textOf(root, "a.txt")).toBe("old");

  // The user saves at the last moment: after any check of yours, just before the call that takes the name.
  let stop = await beforeChangeOf("b.txt", () => fs.writeFileSync(join(root, "b.txt"), "saved by the user"));
  const ending = await writeWorkspaceFile(root, "b.txt", "mine").catch(String);
  stop();
  expect(textOf(root, "b.txt"), "a name taken meanwhile").toBe("saved by the user");
  expect(ending).toContain("目标已存在");

  // Not every failure means that the name is taken. Here the staged file has been swept away.
  stop = await beforeChangeOf("c.txt", (_call, [staged]) => fs.rmSync(staged, { force: true }));
  const error = await writeWorkspaceFile(root, "c.txt", "mine").then(() => "no error", String);
  stop();
  expect(error).toContain("ENOENT");
  expect(fs.readdirSync(root).sort()).toEqual(["a.txt", "b.txt"]);
});
