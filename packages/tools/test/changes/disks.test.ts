// Changes on disks that ignore letter case.
import { expect, test } from "vitest";
import { applyPatch, moveFile, undoChange, writeFile } from "../../src/index.ts";
import { workspaceOnDisk } from "../support/disks.ts";
import { codeOf, snapshot } from "../support/fixtures.ts";

test("on exFAT, two spellings of a name are one file", async (context) => {
  const { root, stateDir } = workspaceOnDisk(context, "exfat", { "Readme.md": "a\nb\n", "Src/x": "x" });
  const start = snapshot(root);
  const first = await moveFile(root, "Readme.md", "README.md", { stateDir, overwrite: true });
  await moveFile(root, "Src", "src", { stateDir });
  expect(snapshot(root)).toEqual({ "README.md": "a\nb\n", "src/": "", "src/x": "x" });
  await applyPatch(root, "diff --git a/README.md b/readme.md\nrename from README.md\nrename to readme.md\n", {
    stateDir,
  });
  await applyPatch(
    root,
    "--- a/README.MD\n+++ b/README.MD\n@@ -1 +1 @@\n-a\n+A\n--- a/Readme.md\n+++ b/Readme.md\n@@ -2 +2 @@\n-b\n+B\n",
    { stateDir },
  );
  expect(await codeOf(writeFile(root, "README.md", "", { stateDir }))).toBe("ALREADY_EXISTS");
  expect(await codeOf(moveFile(root, "src/x", "SRC/x", { stateDir, overwrite: true }))).toBe("INVALID_INPUT");
  const twins = "--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+1\n--- /dev/null\n+++ b/NEW\n@@ -0,0 +1 @@\n+2\n";
  await codeOf(applyPatch(root, twins, { stateDir }));
  expect(snapshot(root)).toEqual({ "readme.md": "A\nB\n", "src/": "", "src/x": "x" });
  await undoChange(root, first.changeId, { stateDir, andLater: true });
  expect(snapshot(root)).toEqual(start);
});

test("on NTFS that lists every name in lower case, a change of case keeps the file", async (context) => {
  const { root, stateDir } = workspaceOnDisk(context, "ntfs-caseless", { "readme.md": "a" });
  await moveFile(root, "readme.md", "README.md", { stateDir, overwrite: true });
  await writeFile(root, "Readme.md", "b", { stateDir, overwrite: true });
  expect(snapshot(root)).toEqual({ "readme.md": "b" });
});
