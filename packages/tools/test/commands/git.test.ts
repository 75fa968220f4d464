import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Policy } from "../../src/index.ts";
import { commandsOn, PATIENT, stdoutOf } from "../support/commands.ts";
import { executorOn, plant, SECRET } from "../support/fixtures.ts";
import { MADE_UP_TOKENS, madeUpPem } from "../support/made-up-secrets.ts";
import { needs } from "../support/needs.ts";
import { GIT_ACTIONS as actions, describeOnEachGit, gitIn, repository } from "../support/repository.ts";

describeOnEachGit(() => {
  test("status, diff and log say what git says", async () => {
    needs("POSIX names");
    const before = { "a.txt": "1\n", "说明 文档.md": "1\n", "gone.txt": "1\n", "src/*.ts": "1\n", "src/b.ts": "1\n" };
    const edits = { "a.txt": "2\n", "说明 文档.md": "2\n", "new/x": "x\n", "src/*.ts": "2\n", "src/b.ts": "2\n" };
    const { output, git, root, commit } = await repository(before, edits);
    git("add", "a.txt");
    fs.rmSync(join(root, "gone.txt"));
    const plain = (...args: string[]) => git("-c", "core.quotePath=false", ...args);

    expect(await output("git-status")).toBe(
      "## main\nM  a.txt\n D gone.txt\n M src/*.ts\n M src/b.ts\n M 说明 文档.md\n?? new/\n",
    );
    const diffs = [await output("git-diff"), await output("git-diff", "--staged"), await output("git-diff", "HEAD")];
    // Plain git shows a new file only once it is told of it.
    git("add", "--intent-to-add", "new");
    expect(diffs).toEqual([plain("diff"), plain("diff", "--staged"), plain("diff", "HEAD")]);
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
    expect(await output("git-diff", "--stat")).toMatch(
      /^(?: d+\/\d+ +\| 2 \+-\n){300} 300 files changed, 300 insertions/,
    );
    const tight = { "git-diff": { ...PATIENT, maxOutputBytes: whole.length - 1 } };
    const policy: Policy = {
      version: 1,
      tools: { read_file: "allow", run_command: { mode: "allow", actions: tight } },
    };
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
      needs("POSIX names");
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
      expect(outcomes[1]?.text).toMatch(/\+star\n\[Changed files that the rules do not show: 4\]$/);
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

  describe("history", () => {
    test("revisions, ranges and summaries are git's own", async () => {
      const { output, run, git, commit, root } = await repository(
        { "a.txt": "1\n2\n", "docs/b.md": "1\n" },
        { "a.txt": "1\n3\n" },
      );
      git("branch", "docs");
      git("tag", "-m", "A tag", "v1");
      commit("second\n\nWith a body.");
      plant(root, { "docs/b.md": "2\n" });
      for (const args of [
        ["v1"],
        ["--stat", "HEAD~1"],
        ["v1", "main"],
        ["v1..main", "a.txt"],
        ["docs", "--", "docs"],
        ["--name-status", "v1..."],
      ]) {
        expect(await output("git-diff", ...args)).toBe(git("diff", ...args));
      }
      for (const args of [[], ["--stat", "HEAD^"], ["main", "a.txt"], ["v1:a.txt"]]) {
        expect(await output("git-show", ...args)).toBe(git("show", "--date=iso", ...args));
      }
      expect(await output("git-log", "--oneline", "-n", 5, "v1..")).toMatch(/^.+second\n$/);
      plant(root, { "a.txt": "1\n3\n4\n" });
      const [second, first] = git("log", "--format=%H")
        .split("\n")
        .map((hash) => hash.slice(0, 8));
      const date = (revision: string) => git("log", "-1", "--format=%as", revision).trim();
      expect(await output("git-blame", "a.txt")).toBe(
        `${first} (A ${date("v1")} 1) 1\n${second} (A ${date("main")} 2) 3\n00000000 (Not committed yet 3) 4\n`,
      );
      expect(await output("git-blame", "-L", "2,2", "v1", "a.txt")).toBe(`${first} (A ${date("v1")} 2) 2\n`);

      for (const [action = "", word] of [
        ["git-diff", "mian"],
        ["git-diff", "origin/main...HEAD"],
        ["git-log", "origin/main.."],
        ["git-show", "deadbeef"],
        ["git-show", ":3:a.txt"],
      ]) {
        expect((await run(action, word)).error?.code).toBe("NOT_FOUND");
      }
      expect((await run("git-diff", "docs")).text).toContain("both a revision and a file");
      expect((await run("git-show", "v1:none")).error?.code).toBe("NOT_FOUND");
      for (const [action = "", ...args] of [
        ["git-diff", "--output=x"],
        ["git-log", "-p"],
        ["git-blame", "-L", "/a/", "a.txt"],
      ]) {
        expect((await run(action, ...args)).error?.code).toBe("COMMAND_NOT_ALLOWED");
      }
    });

    test("protected content stays hidden in every revision, under every name", async () => {
      const committed = {
        ".env": `${SECRET}1`,
        ".ssh/config": `${SECRET}2`,
        "old.txt": `${SECRET}3`,
        "ca.pem": `${SECRET}4`,
      };
      const { run, git, commit, root } = await repository({ ...committed, "a.txt": "plain\n" }, {});
      git("rm", "-r", ".env", ".ssh");
      git("mv", "old.txt", "prod.env");
      plant(root, { "ca.pem": madeUpPem("CERTIFICATE").text, ".env/pyvenv.cfg": "" });
      commit("second");
      const [blob, tree] = git("rev-parse", "HEAD~:.env", "HEAD~:.ssh").split("\n");
      const outcomes = [];
      for (const args of [[], ["HEAD~"], [blob], [tree], [`${tree}:config`], [":prod.env"], ["HEAD~:"]])
        outcomes.push(await run("git-show", ...args));
      for (const args of [["HEAD~"], ["HEAD", "HEAD~", "old.txt"], [tree, "HEAD"], ["HEAD~:.env", "HEAD:a.txt"]])
        outcomes.push(await run("git-diff", ...args));
      expect(JSON.stringify(outcomes)).not.toContain(SECRET);
      expect(outcomes[1]?.text).toMatch(/\+plain\n\[Changed files that the rules do not show: 4\]$/);
      for (const path of Object.keys(committed)) {
        expect((await run("git-show", `HEAD~:${path}`)).error?.code).toBe("PROTECTED_PATH");
        expect((await run("git-blame", "HEAD~", path)).error?.code).toBe("PROTECTED_PATH");
      }
    });

    test("no hunk, heading or range shows part of a secret", async () => {
      const key = madeUpPem();
      const text = (version: number) =>
        `${key.text}${version}\n${"\n".repeat(9)}const ${"a".repeat(50)} = "${MADE_UP_TOKENS.github}"\n${"\n".repeat(5)}${version}\n`;
      const { output } = await repository({ "a.txt": text(1) }, { "a.txt": text(2) });
      const shown = [
        await output("git-diff"),
        await output("git-diff", "-U1"),
        await output("git-blame", "-L14,14", "a.txt"),
      ];
      expect(shown[0]).toContain(" [masked: private key]\n -----END PRIVATE KEY-----\n-1\n+2\n");
      expect([...key.lines, "ghp_"].filter((part) => shown.join().includes(part))).toEqual([]);
    });
  });

  test("a .git that is no repository does not open the one above it", async () => {
    const { base, root, run } = await commandsOn({}, actions);
    plant(base, { "outside.txt": SECRET });
    gitIn(base);
    plant(root, { ".git/": "" });
    expect((await run("git-diff")).text).toContain("not a git repository");
  });
});
