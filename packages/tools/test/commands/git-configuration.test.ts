// The git actions run nothing and write nothing, whatever a repository's configuration holds.
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withGit } from "../../src/git/git.ts";
import { commandsOn, PATIENT } from "../support/commands.ts";
import { plant, SECRET, snapshot } from "../support/fixtures.ts";
import { has } from "../support/needs.ts";
import { describeOnEachGit, GIT_ACTIONS, gitIn, repository } from "../support/repository.ts";

describeOnEachGit((isNew) => {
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
    expect(await output("git-show")).toContain("+1\n");
    expect(await output("git-blame", "a.txt")).toContain(") 2\n");
    expect(wasSprung()).toBe(false);
    fs.utimesSync(join(root, "same.txt"), 2, 2);
    await attempt(() => git(subcommand));
    expect(wasSprung()).toBe(true);
  });

  test.runIf(isNew || !has("git"))("starts no hook that the configuration holds, as plain git does", async () => {
    const { output, git, base, root } = await repository({ "a.txt": "1\n" }, {});
    const { trap, wasSprung } = trapIn(base);
    git("config", "hook.x.event", "post-index-change");
    git("config", "hook.x.command", trap);
    fs.utimesSync(join(root, "a.txt"), 1, 1);
    expect([await output("git-diff"), wasSprung()]).toEqual(["", false]);
    git("diff");
    expect(wasSprung()).toBe(true);
  });

  test("starts no filter of the user's own, and none that an included file names", async () => {
    const { output, git, base, root } = await repository({ a: "1\n", b: "1\n" }, { a: "2\n", b: "2\n" });
    const { trap, wasSprung } = trapIn(base);
    plant(root, { ".gitattributes": "a filter=x=y\nb filter=z\n", more: `[filter "z"]\nclean = ${trap}\n` });
    git("config", "--global", "filter.x=y.clean", trap);
    git("config", "include.path", "../more");
    expect(await output("git-diff", "a", "b")).toContain("-1\n+2\n");
    expect(wasSprung()).toBe(false);
  });

  test("hides every key that is not known to describe data, and writes nothing", async () => {
    const { output, git, root } = await repository(
      { "a.txt": "1\n", "same.txt": "1\n", empty: "" },
      { "a.txt": "2\n", new: "1\n" },
    );
    git("config", "future.command", "anything");
    git("update-index", "--split-index");
    const seen = await withGit(root, PATIENT, (own) => own.list(["config", "--list", "--name-only", "-z"]));
    expect(seen?.records.filter((key) => !/^core\./.test(key))).toEqual([]);

    const paths = () => fs.readdirSync(root, { recursive: true, encoding: "utf8" });
    for (const path of paths()) fs.utimesSync(join(root, path), 1000, 1000);
    const before = snapshot(root);
    for (const action of ["git-status", "git-diff", "git-log", "git-show"]) await output(action);
    await output("git-blame", "a.txt");
    expect(snapshot(root)).toEqual(before);
    expect(paths().filter((path) => fs.statSync(join(root, path)).mtimeMs !== 1_000_000)).toEqual([]);
  });

  test.runIf(isNew || !has("git"))("reads refs that are kept in a reftable, also from a worktree", async () => {
    const { base, root, output } = await commandsOn({ "a.txt": "1\n" }, GIT_ACTIONS);
    gitIn(root, "--ref-format=reftable").git("worktree", "add", join(base, "other"));
    expect(await output("git-log")).toContain("first");
    const other = await withGit(join(base, "other"), PATIENT, (own) => own.list(["status", "-sb", "-z"]));
    expect(other?.records).toEqual(["## other"]);
  });

  test("starts no program of a submodule's either", async () => {
    const { output, base, root, commit } = await repository({}, { "sub/a": "1\n", "sub/.gitattributes": "a filter=x" });
    const { trap, wasSprung } = trapIn(base);
    const sub = gitIn(join(root, "sub"));
    commit("add the submodule");
    sub.git("config", "filter.x.clean", trap);
    plant(root, { "sub/a": "2\n" });
    expect([await output("git-status"), await output("git-diff"), wasSprung()]).toEqual(["## main\n", "", false]);
  });

  test("is not led to a work tree outside", async () => {
    const { output, git, outside } = await repository({ "secret.txt": "1\n" }, {});
    git("config", "core.worktree", outside);
    expect(git("diff")).toContain(SECRET);
    expect(await output("git-diff")).toBe("");
  });
});
