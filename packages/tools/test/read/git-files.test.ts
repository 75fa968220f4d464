import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { type ListOptions, listFiles, searchFiles } from "../../src/index.ts";
import { executorOn, plant, workspace } from "../support/fixtures.ts";
import { git } from "../support/git.ts";

const files = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, "needle\n"]));
const names = (output: string) => output.split("\0").slice(0, -1);
const listed = async (root: string, path = ".", options: ListOptions = {}) =>
  (await listFiles(root, path, options)).entries.flatMap(({ path, type }) => (type === "file" ? path : [])).sort();
const searched = async (root: string, path = ".") =>
  (await searchFiles(root, "needle", { path, mode: "files" })).files.map((file) => file.path).sort();

test("with nested ignore files, a submodule and forced adds, listing and search agree with git", async () => {
  const tree = ["a.log", "a.js", "a.map", "中 文.txt", "dist/x.js", "dist/deep/y.js", "node_modules/m/i.js", ".env"];
  const all = ["", "pkg/a/", "pkg/b/"].flatMap((folder) => tree.map((path) => folder + path));
  const { root, base } = workspace(files(...all));
  const library = join(base, "library");
  plant(library, { ...files("l.log", "dist/l.js", "l.tmp"), ".gitignore": "*.tmp\n" });
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Start"]]) git(library, args);
  git(root, ["init"]);
  git(root, ["-c", "protocol.file.allow=always", "submodule", "add", library, "pkg/a/sub"]);
  plant(root, files("pkg/a/sub/ignored.tmp"));

  const patterns = [
    "*.log",
    "dist/",
    "/dist",
    "*.{js,map}",
    "*.js",
    "node_modules",
    "pkg/b/",
    "deep/",
    "!a.log",
    "!x.js",
  ];
  const rules = fc.subarray(patterns).map((some) => some.join("\n"));
  const property = fc.asyncProperty(
    rules,
    rules,
    rules,
    // With few tracked files, most folders are wholly untracked, which git reports in another way.
    fc.oneof(fc.subarray(all, { minLength: 1 }), fc.subarray(all, { minLength: 1, maxLength: 2 })),
    async (top, low, own, forced) => {
      plant(root, { ".gitignore": top, "pkg/a/.gitignore": low, ".git/info/exclude": own });
      git(root, ["rm", "-rfq", "--cached", "--ignore-unmatch", "--", ...all]);
      git(root, ["add", "--force", "--", ...forced]);
      for (const top of [root, join(root, "pkg/a")]) {
        const open = (paths: string[]) => [...new Set(paths)].filter((path) => !path.endsWith(".env")).sort();
        const tracked = names(git(top, ["ls-files", "-z", "--recurse-submodules"]));
        const others = names(git(top, ["ls-files", "-z", "--others", "--exclude-standard"]));
        expect(await listed(top)).toEqual(open([...tracked, ...others]));
        const grep = (flag: string) => names(git(top, ["grep", "-lz", flag, "needle"]));
        const untracked = others.filter((path) => !/\.git\w+$/.test(path));
        expect(await searched(top)).toEqual(open([...grep("--recurse-submodules"), ...untracked]));
      }
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 10 });
});

test("git's answer holds in a repository below the root, and an ignored folder can be asked for", async () => {
  const { root } = workspace({
    ...files("app/kept.log", "app/new.log", "app/Renamed.log", "app/dist/a.js", "app/node_modules/m/i.js"),
    "app/.gitignore": "*.log\ndist\nnode_modules\n",
    "app/empty/": "",
  });
  const app = join(root, "app");
  git(app, ["init"]);
  git(app, ["add", "--force", "kept.log", "Renamed.log"]);
  // git sets this itself on a disk that ignores letter case.
  git(app, ["config", "core.ignoreCase", "true"]);
  fs.renameSync(join(app, "Renamed.log"), join(app, "RENAMED.log"));
  const { entries, leftOut } = await listFiles(root);
  expect(entries.map(({ path }) => path.slice(4))).toEqual(["", ".gitignore", "RENAMED.log", "empty", "kept.log"]);
  expect(leftOut).toEqual({ ignored: ["app/dist/", "app/new.log", "app/node_modules/"] });
  expect(await searched(root, "app/dist")).toEqual(["app/dist/a.js"]);
  expect(await listed(join(app, "dist"))).toEqual(["a.js"]);
  expect(await listFiles(app, "node_modules/m")).toMatchObject({ entries: [{ type: "file" }], skipped: [] });
  expect(await listed(app, ".", { glob: "node_modules/m/*.js" })).toEqual(["node_modules/m/i.js"]);
  expect(await listed(app, ".", { glob: "*.js", gitignore: false })).toEqual(["dist/a.js"]);
});

test("without git, or with a broken repository, the .gitignore files decide", async () => {
  const { root, call } = await executorOn({ ...files("a.log", "b.js"), ".gitignore": "*.log\n*.{js,map}\n" });
  git(root, ["init"]);
  plant(root, { ".git/index": "damaged" });
  expect((await call("list_files")).text).toMatch(
    /^\.gitignore\nb\.js\n.*"a\.log".*\n\[Skipped: "\.git" \(IO_ERROR\)\]$/,
  );
  vi.stubEnv("PATH", "");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await searchFiles(root, "needle")).toMatchObject({ matches: [{ path: "b.js" }], skipped: [] });
});
