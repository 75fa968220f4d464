import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { basename, join, sep } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Walk } from "../../src/boundary/walk.ts";
import { parsePath } from "../../src/core/paths.ts";
import * as tools from "../../src/index.ts";
import { checkPath } from "../../src/workspace-path.ts";
import { accessTo, codeOf, plant, refusal, SECRET, snapshot, workspace } from "../support/fixtures.ts";
import { has, needs, where } from "../support/needs.ts";
import { describeOnEachWalk } from "../support/walks.ts";

type ResolvedPath = ReturnType<typeof workspace>;
type Operation = (place: ResolvedPath, path: string, rules?: tools.FileRules) => Promise<unknown>;

const patchFor = (path: string) => {
  const [a, b] = ["a/", "b/"].map((side) => JSON.stringify(side + path));
  return `--- ${a}\n+++ ${b}\n@@ -1 +1 @@\n-text\n+changed\n`;
};
const edits = [{ oldText: "text", newText: "changed" }];

/** These follow a link in the last name. */
const READS: Record<string, Operation> = {
  resolve: ({ root }, path, rules) => tools.resolveWorkspacePath(root, path, { rules }),
  read: ({ root }, path, rules) => tools.readFile(root, path, { rules }),
  window: ({ root }, path, rules) => tools.readFile(root, path, { startLine: 1, rules }),
  search: ({ root }, path, rules) => tools.searchFiles(root, "text", { path, rules }),
};
const WRITES: Record<string, Operation> = {
  write: ({ root, stateDir }, path, rules) => tools.writeFile(root, path, "new", { overwrite: true, stateDir, rules }),
  edit: ({ root, stateDir }, path, rules) => tools.editFile(root, path, edits, { stateDir, rules }),
  moveTo: ({ root, stateDir }, path, rules) =>
    tools.moveFile(root, "a.txt", path, { overwrite: true, stateDir, rules }),
};
const REMOVALS: Record<string, Operation> = {
  moveFrom: ({ root, stateDir }, path, rules) => tools.moveFile(root, path, "moved.txt", { stateDir, rules }),
  delete: ({ root, stateDir }, path, rules) => tools.deleteFile(root, path, { stateDir, rules }),
};
const patch: Operation = ({ root, stateDir }, path, rules) =>
  tools.applyPatch(root, patchFor(path), { stateDir, rules });
const list: Operation = ({ root }, path, rules) => tools.listFiles(root, path, { rules });
const ON_FILES = { ...READS, ...WRITES, ...REMOVALS, patch };
const ALL = { ...ON_FILES, list };

const FILE_LINKS = {
  "notes.txt": { link: ".env" },
  self: { link: "self" },
  "out.txt": { link: "../repo-secret/secret.txt" },
  "gone.txt": { link: "../repo-secret/missing.txt" },
};

function standardTree() {
  const place = workspace({
    "a.txt": "text\n",
    "src/a.ts": "text\n",
    ".env": "text\n",
    "sub/.env.local": "text\n",
    ".git/config": "text\n",
    store: { link: ".git" },
    out: { link: "../repo-secret" },
    up: { link: ".." },
    ...where("file links", FILE_LINKS),
  });
  plant(place.root, { absolute: { link: place.outside } });
  return place;
}

const REFUSED: [code: string, operations: Record<string, Operation>, paths: unknown[]][] = [
  ["ABSOLUTE_PATH", ALL, ["/x", "\\x", "C:\\x", "C:x", "\\\\host\\share\\x", "~/x", "~", "./~/x", "./c:x"]],
  ["PARENT_SEGMENT", ALL, ["../x", "a/../b", "a\\..\\b", "..", "src/.."]],
  [
    "INVALID_INPUT",
    { ...READS, ...WRITES, ...REMOVALS, list },
    ["a\0b", 7, null, {}, "\ud800", "a/".repeat(2049), "n".repeat(300)],
  ],
  ["NOT_A_DIRECTORY", ALL, ["a.txt/", "a.txt/.", "a.txt/b"]],
  [
    "OUTSIDE_WORKSPACE",
    ALL,
    ["out/", "out/secret.txt", "out/new.txt", "out/new/deep.txt", "absolute/secret.txt", "up/repo/a.txt"],
  ],
  ["OUTSIDE_WORKSPACE", { ...READS, list }, ["out", "out.txt", "gone.txt", "absolute", "up"]],
  ["TARGET_IS_LINK", { ...WRITES, patch }, ["out", "out.txt", "gone.txt"]],
  ["LINK_LOOP", { ...READS, ...WRITES, patch, list }, ["self"]],
  ["LINK_LOOP", ALL, ["self/x"]],
  [
    "PROTECTED_PATH",
    ALL,
    [".env", ".ENV", "sub/.env.local", ".git/config", ".git/new", "store/config", "store/new", "store/config/x"],
  ],
  ["PROTECTED_PATH", { ...READS, ...WRITES, patch, list }, ["notes.txt"]],
  ["NOT_FOUND", { ...READS, ...REMOVALS, edit: WRITES.edit, patch, list }, ["missing.txt", "missing/a.txt"]],
  ["NOT_A_FILE", { read: READS.read, ...WRITES }, ["src", "src/", "", "."]],
  ["NOT_A_FILE", REMOVALS, ["", "."]],
  ["NOT_A_FILE", WRITES, ["new/"]],
];

describeOnEachWalk("paths", () => {
  test.each(REFUSED)("%s (row %#), and nothing changes", async (code, operations, all) => {
    const paths = all.filter((path) => has("file links") || !(String(path).replace(/\/.*/, "") in FILE_LINKS));
    if (paths.length === 0) needs("file links");
    const place = standardTree();
    const before = [snapshot(place.root), snapshot(place.outside)];
    for (const [name, operation] of Object.entries(operations)) {
      for (const path of paths) {
        expect(await codeOf(operation(place, path as string)), `${name} ${String(path).slice(0, 30)}`).toBe(code);
      }
    }
    expect([snapshot(place.root), snapshot(place.outside)]).toEqual(before);
  });

  test.each(Object.entries(ON_FILES))("%s takes odd names literally", async (_, operation) => {
    const names = [
      "..notes.txt",
      "a..b",
      "./a",
      "@types/x.ts",
      "-n.txt",
      "~$doc.txt",
      "说明 文档.md",
      "全角\u3000空格",
      has("POSIX names") ? "a~/c:d" : "a~/c",
    ];
    for (const name of [...names, "src\\a.ts"]) {
      const tidy = name.replace("./", "").replace("\\", "/");
      const place = workspace({ "a.txt": "moved", [tidy]: "text\n" });
      // Only `resolve` gives a path of the host.
      const result = await operation(place, name);
      expect(JSON.stringify(typeof result === "string" ? result.replaceAll(sep, "/") : result)).toContain(`${tidy}"`);
    }
  });

  test.each(Object.entries(ALL))("%s says that the root is missing, and does not make it", async (_, operation) => {
    const place = workspace();
    const root = join(place.base, "nowhere");
    expect((await refusal(operation({ ...place, root }, "x.txt"))).message).toContain("workspace root does not exist");
    expect(fs.existsSync(root)).toBe(false);
    // The lexical rules need no disk. A patch's names are read later, with the rest of it.
    if (operation !== patch) expect(await codeOf(operation({ ...place, root }, "/x"))).toBe("ABSOLUTE_PATH");
    const onFile = await refusal(operation({ ...place, root: join(place.outside, "secret.txt") }, "x"));
    expect(onFile).toMatchObject({ code: "NOT_A_DIRECTORY", reason: "The workspace root is not a folder" });
    for (const bad of ["", "a\0", 7])
      expect(await codeOf(operation({ ...place, root: bad as string }, "x"))).toBe("INVALID_INPUT");
  });

  test.each(Object.entries(ON_FILES))("%s holds both names to the rules", async (_, operation) => {
    const place = workspace({
      "a.txt": "text\n",
      "hidden/b.txt": "text\n",
      "c.md": "text\n",
      open: { link: "hidden" },
    });
    fs.linkSync(join(place.outside, "secret.txt"), join(place.root, "hard.txt"));
    const paths = ["a.txt", "moved.txt", "open/**"];
    expect(await codeOf(operation(place, "open/b.txt", { paths }))).toBe("PATH_NOT_ALLOWED");
    expect(await codeOf(operation(place, "open/b.txt", { paths: ["*.txt", "hidden"] }))).toBe("PATH_NOT_ALLOWED");
    expect(await codeOf(operation(place, "open/b.txt", { protect: ["hidden"] }))).toBe("PROTECTED_PATH");
    expect(await codeOf(operation(place, "c.md", { extensions: [".txt"] }))).toBe("EXTENSION_NOT_ALLOWED");
    expect(await codeOf(operation(place, "hard.txt", { hardLinks: "refuse" }))).toBe("PATH_NOT_ALLOWED");
    await operation(place, "open/b.txt", { paths: [...paths, "hidden"], extensions: [".txt"], hardLinks: "refuse" });
  });

  test("the extension list holds for the requested and the real name of a link", async () => {
    const place = workspace({
      "a.js": "text",
      "b.txt": "text",
      "a.txt": { link: "a.js" },
      "b.js": { link: "b.txt" },
      "dir/": "",
    });
    const rules = { extensions: [".txt"] };
    for (const operation of Object.values(READS)) {
      for (const path of ["a.txt", "b.js"])
        expect(await codeOf(operation(place, path, rules))).toBe("EXTENSION_NOT_ALLOWED");
    }
    expect(await codeOf(tools.readFile(place.root, "missing.js", { rules }))).toBe("EXTENSION_NOT_ALLOWED");
    expect(await tools.resolveWorkspacePath(place.root, "dir", { rules })).toBe(join(place.root, "dir"));
  });

  test("links that stay inside work, also when the root is one, and results keep the caller's spelling", async () => {
    const { base, root } = workspace({
      "src/a.ts": "inside",
      "src/deep/up": { link: "../a.ts" },
      dots: { link: "./src//deep/./../a.ts" },
    });
    const alias = join(base, "alias");
    plant(base, { alias: { link: "repo" } });
    plant(root, {
      "src/real": { link: join(root, "src/a.ts") },
      spelled: { link: join(alias, "src/a.ts") },
      back: { link: "../repo/src/a.ts" },
      further: { link: `../../${basename(base)}/alias/src/a.ts` },
      top: { link: root },
    });
    for (const path of ["src/deep/up", "dots", "src/real", "spelled", "back", "further", "top/src/a.ts"]) {
      expect(await tools.readFile(alias, path)).toMatchObject({ path, content: "inside" });
      expect(await tools.resolveWorkspacePath(alias, path)).toBe(join(alias, path));
    }
    expect(await tools.resolveWorkspacePath(alias, "")).toBe(alias);
  });

  test("a link that wanders outside before it comes back is refused, since outside is never looked at", async () => {
    needs("POSIX links");
    const { root } = workspace({
      "a.txt": "",
      detour: { link: "../repo-secret/../repo/a.txt" },
      dangling: { link: "no/../a.txt" },
    });
    expect(await codeOf(tools.readFile(root, "detour"))).toBe("OUTSIDE_WORKSPACE");
    expect(await codeOf(tools.readFile(root, "dangling"))).toBe("NOT_FOUND");
  });

  test("40 links are followed, and no more", async () => {
    const chain = Array.from({ length: 41 }, (_, index) => [`l${index + 1}`, { link: `l${index}` }]);
    const { root } = workspace({ l0: "end", ...Object.fromEntries(chain) });
    expect((await tools.readFile(root, "l40")).content).toBe("end");
    expect(await codeOf(tools.readFile(root, "l41"))).toBe("LINK_LOOP");
  });

  test("a protected name in the middle of a chain of links protects what it leads to", async () => {
    const { root } = workspace({ "prod.txt": SECRET, ".env": { link: "prod.txt" }, first: { link: ".env" } });
    expect(await codeOf(tools.readFile(root, "first"))).toBe("PROTECTED_PATH");
  });

  test("an outward link gives one message, whether or not its target exists", async () => {
    needs("file links");
    const { root, outside } = standardTree();
    const present = await refusal(tools.readFile(root, "out.txt"));
    fs.rmSync(outside, { recursive: true });
    expect((await refusal(tools.readFile(root, "out.txt"))).message).toBe(present.message);
    expect(present.message).toBe('"out.txt" resolves outside the workspace (解析后路径超出工作区)');
  });

  test("hints name the way to the file, but never a protected one", async () => {
    const { root, outside } = workspace({
      "docs/README.md": "",
      "cafe\u0301.txt": "",
      "a\u00a0b.txt": "",
      "ｋ.txt": "",
    });
    const hint = async (path: string, rules = {}) => (await refusal(tools.readFile(root, path, { rules }))).hint;
    expect(await hint(join(root, "docs/README.md"))).toBe('Use "docs/README.md".');
    expect(await hint(root)).toBe('Use ".".');
    expect(await hint(join(outside, "secret.txt"))).toContain("from the workspace root");
    // A disk that ignores letter case finds these by itself. On macOS it ignores how an accent is encoded, too.
    if (has("letter case")) {
      expect(await hint("docs/readme.md")).toBe('Did you mean "docs/README.md"?');
      expect(await hint("Docs/README.md")).toBe('Did you mean "docs/README.md"?');
      expect(await hint("caf\u00e9.txt")).toContain("cafe\u0301.txt");
    }
    expect(await hint("a b.txt")).toContain("a\u00a0b.txt");
    expect(await hint("other.txt")).toContain("List the folder");
    expect(await hint("k.txt", { protect: ["ｋ.txt"] })).toContain("List the folder");
  });

  test("a FIFO or a socket is refused at once", async () => {
    needs("FIFOs");
    const place = workspace({ "a.txt": "" });
    execFileSync("mkfifo", [join(place.root, "fifo")]);
    const server = createServer();
    await new Promise<void>((resolve) => server.listen(join(place.root, "socket"), resolve));
    onTestFinished(() => void server.close());
    const { resolve: _, ...onContent } = ON_FILES as typeof READS;
    for (const operation of Object.values(onContent)) {
      for (const path of ["fifo", "socket"]) expect(await codeOf(operation(place, path))).toBe("NOT_A_FILE");
    }
    expect((await tools.listFiles(place.root)).entries).toEqual([{ path: "a.txt", type: "file" }]);
  });

  test("no refusal leaves a descriptor open", async () => {
    needs("/proc");
    const place = standardTree();
    const everyRefusal = async () => {
      for (const [, operations, paths] of REFUSED) {
        for (const operation of Object.values(operations)) await codeOf(operation(place, paths.at(-1) as string));
      }
      await codeOf(tools.readFile(join(place.root, "a.txt"), "x"));
      return fs.readdirSync("/proc/self/fd").length;
    };
    const once = await everyRefusal();
    expect(await everyRefusal()).toBeLessThanOrEqual(once);
  });
});

test("on Windows, streams, devices and names that it would shorten are refused", () => {
  const refused = [
    "ab:stream",
    "NUL",
    "nul.txt",
    "src/COM1",
    "lpt9 .x",
    "CONIN$",
    "com²",
    ".env.",
    ".env ",
    "a?b",
    "a\u0001",
  ];
  for (const path of refused) {
    expect(() => parsePath(path, "C:\\repo", "win32"), path).toThrow("Windows reserves");
    expect(parsePath(path, "/repo", "linux").path).toBe(path);
  }
  expect(() => parsePath(`a/${"n".repeat(256)}`, "C:\\repo", "win32")).toThrow("too long");
  expect(parsePath("说".repeat(255), "C:\\repo", "win32").path).toHaveLength(255);
  // One letter and a colon is a drive there, like C:x.
  expect(() => parsePath("a:stream", "C:\\repo", "win32")).toThrow("must be relative");
  for (const path of ["null", "console.ts", "com10", "my-nul", "a. b", ".x"])
    expect(parsePath(path, "C:\\repo", "win32").path).toBe(path);
});

test("a path may be 4,096 bytes, and no more", () => {
  expect(parsePath(`${"说".repeat(1365)}a`, ".", "linux").path).toHaveLength(1366);
  expect(() => parsePath(`${"说".repeat(1365)}ab`, ".", "linux")).toThrow("longer than 4096 bytes");
});

test.each<[unknown, string]>([
  [7, "The path must be a string"],
  ["a\0", "The path holds a NUL character"],
  ["\ud800", "The path holds half of a Unicode character"],
  ["../a", 'The path has a ".." segment'],
  ["self", '"self" leads through too many links'],
  ["a.txt/b", '"a.txt/b" treats a file as a folder'],
  ["through-file", '"through-file" treats a file as a folder'],
  ["dangling", '"dangling" leads through a folder that does not exist'],
  ["n".repeat(256), " has a name too long for the file system"],
  ["hard", '"hard" has a second name (a hard link), which the rules refuse'],
])("the refusal of %j names its cause", async (path, reason) => {
  const links = { self: "self", "through-file": "a.txt/../a.txt", dangling: "no/../a.txt" };
  const link = links[path as string];
  if (link) needs("POSIX links");
  const { root } = workspace({
    "a.txt": "",
    other: "",
    ...(link && { [path as string]: { link } }),
  });
  fs.linkSync(join(root, "other"), join(root, "hard"));
  expect((await refusal(tools.readFile(root, path as string, { rules: { hardLinks: "refuse" } }))).reason).toContain(
    reason,
  );
  expect((await tools.readFile(root, "hard")).content).toBe("");
});

test("so do the refusals of a root, an option and a listing of a file", async () => {
  const { root } = workspace({ "a.txt": "" });
  expect((await refusal(tools.readFile("", "a"))).reason).toBe("The workspace root must be a folder's path");
  expect((await refusal(tools.readFile(root, "../a"))).hint).toContain("from the workspace root");
  expect((await refusal(tools.resolveWorkspacePath(root, "", { x: 1 } as never))).reason).toBe(
    'Invalid options: unknown key "x"',
  );
  expect((await refusal(tools.listFiles(root, "a.txt"))).reason).toBe('"a.txt" treats a file as a folder');
});

test("a link to a folder that has yet to be made is judged by its plain name", async () => {
  const { root, stateDir, read } = workspace({ later: { link: "new/.//deep/" } });
  const rules = { paths: ["later", "new/deep/a.txt"] };
  await tools.writeFile(root, "later/a.txt", "a", { stateDir, rules });
  expect(read("new/deep/a.txt")).toBe("a");
});

test("a check before approval wants a file where a file is to be read", async () => {
  const { root } = workspace({ "a.txt": "", "dir/": "" });
  const check = (path: string, kind: "file" | "either") => checkPath(accessTo(root, {}), path, kind);
  expect([await codeOf(check("dir", "file")), await codeOf(check("missing", "either"))]).toEqual([
    "NOT_A_FILE",
    "NOT_FOUND",
  ]);
  expect([await check("a.txt", "file"), await check("dir", "either")]).toEqual([undefined, undefined]);
});

test("a link that is replaced just before its text is read is looked at again", () => {
  for (const replacement of [{ l: "now a file" }, {}]) {
    const { root } = workspace({ l: { link: "../repo-secret" } });
    const walk = new Walk(root);
    onTestFinished(() => walk.close());
    const onLink = () => {
      fs.rmSync(join(root, "l"));
      plant(root, replacement);
    };
    walk.follow("l", { followLastLink: true, onLink });
    expect([walk.realPath, walk.missing]).toEqual(["l", "l" in replacement ? [] : ["l"]]);
  }
});

test("a new file's real name is held to the rules for files, not to the looser ones for folders", async () => {
  const { root, stateDir } = workspace({ "docs/": "", open: { link: "docs" } });
  const options = { stateDir, rules: { paths: ["open", "docs/*.md"] } };
  expect(await codeOf(tools.writeFile(root, "open/run.sh", "", options))).toBe("PATH_NOT_ALLOWED");
  expect((await tools.writeFile(root, "open/a.md", "", options)).files).toHaveLength(1);
});

test("a link may spell the root as the caller does, through folders that are not above the real one", async () => {
  const { base, root } = workspace({ "a.txt": "inside" });
  const alias = join(base, "links", "alias");
  plant(base, { "links/alias": { link: root }, "repo/spelled": { link: join(alias, "a.txt") } });
  expect((await tools.readFile(alias, "spelled")).content).toBe("inside");
});
