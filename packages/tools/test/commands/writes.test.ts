import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { plant, SECRET, snapshot, type Tree, workspace } from "../support/fixtures.ts";
import { git } from "../support/git.ts";
import { describeInSandbox, pausePoint, shellOn } from "../support/sandbox.ts";

/** A shell whose scripts can stop at `pause`, for the test to act as the user. */
async function pausing(tree: Tree) {
  const signals = workspace().root;
  const tools = { run_shell: { mode: "allow", sandbox: { readOnly: [signals] } } } as const;
  return { ...(await shellOn(tree, { tools })), ...pausePoint(signals), signals };
}

const CERTIFICATE = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";

const withModes = (root: string) =>
  Object.entries(snapshot(root))
    .sort()
    .map(([path, text]) => [path, text, fs.lstatSync(join(root, path)).mode & 0o777]);

describeInSandbox("a command's writes", () => {
  test("any script leaves what it leaves without a sandbox, as one change that undo takes back", async () => {
    const tree = {
      ".gitignore": "out\n",
      a: "a\n",
      "d/a": "da\n",
      "d/e/a": "\0\xff",
      "out/a": "old",
      l: { link: "a" },
    };
    const name = fc.constantFrom("a", "b", "d", "d/a", "d/b", "d/e", "d/e/a", "l", "out", "out/a", "out/n");
    const verbs = [
      "echo new > X",
      "echo more >> X",
      "rm -rf X",
      "mkdir -p X",
      "mv X Y",
      "cp -r X Y",
      "ln -s nowhere X",
      "touch X",
      "rm -rf X; mkdir X; echo in > X/a",
      "rm -rf X; echo file > X",
      "test -f X && chmod 751 X",
    ];
    const step = fc
      .tuple(fc.constantFrom(...verbs), name, name)
      .map(([verb, x, y]) => verb.replaceAll("X", x).replace("Y", y));
    const scripts = fc.array(step, { minLength: 2, maxLength: 6 }).map((steps) => `${steps.join("\n")}\ntrue`);
    const { sh, call, root } = await shellOn(tree);
    const before = withModes(root);
    for (const script of fc.sample(scripts, { seed: 16, numRuns: 12 })) {
      const bare = workspace(tree).root;
      execFileSync("bash", ["-c", script], { cwd: bare, stdio: "ignore" });
      const { changeId, notes, text } = await sh(script);
      expect([withModes(root), notes], `${script}\n${text}`).toEqual([withModes(bare), undefined]);
      const undone = changeId && (await call("undo_change", { changeId })).text;
      expect(withModes(root), `${script}\n${undone}`).toEqual(before);
    }
  }, 600_000);

  test("the result, the audit log and list_changes name the change", async () => {
    const { sh, call, records } = await shellOn({ a: "one\n" });
    const { changeId, files, text } = await sh("echo two > a; exit 1");
    expect(files).toMatchObject([{ path: "a", action: "modified", bytes: 4 }]);
    expect(text).toContain(`changeId: ${changeId}]\nmodified a`);
    expect(records().at(-1)).toMatchObject({ changeId, files: [{ path: "a" }] });
    expect((await call("list_changes", {})).text).toContain("-one\n+two");
  });

  test("the workspace stands still meanwhile, and what the user does in it is never overwritten or taken", async () => {
    const tree = {
      ".env": "OLD=1",
      a: "a",
      b: "b",
      gone: "",
      "d/x": "x",
      "old/f": "f",
      "r/x": "x",
    };
    const { sh, root, pause, reached, resume } = await pausing(tree);
    const before = snapshot(root);
    const running = sh(
      `for f in a b gone new old/f; do echo cmd > $f; done; rm -r d r; mkdir r; ${pause}; cat .env; echo x > .env`,
    );
    await reached();
    expect(snapshot(root)).toEqual(before);
    plant(root, {
      a: "user",
      new: "user",
      "d/y": "user",
      "r/y": "user",
      tmp: "NEW=1",
      "sub/.git/HEAD": "user",
    });
    fs.renameSync(join(root, "tmp"), join(root, ".env"));
    fs.renameSync(join(root, "old"), join(root, "moved"));
    fs.rmSync(join(root, "gone"));
    const users = snapshot(root);
    resume();
    const { stdout, text } = await running;
    expect([stdout, snapshot(root)]).toEqual(["", users]);
    expect(text).toContain("Did not land, so the workspace is as it was");
  });

  test.each([
    ["cat inbox >> todo && rm inbox", (root) => plant(root, { todo: "saved" }), "todo"],
    ["echo x > new; rm inbox", (root) => plant(root, { new: "saved" }), "new"],
    ["echo x > todo; rm inbox", (root) => fs.rmSync(join(root, "todo")), "todo"],
    ["rm -r d inbox", (root) => plant(root, { "d/y": "saved" }), "d"],
    ["echo y > d/x; rm inbox", (root) => fs.renameSync(join(root, "d"), join(root, "e")), "d/x"],
  ])("nothing of `%s` lands if the user gets to one of its files first", async (script, userWorks, name) => {
    const { sh, root, pause, reached, resume } = await pausing({ inbox: "1", todo: "2", "d/x": "" });
    const running = sh(`${script}; echo output; ${pause}`);
    await reached();
    userWorks(root);
    const users = snapshot(root);
    resume();
    const { stdout, text } = await running;
    expect([stdout, snapshot(root)]).toEqual(["output\n", users]);
    expect(text).toContain(`Someone else changed "${name}" while the command ran`);
  });

  test("commands overlap, and of two that write one file the second is told", async () => {
    const { sh, root, signals } = await pausing({ log: "" });
    const points = [pausePoint(signals), pausePoint(signals)];
    const both = points.map(({ pause }, at) => sh(`mkdir out; touch out/${at + 1}; echo ${at + 1} >> log; ${pause}`));
    for (const { reached } of points) await reached();
    for (const { resume } of points) resume();
    const texts = (await Promise.all(both)).map(({ text }) => text);
    const told = texts.map((text) => text.includes('Someone else changed "log"'));
    const first = told[0] ? 2 : 1;
    expect(told.toSorted(), texts.join("\n")).toEqual([false, true]);
    expect(snapshot(root)).toEqual({ log: `${first}\n`, "out/": "", [`out/${first}`]: "" });
  });

  test("a command that is stopped leaves nothing, in the workspace or the state folder", async () => {
    const { executor, root, stateDir, pause, reached } = await pausing({ a: "old" });
    const controller = new AbortController();
    const running = executor.execute(
      { tool: "run_shell", input: { script: `echo new > a; mkdir -m 0 b; ${pause}` } },
      controller,
    );
    await reached();
    controller.abort();
    expect((await running).error?.code).toBe("ABORTED");
    expect([snapshot(root), fs.readdirSync(join(stateDir, "sandbox"))]).toEqual([{ a: "old" }, []]);
  });

  test.each([
    ["mv conf .envrc", "APPROVAL_DENIED"],
    ["mkdir -p dist/.git/hooks; touch dist/ok", "APPROVAL_DENIED"],
    ["mkdir dist; touch dist/{ok,suid}; chmod u+s dist/suid", '"dist/suid" has the setuid'],
    ["mv conf $'\\xff'", "is not an ordinary file"],
    ["rm conf; mkfifo conf", '"conf" is not an ordinary file'],
    ["mv app server", '"app/.env" is withheld'],
    ["mv repo other", '"repo/.git" is withheld'],
    ["echo x > app/.env", '"app/.env" is withheld'],
    ["echo x > fixed", '"fixed" is read-only'],
  ])("nothing of `%s` lands", async (script, said) => {
    const tree = {
      ".gitignore": "dist\n",
      conf: "mine\n",
      fixed: "",
      "app/.env": SECRET,
      "app/a": "",
      "repo/.git/HEAD": "",
    };
    const { sh, root } = await shellOn(tree, { files: { readOnly: ["fixed"] } });
    const before = snapshot(root);
    expect((await sh(`touch other-file; ${script}`)).text).toContain(said);
    expect(snapshot(root)).toEqual(before);
  });

  test("a new protected name lands once a person agrees, and undo takes it back without showing it", async () => {
    const approve = vi.fn(() => true);
    const { sh, call, root } = await shellOn({ conf: "mine\n" }, { approve });
    await sh("mv conf .envrc");
    expect([approve.mock.calls[0][0].preview, snapshot(root)]).toEqual([
      expect.stringContaining("+mine"),
      { ".envrc": "mine\n" },
    ]);
    const { result } = await call("undo_change", { changeId: "last" });
    expect([result.diff.includes("-mine"), snapshot(root)]).toEqual([false, { conf: "mine\n" }]);
    plant(root, { ".envrc": SECRET });
    expect((await call("undo_change", { changeId: "last", file: ".envrc" })).error?.code).toBe("PROTECTED_PATH");
  });

  test("a certificate can be renamed, and comes back", async () => {
    const { sh, call, root } = await shellOn({ "certs/ca.pem": CERTIFICATE });
    await sh("mv certs/ca.pem certs/root-ca.pem");
    expect(snapshot(root)).toEqual({ "certs/": "", "certs/root-ca.pem": CERTIFICATE });
    await call("undo_change", { changeId: "last" });
    expect(snapshot(root)).toEqual({ "certs/": "", "certs/ca.pem": CERTIFICATE });
  });

  test("a write through a hard link changes one name, and a new FIFO is left out", async () => {
    const { sh, root, outside } = await shellOn({});
    fs.linkSync(join(outside, "secret.txt"), join(root, "hard"));
    expect((await sh("echo x > hard; mkdir d; mkfifo d/pipe")).text).toContain('are not kept: "d/pipe"');
    expect([snapshot(root), snapshot(outside)]).toEqual([{ hard: "x\n", "d/": "" }, { "secret.txt": SECRET }]);
  });

  test.each([".github/workflows/ci.yml", "node_modules/x/index.js", ".venv/bin/activate"])(
    "%s asks first, with its text",
    async (path) => {
      const approve = vi.fn(({ preview }) => !preview.includes("+planted"));
      const tree = { ".gitignore": "node_modules\n.venv\n" };
      const { sh, root } = await shellOn(tree, { approve });
      expect((await sh(`mkdir -p $(dirname ${path}); echo planted > ${path}`)).text).toContain("APPROVAL_DENIED");
      expect([approve.mock.calls.length, snapshot(root)]).toEqual([1, tree]);
    },
  );

  test("ignored output is counted without its text, and a replaced file comes back on undo", async () => {
    const { sh, call, root, read } = await shellOn({
      ".gitignore": "dist/\n*.db\n",
      "only.db": "precious",
      "tracked.db": "old",
    });
    git(root, ["init", "-q"]);
    git(root, ["add", "-f", "tracked.db"]);
    const before = snapshot(root);
    const { changeId, text } = await sh(`mkdir dist; cd dist; seq 120 | xargs touch; truncate -s 20M big
      touch -d 2020-01-01 1; cd ..; echo new | tee only.db > tracked.db`);
    expect(text).toContain("modified tracked.db\ncreated dist/ (121 files)\nmodified only.db");
    expect([fs.statSync(join(root, "dist/1")).mtime.getFullYear(), read("only.db")]).toEqual([2020, "new\n"]);
    expect((await sh("cd dist; rm 1?; touch 2? new")).text).toContain(
      "modified dist/ (21 files, 1 created, 10 deleted)",
    );
    const { diff } = (await call("list_changes", {})).result;
    expect([diff.includes("-old"), diff.includes("only.db"), diff.includes("precious")]).toEqual([true, true, false]);
    await call("undo_change", { changeId, andLater: true });
    expect(snapshot(root)).toEqual(before);
  });

  test("an ignored file needs the same permission as any other", async () => {
    const { sh, root } = await shellOn({ ".gitignore": "data", "data/a": "" }, { tools: { delete_file: "ask" } });
    git(root, ["init", "-q"]);
    expect((await sh("rm -r data")).text).toContain("APPROVAL_DENIED");
  });

  test("caches and empty folders never ask, and caches are no part of the history", async () => {
    const { sh, call, root } = await shellOn({ a: "1", "node_modules/x/i.js": "" });
    await sh("mkdir -p node_modules/.anything pkg; touch pkg/a.py");
    await call("write_file", { path: "a", content: "2", overwrite: true });
    const run = `mkdir -p node_modules/.unrun {.,sub}/node_modules/.vite pkg/__pycache__; echo $RANDOM | tee pkg/__pycache__/{a.pyc,a.key} {.,sub}/node_modules/.vite/a`;
    for (const script of [run, run])
      expect((await sh(script)).result).toEqual({ exitCode: 0, stdout: expect.any(String), stderr: "" });
    expect(Object.keys(snapshot(root)).filter((path) => /vite\/a|__\/a/.test(path))).toEqual([
      "node_modules/.vite/a",
      "pkg/__pycache__/a.pyc",
      "sub/node_modules/.vite/a",
    ]);
    expect((await call("undo_change", { changeId: "last" })).text).toMatch(/^Undid change \w+\. .*\nmodified a\n/);
    const [first] = (await call("list_changes", {})).result.changes.slice(-1);
    await call("undo_change", { changeId: first.changeId });
    expect(fs.existsSync(join(root, "pkg"))).toBe(false);
  });

  test("a great many files, a large file and a root that git ignores are all reported", async () => {
    const many = Object.fromEntries(
      Array.from({ length: 1_100 }, (_, number) => [`src/${number % 3}/${number}`, "a\n"]),
    );
    const { sh, call, base, root } = await shellOn({ ...many, large: "", small: "a\n" });
    git(base, ["init", "-q"]);
    plant(base, { ".gitignore": "repo\n" });
    fs.truncateSync(join(root, "large"), 20_000_000);
    const { text } = await sh("rm src/*/*; echo b | tee -a large > small");
    expect(text).toContain("modified large\nmodified small\nmodified src/ (1100 files, 1100 deleted)");
    expect((await call("list_changes", {})).result.diff).toMatch(/a\/large.*too large.*\+b.*"src": 1100 files/s);
  });

  test("a file that is open for writing is not replaced, and the command's output still arrives", async () => {
    const { sh, root, read } = await shellOn({ "dev.db": "1\n" });
    const descriptor = fs.openSync(join(root, "dev.db"), "a");
    onTestFinished(() => fs.closeSync(descriptor));
    expect((await sh("cat <> dev.db; touch fine")).changeId).toBeTruthy();
    expect((await sh("cat dev.db; echo x >> dev.db; touch other")).text).toMatch(/\n1\n.*FILE_IN_USE: "dev.db"/s);
    fs.writeSync(descriptor, "2\n");
    expect([read("dev.db"), fs.existsSync(join(root, "other"))]).toEqual(["1\n2\n", false]);
  });

  test("more files than a change can show still land, after the question that their kind needs", async () => {
    const approve = vi.fn(() => true);
    const { sh, root } = await shellOn({ a: "one\n" }, { tools: { write_file: "ask" }, approve });
    await sh("mkdir gen; cd gen; seq 1100 | xargs touch; echo two > ../a");
    expect(approve.mock.calls).toEqual([
      [expect.objectContaining({ preview: expect.stringMatching(/1100 files.+\+two/s) })],
    ]);
    expect(fs.readdirSync(join(root, "gen"))).toHaveLength(1100);
  });

  test("a mask that a script writes back does not destroy the secret", async () => {
    const content = "url = postgres://app:made-up-password-1@db.invalid/app\n";
    const { sh, read } = await shellOn({ conf: content });
    const { stdout } = await sh("cat conf");
    expect(stdout).not.toContain("made-up-password-1");
    expect((await sh(`cat > conf <<'END'\n${stdout}END`)).error?.code).toBe("INVALID_INPUT");
    expect(read("conf")).toBe(content);
    expect((await sh("sed -i s/url/uri/ conf")).changeId).toBeTruthy();
  });

  test("a new virtualenv lands whole, with its certificates", async () => {
    const { sh, read } = await shellOn({}, { approve: () => true });
    const { notes } = await sh(
      `mkdir -p .venv/certifi; cd .venv; touch pyvenv.cfg; ln -s /usr/bin/env python; printf -- "${CERTIFICATE}" > certifi/cacert.pem`,
    );
    expect([notes, read(".venv/certifi/cacert.pem")]).toEqual([undefined, CERTIFICATE]);
    expect((await sh("cat .venv/certifi/*; .venv/python true")).stdout).toBe(CERTIFICATE);
  });

  test.each(["on another disk", "in the workspace"])("they land also when the state folder is %s", async (where) => {
    const { root } = workspace({ ".gitignore": "dist\n", a: "old" });
    const stateDir = where === "in the workspace" ? join(root, "state") : fs.mkdtempSync("/dev/shm/agent-tools-");
    onTestFinished(() => fs.rmSync(stateDir, { recursive: true, force: true }));
    const { sh, call } = await shellOn({}, { root, stateDir });
    expect((await sh("cat state/*; echo new > a; mkdir dist; ln -s nowhere dist/l")).stdout).toBe("");
    expect(snapshot(root)).toMatchObject({ a: "new\n", "dist/l": "-> nowhere" });
    await sh("mkdir -p out/deep; echo x > out/deep/x");
    for (const { changeId } of (await call("list_changes", {})).result.changes) await call("undo_change", { changeId });
    expect(Object.keys(snapshot(root)).filter((path) => !path.startsWith("state"))).toEqual([".gitignore", "a"]);
  });
});
