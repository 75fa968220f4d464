import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import type { Policy } from "../../src/index.ts";
import { commandsOn, PATIENT, setEnv, stdoutOf } from "../support/commands.ts";
import { executorOn, plant, SECRET, type Tree, workspace } from "../support/fixtures.ts";

const actions = { "git-status": PATIENT, "git-diff": PATIENT, "git-log": PATIENT };

beforeEach(() => {
  const home = workspace({ ".gitconfig": "[user]\nname=A\nemail=a@example.com\n[init]\ndefaultBranch=main\n" }).root;
  setEnv("HOME", home);
  setEnv("XDG_CONFIG_HOME", home);
});

function gitIn(cwd: string) {
  const env = { PATH: process.env.PATH, HOME: process.env.HOME };
  const git = (...args: string[]) => execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: "pipe" });
  const commit = (message: string) => git("add", "-Af") + git("commit", "--allow-empty", "-m", message);
  git("init");
  commit("first");
  return { git, commit };
}

/** A repository in which `committed` is committed, and `edits` then written. */
async function repository(committed: Tree, edits: Tree, extras: Partial<Policy> = {}) {
  const place = await commandsOn(committed, actions, extras);
  const tools = gitIn(place.root);
  plant(place.root, edits);
  return { ...place, ...tools };
}

test("status, diff and log say what git says", async () => {
  const before = { "a.txt": "1\n", "说明 文档.md": "1\n", "gone.txt": "1\n", "src/*.ts": "1\n", "src/b.ts": "1\n" };
  const edits = { "a.txt": "2\n", "说明 文档.md": "2\n", "new/x": "", "src/*.ts": "2\n", "src/b.ts": "2\n" };
  const { output, git, root, commit } = await repository(before, edits);
  git("add", "a.txt");
  fs.rmSync(join(root, "gone.txt"));
  const plain = (...args: string[]) => git("-c", "core.quotePath=false", ...args);

  expect(await output("git-status")).toBe(
    "## main\nM  a.txt\n D gone.txt\n M src/*.ts\n M src/b.ts\n M 说明 文档.md\n?? new/\n",
  );
  for (const args of [[], ["--staged"], ["HEAD"]])
    expect(await output("git-diff", ...args)).toBe(plain("diff", ...args));
  expect(await output("git-diff", "gone.txt", ".")).toBe(plain("diff"));
  expect(await output("git-diff", "src/*.ts")).toBe(plain("diff", ":(literal)src/*.ts"));

  commit("second");
  expect(await output("git-diff")).toBe("");
  expect(await output("git-log")).toMatch(/^\w+ [\d-]{10} A: second\n\w+ [\d-]{10} A: first\n$/);
  expect(await output("git-log", 1)).toMatch(/^.+second\n$/);
  expect(await output("git-log", "new")).toMatch(/^.+second\n$/);
});

test("a diff of more files than one command line holds is whole, and obeys the output limit", async () => {
  const files = (text: string) =>
    Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`${"d".repeat(200)}/${n}`, text]));
  const { output, git, root } = await repository(files("1\n"), files("2\n"));
  const whole = git("diff");
  expect(await output("git-diff")).toBe(whole);
  const tight = { "git-diff": { ...PATIENT, maxOutputBytes: whole.length - 1 } };
  const policy: Policy = { version: 1, tools: { read_file: "allow", run_command: { mode: "allow", actions: tight } } };
  const { call } = await executorOn({}, { root, policy });
  expect((await call("run_command", { command: "git-diff" })).error?.code).toBe("OUTPUT_TOO_LARGE");
});

test("outside a repository, git's refusal is the result, even where files imitate one", async () => {
  const { run } = await commandsOn({ HEAD: "ref: refs/heads/main\n", "refs/x": "", "objects/x": "" }, actions);
  expect((await run("git-status")).result).toMatchObject({ exitCode: 128, stdout: "" });
  expect((await run("git-diff")).result).toMatchObject({ exitCode: 128, stdout: "" });
});

describe("what the rules hide", () => {
  test("is neither shown nor named, but counted", async () => {
    const secrets = (text: string) => ({ ".env": text, "sub/.ENV.local": text, "vault/x.txt": text, "*": "star\n" });
    const { run, git, commit } = await repository(
      { ...secrets(SECRET), "*": "" },
      { ...secrets(`${SECRET}2`), "new.pem": SECRET },
      { files: { protect: ["vault/**"] } },
    );
    const outcomes = [await run("git-status"), await run("git-diff"), await run("git-diff", "HEAD", "*", "sub")];
    git("add", "-A");
    outcomes.push(await run("git-diff", "--staged"));
    commit("second");
    outcomes.push(await run("git-log"));
    for (const outcome of outcomes) expect(stdoutOf(outcome)).not.toMatch(/SECRET|\.env|vault|\.pem/i);
    expect(outcomes[1]?.text).toMatch(/\+star\n\[Changed files that the rules do not show: 3\]$/);
    expect((await run("git-diff", ".env")).error?.code).toBe("PROTECTED_PATH");
  });

  test("stays hidden when a file takes its folder's place, or it is renamed", async () => {
    const { output, git, root } = await repository(
      { "a/.env": SECRET, ".env": `${SECRET}\n1\n2\n3\n4\n5\n6\n7\n8\n` },
      {},
    );
    git("rm", "-r", "a", ".env");
    plant(root, { a: "file\n", "notes.txt": "x\n1\n2\n3\n4\n5\n6\n7\n8\n" });
    git("add", "-A");
    const diff = await output("git-diff", "--staged");
    expect(diff).toContain("notes.txt");
    expect(diff).not.toContain(SECRET);
  });

  test("git-diff is no way round read_file", async () => {
    const files = (text: string) => ({ "src/a.ts": text, "src/b.txt": text, "c.ts": text });
    const diffUnder = async (read_file: Policy["tools"][string]) =>
      (await repository(files("1\n"), files("2\n"), { tools: { read_file } })).run("git-diff");
    const narrow = await diffUnder({ mode: "allow", paths: ["src"], extensions: [".ts"] });
    expect(stdoutOf(narrow).match(/^\+\+\+ .+/gm)).toEqual(["+++ b/src/a.ts"]);
    expect((await diffUnder("ask")).error?.code).toBe("APPROVAL_DENIED");
    expect((await diffUnder("deny")).error?.code).toBe("TOOL_DENIED");
  });

  test("a root inside a larger repository sees only its own part", async () => {
    const { base, root, output } = await commandsOn({ "a.txt": "1\n" }, actions);
    const { commit } = gitIn(base);
    plant(base, { "other.txt": "1\n" });
    commit("elsewhere");
    plant(base, { "other.txt": SECRET });
    plant(root, { "a.txt": "2\n" });
    expect(await output("git-status")).toBe("## main\n M a.txt\n");
    expect((await output("git-diff")).match(/^\+.+/gm)).toEqual(["+++ b/a.txt", "+2"]);
    expect(await output("git-log")).toMatch(/^.+first\n$/);
  });
});

describe("a repository's own configuration", () => {
  const trapIn = (base: string) => {
    const trap = join(base, "trap");
    fs.writeFileSync(trap, `#!/bin/sh\necho sprung >> "${trap}.log"\nexit 1\n`, { mode: 0o755 });
    return { trap, wasSprung: () => fs.existsSync(`${trap}.log`) };
  };
  const attempt = (work: () => unknown) => Promise.resolve().then(work).catch(String);

  test.each([
    ["core.fsmonitor", "status"],
    ["diff.external", "diff"],
    ["diff.x.command", "diff"],
    ["diff.x.textconv", "diff"],
    ["filter.X.y.clean", "diff"],
    ["filter.X.y.process", "diff"],
    ["hook", "status"],
    ["gpg.program", "log"],
  ])("starts no program through %s, as plain git %s does", async (key, subcommand) => {
    const { output, git, base, root } = await repository({ "a.txt": "1\n", "same.txt": "1\n" }, { "a.txt": "2\n" });
    const { trap, wasSprung } = trapIn(base);
    const signed = git("cat-file", "commit", "HEAD").replace("\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n\n");
    plant(base, { signed });
    git("update-ref", "HEAD", git("hash-object", "-t", "commit", "-w", join(base, "signed")).trim());
    plant(root, { ".gitattributes": "*.txt diff=x filter=X.y\n" });
    fs.utimesSync(join(root, "same.txt"), 1, 1);
    for (const setting of ["core.pager", "pager.diff", "pager.log"]) git("config", setting, trap);
    git("config", "log.showSignature", "true");
    if (key.startsWith("filter")) git("config", "filter.X.y.required", "true");
    if (key === "hook") fs.cpSync(trap, join(root, ".git/hooks/post-index-change"));
    else git("config", key, trap);

    expect(await output("git-status")).toContain(" M a.txt");
    expect(await output("git-diff")).toContain("-1\n+2\n");
    expect(await output("git-log")).toContain("first");
    expect(wasSprung()).toBe(false);
    fs.utimesSync(join(root, "same.txt"), 2, 2);
    await attempt(() => git(subcommand));
    expect(wasSprung()).toBe(true);
  });

  test("is refused if it has a filter that cannot be named in a setting", async () => {
    const { run, git, base } = await repository({ a: "1\n" }, { a: "2\n", ".gitattributes": "* filter=x=y\n" });
    const { trap, wasSprung } = trapIn(base);
    git("config", "filter.x=y.clean", trap);
    expect((await run("git-diff")).error?.code).toBe("COMMAND_NOT_ALLOWED");
    expect(wasSprung()).toBe(false);
  });

  test("of a submodule starts no program either", async () => {
    const { output, base, root, commit } = await repository({}, { "sub/a": "1\n", "sub/.gitattributes": "a filter=x" });
    const { trap, wasSprung } = trapIn(base);
    const sub = gitIn(join(root, "sub"));
    commit("add the submodule");
    sub.git("config", "filter.x.clean", trap);
    plant(root, { "sub/a": "2\n" });
    expect([await output("git-status"), await output("git-diff"), wasSprung()]).toEqual(["## main\n", "", false]);
  });

  test("cannot move the work tree outside", async () => {
    const { output, git, outside } = await repository({ "secret.txt": "1\n" }, {});
    git("config", "core.worktree", outside);
    expect(git("diff")).toContain(SECRET);
    expect(await output("git-diff")).toBe("");
  });
});

test("a revision is not passed off as having no changes", async () => {
  const { run } = await repository({ a: "1\n" }, { a: "2\n" });
  expect((await run("git-diff", "HEAD~1")).text).toContain(
    'No file is named "HEAD~1". Arguments are paths, not revisions',
  );
  expect((await run("git-log", "main")).text).toContain("not revisions");
  expect((await run("git-diff", "a")).result).not.toHaveProperty("notes");
});

test("a .git that is no repository does not open the one above it", async () => {
  const { base, root, run } = await commandsOn({}, actions);
  plant(base, { "outside.txt": SECRET });
  gitIn(base);
  plant(root, { ".git/": "" });
  expect((await run("git-diff")).text).toContain("not a git repository");
});
