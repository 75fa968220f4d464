import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { ApprovalRequest } from "../../src/index.ts";
import { commandsOn, setEnv } from "../support/commands.ts";
import { executorOn, plant, SECRET, type Tree } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";
import { describeOnEachGit, GIT_ACTIONS, gitIn } from "../support/repository.ts";

const actions = { ...GIT_ACTIONS, "git-add": { mode: "allow" }, "git-commit": { mode: "allow" } };

/** `decide` answers the questions of git-add and git-commit, which are kept in `asked`. */
async function project(tree: Tree, decide: () => boolean = () => true) {
  const asked: ApprovalRequest[] = [];
  const approve = (request: ApprovalRequest) => !request.mustAsk || (asked.push(request) > 0 && decide());
  const place = await commandsOn(tree, actions, { approve });
  return { ...place, ...gitIn(place.root), asked };
}

describeOnEachGit(() => {
  test("both ask and show their work, run the user's hooks, and stage no protected file", async () => {
    needs("POSIX names");
    setEnv("MODEL_API_KEY", SECRET);
    setEnv("JAVA_HOME", "jdk");
    const { run, output, git, root, asked } = await project({ a: "1\n", b: "1\n", ".env": "", ".gitignore": "out\n" });
    fs.rmSync(join(root, "b"));
    plant(root, { a: "2\n", ".env": SECRET, "b/.env": SECRET, "b/新 *.txt": "new\n", out: "" });
    fs.writeFileSync(join(root, ".git/hooks/pre-commit"), '#!/bin/sh\necho "hook $JAVA_HOME$MODEL_API_KEY"\n', {
      mode: 0o755,
    });

    expect((await run("git-commit", "Early")).text).toContain("Nothing is staged");
    expect((await run("git-add", ".env")).error?.code).toBe("PROTECTED_PATH");
    expect((await run("git-add", ".")).text).toMatch(/Files staged: 3\n.*protected.*: 2/);
    expect((await run("git-commit", "--amend")).error?.code).toBe("COMMAND_NOT_ALLOWED");
    expect((await run("git-commit", "-m", "Change a\n\n# Why")).result).toMatchObject({
      exitCode: 0,
      stderr: "hook jdk\n",
    });
    expect(git("show", "-z", "--name-status", "--format=%an %B")).toBe(
      "A Change a\n\n# Why\n\0\nM\0a\0D\0b\0A\0b/新 *.txt\0",
    );
    expect(await output("git-diff", "--staged")).toBe("");

    expect(asked.map(({ summary }) => summary.replace(/ \(runs as you.*hooks; undo does not cover it\)$/, ""))).toEqual(
      ["Stage a, b, b/新 *.txt", 'Commit 3 files as "Change a"'],
    );
    for (const { preview } of asked) expect(preview).toContain("-1\n+2\n");
    expect(JSON.stringify(asked)).not.toContain(SECRET);
  });

  test("git-add stages neither the deletion of a protected file nor a name that it cannot spell, and says so", async () => {
    const { run, git, root } = await project({ "c/.env": "", "c/x": "" });
    fs.rmSync(join(root, "c"), { recursive: true });
    plant(root, { c: "now a file\n" });
    const isLinux = process.platform === "linux";
    if (isLinux) fs.writeFileSync(Buffer.concat([Buffer.from(`${root}/`), Buffer.of(0xb5)]), "");
    expect((await run("git-add", ".")).text).toMatch(new RegExp(`Files staged: 1\n.*: ${isLinux ? 3 : 2}`));
    expect(git("diff", "--staged", "--name-status")).toBe("D\tc/x\n");
  });

  test("nothing happens after a no, or if a file changes while the user decides", async () => {
    let decide = () => false;
    const { run, git, root } = await project({ a: "1\n" }, () => decide());
    plant(root, { a: "2\n" });
    expect((await run("git-add", "a")).error?.code).toBe("APPROVAL_DENIED");
    decide = () => {
      plant(root, { a: "3\n" });
      return true;
    };
    expect((await run("git-add", "a")).error?.code).toBe("STALE_CONTENT");
    expect(git("status", "--short")).toBe(" M a\n");
  });

  test("a merge that the user began can be looked at, resolved and finished", async () => {
    const { run, output, git, commit, root, asked } = await project({ a: "base\n", b: "base\n", ".npmrc": "" });
    git("checkout", "-b", "topic");
    plant(root, { a: "theirs\n", b: "theirs\n", ".npmrc": "fund=false\n" });
    commit("theirs");
    git("checkout", "main");
    plant(root, { a: "ours\n" });
    git("rm", "b");
    commit("ours");
    expect(() => git("merge", "topic")).toThrow();

    const sides = [1, 2, 3].map((stage) => output("git-show", `:${stage}:a`));
    expect(await Promise.all(sides)).toEqual(["base\n", "ours\n", "theirs\n"]);
    expect((await run("git-show", ":.npmrc")).error?.code).toBe("PROTECTED_PATH");
    expect(await output("git-diff")).toBe(git("diff"));
    expect((await run("git-commit", "Merge")).error?.hint).toContain("Resolve a, b,");

    plant(root, { a: "theirs\n" });
    fs.rmSync(join(root, "b"));
    await output("git-add", "a", "b");
    expect(await output("git-commit", "Merge topic")).toMatch(/^Committed \w+: Merge topic\n$/);
    expect(asked[0]?.preview).toContain("-ours\n+theirs\n");
    expect(asked[1]?.preview).toMatch(/concludes the merge.*\.npmrc {2}\(protected/s);
    expect(git("log", "-1", "--format=%p").split(" ")).toHaveLength(2);
    expect(git("status", "--short") + git("show", "HEAD:a", "HEAD:.npmrc")).toBe("theirs\nfund=false\n");
  });
});

test("a git line is pointed to the two actions, and a policy must name them", async () => {
  const { run } = await commandsOn({}, actions, { tools: { run_shell: "allow" } });
  expect((await run('git commit -m "Mend a"')).error?.hint).toMatch(/^To stage and commit/);
  const { call } = await executorOn({}, { approve: () => true });
  expect((await call("run_command", { command: "git-commit", args: ["a"] })).error?.hint).toMatch(/^Only the user/);
});
