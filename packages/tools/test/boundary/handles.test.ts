// One step of a walk, and the file at its end.
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { diskSpelling, diskType, opener, portableOpener } from "../../src/boundary/handles.ts";
import { OpenFile, readBytes } from "../../src/boundary/open-file.ts";
import { readFile } from "../../src/index.ts";
import { openIn } from "../support/changes.ts";
import { refusal, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";

function handleOf(root: string, name: string) {
  const folder = opener.openRoot(root);
  const child = opener.openChild(folder, name);
  onTestFinished(() => {
    for (const handle of [child, folder]) handle.close();
  });
  return { folder, child };
}

/** disks.test.ts mounts real disks, which few machines allow. Here a folder claims to lie on a disk of another kind. */
function spellingOf(root: string, realName: string, askedAs: string) {
  const { folder, child } = handleOf(root, realName);
  folder.stats.dev = fs.statSync("/proc").dev;
  expect(diskType("/proc", folder.stats.dev)).toBe("other");
  return diskSpelling(folder, { ...child, name: askedAs });
}

test.each([
  [".env", ".env"],
  [".env", ".ENV"],
  [".env", "ENV~1"],
  ["twin", "twin"],
  ["Twin", "TWIN"],
  ["linked", "linked"],
  ["linked", "LINKED"],
])("on a disk with aliases, %j is found behind the name %j", (realName, askedAs) => {
  needs("/proc", "letter case");
  const { root } = workspace({ ".env": "", twin: "", Twin: "", linked: "" });
  fs.linkSync(join(root, "linked"), join(root, "second"));
  expect(spellingOf(root, realName, askedAs)).toBe(realName);
});

test("an alias that could stand for two names is refused", () => {
  needs("/proc");
  const { root } = workspace({ ".env": "" });
  fs.linkSync(join(root, ".env"), join(root, "notes.txt"));
  expect(() => spellingOf(root, ".env", "ENV~1")).toThrow(
    expect.objectContaining({
      code: "PATH_NOT_ALLOWED",
      reason: `"ENV~1" is the disk's alias for another name`,
      hint: "List the folder to see the exact names.",
    }),
  );
});

test("the portable walk notices a folder that became a link between two steps", () => {
  const { root, outside } = workspace({ "d/secret.txt": "" });
  const folder = portableOpener.openChild(portableOpener.openRoot(root), "d");
  fs.renameSync(join(root, "d"), join(root, "moved"));
  fs.symlinkSync(outside, join(root, "d"), "junction");
  expect(() => portableOpener.openChild(folder, "secret.txt")).toThrow(
    expect.objectContaining({ code: "OUTSIDE_WORKSPACE", reason: expect.stringContaining("replaced by a link") }),
  );
});

test("a file is closed after it is read, and after it is found to be replaced", () => {
  const { root } = workspace({ a: "text" });
  const { child } = handleOf(root, "a");
  const held = openIn(root);
  expect(readBytes(child, "a", 10)?.toString()).toBe("text");
  child.stats.ino = -1;
  expect(() => new OpenFile(child, "a")).toThrow(expect.objectContaining({ code: "STALE_CONTENT" }));
  expect(openIn(root)).toBe(held);
});

test.each([
  [".", '"." is a folder, not a file', undefined],
  ["d", '"d" is a folder, not a file', undefined],
  ["d/e/a b.txt", '"d/e/a b.txt" does not exist', expect.stringMatching(/^Did you mean "d\/e\/a.+b\.txt"/)],
  ["d/e/ab.txt", '"d/e/ab.txt" does not exist', "List the folder to see the exact names."],
])("reading %j says why it cannot be done, and leaves nothing open", async (path, reason, hint) => {
  const { root } = workspace({ "d/e/a\u00a0b.txt": "" });
  const error = await refusal(readFile(root, path));
  expect([error.reason, error.hint, openIn(root)]).toEqual([reason, hint, 0]);
});

test("a hint judges a folder as a folder, and a file as a file", async () => {
  needs("letter case");
  const { root } = workspace({ "Docs.d/a.md": "", "Notes.txt": "" });
  const hintFor = async (path, rules) => (await refusal(readFile(root, path, { rules }))).hint;
  expect(await hintFor("docs.d/a.md", { extensions: [".md"] })).toBe('Did you mean "Docs.d/a.md"?');
  expect(await hintFor("notes.txt", { paths: ["notes.txt", "Notes.txt/**/*.md"] })).not.toContain("Notes");
});
