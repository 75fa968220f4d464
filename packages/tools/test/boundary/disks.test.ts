import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { opener } from "../../src/boundary/handles.ts";
import { OpenFile } from "../../src/boundary/open-file.ts";
import { readFile, writeFile } from "../../src/index.ts";
import { lookUp } from "../../src/workspace-path.ts";
import { setShortName, workspaceOnDisk } from "../support/disks.ts";
import { accessTo, codeOf, SECRET, workspace } from "../support/fixtures.ts";
import { describeOnEachWalk } from "../support/walks.ts";

describeOnEachWalk("a name is judged as the disk spells it", () => {
  test("a short name on NTFS", async (context) => {
    const tree = { ".env": SECRET, ".git/config": SECRET, "long.pem.key": SECRET, "long name.txt": "plain" };
    const { root, stateDir } = workspaceOnDisk(context, "ntfs", tree);
    const shortNames = {
      ".env": "ENV~1",
      ".git": "GIT~1",
      "long.pem.key": "NOTES.TXT",
      "long name.txt": "LONGNA~1.TXT",
    };
    for (const [name, short] of Object.entries(shortNames)) setShortName(join(root, name), short);
    expect(fs.readFileSync(join(root, "ENV~1"), "utf8")).toBe(SECRET);

    for (const path of ["ENV~1", "GIT~1/config", "GIT~1/missing", "NOTES.TXT"]) {
      expect(await codeOf(readFile(root, path))).toBe("PROTECTED_PATH");
      expect(await codeOf(writeFile(root, path, "x", { overwrite: true, stateDir }))).toBe("PROTECTED_PATH");
    }
    expect((await readFile(root, "LONGNA~1.TXT")).content).toBe("plain");
    expect(lookUp(accessTo(root, {}), "LONGNA~1.TXT", "file").realPath).toBe("long name.txt");
  });

  test.for(["exfat", "ntfs-caseless"] as const)("another letter case on %s", async (disk, context) => {
    const { root } = workspaceOnDisk(context, disk, { "docs/ärger.md": "plain", "tls/a.key": SECRET });
    expect(lookUp(accessTo(root, {}), "DOCS/ÄRGER.MD", "file").realPath).toBe("docs/ärger.md");
    expect((await readFile(root, "Docs/Ärger.md")).content).toBe("plain");
    // The rule was written for another folder, which this disk takes for the same.
    expect(await codeOf(readFile(root, "TLS/a.key", { rules: { unprotect: ["TLS/**"] } }))).toBe("PROTECTED_PATH");
  });
});

test("a file is read although lstat and fstat disagree on its device, but not if it was replaced", () => {
  const { root } = workspace({ "a.txt": "plain" });
  const folder = opener.openRoot(root);
  const handle = opener.openChild(folder, "a.txt");
  handle.stats.dev += 1;
  const file = new OpenFile(handle, "a.txt");
  expect(file.readAll(10)?.toString()).toBe("plain");
  handle.stats.ino = -1;
  expect(() => new OpenFile(handle, "a.txt")).toThrow("was replaced");
  for (const each of [file, handle, folder]) each.close();
});
