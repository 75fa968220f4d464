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
      "old/.env": SECRET,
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
      "sub/.env": "user",
      "sub/.git/HEAD": "user",
    });
    fs.renameSync(join(root, "tmp"), join(root, ".env"));
    fs.renameSync(join(root, "old"), join(root, "moved"));
    fs.rmSync(join(root, "gone"));
    const users = snapshot(root);
    resume();
    const { stdout, text } = await running;
    const { "d/x": _, "r/x": __, ...rest } = users;
    expect([stdout, snapshot(root)]).toEqual(["", { ...rest, b: "cmd\n" }]);
    expect(text).toMatch(/Did not land \(changed by someone else meanwhile\): "a", "d", "gone", "new", "old\/f"/);
  });

  test("commands overlap, and of two that write one file the second is told", async () => {
    const { sh, root, signals } = await pausing({ log: "" });
    const points = [pausePoint(signals), pausePoint(signals)];
    const both = points.map(({ pause }, at) => sh(`mkdir out; touch out/${at + 1}; echo ${at + 1} >> log; ${pause}`));
    for (const { reached } of points) await reached();
    for (const { resume } of points) resume();
    const texts = (await Promise.all(both)).map(({ text }) => text);
    const told = texts.map((text) => text.includes('meanwhile): "log"'));
    expect(told.toSorted(), texts.join("\n")).toEqual([false, true]);
    expect(snapshot(root)).toEqual({ log: told[0] ? "2\n" : "1\n", "out/": "", "out/1": "", "out/2": "" });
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

  test("protected names, setuid files and FIFOs do not land, also in build output; nor does half of a move", async () => {
    const { sh, root, outside } = await shellOn({ ".gitignore": "dist\n", conf: "mine\n" });
    fs.linkSync(join(outside, "secret.txt"), join(root, "hard"));
    const { text } = await sh(
      `mv conf .envrc; echo x > hard; mkdir -p dist/.git/hooks; touch dist/{ok,a.key,suid,$'\\xff'}; chmod u+s dist/suid; mkfifo pipe`,
    );
    expect(snapshot(root)).toEqual({ ".gitignore": "dist\n", conf: "mine\n", hard: "x\n", "dist/": "", "dist/ok": "" });
    expect(snapshot(outside)).toEqual({ "secret.txt": SECRET });
    for (const said of [
      '".envrc", "dist/.git", "dist/a.key"',
      'setgid): "dist/suid"',
      '"pipe"',
      'did not land): "conf"',
    ])
      expect(text).toContain(said);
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

  test("ignored output and caches land with no question and no diff, and a replaced one comes back on undo", async () => {
    const approve = vi.fn(() => false);
    const tree = {
      ".gitignore": "dist/\n*.db\n",
      "only.db": "precious",
      "node_modules/x/i.js": "",
      "tracked.db": "old",
    };
    const { sh, call, root, read } = await shellOn(tree, { tools: { write_file: "ask", edit_file: "ask" }, approve });
    git(root, ["init", "-q"]);
    git(root, ["add", "-f", "tracked.db"]);
    const before = snapshot(root);
    const { changeId, files } =
      await sh(`mkdir -p dist node_modules/.vite __pycache__; cd dist; seq 1200 | xargs touch; truncate -s 20M big
      touch -d 2020-01-01 1; cd ..; echo new > only.db; touch node_modules/.vite/results.json __pycache__/a.pyc`);
    expect([approve.mock.calls, fs.readdirSync(join(root, "dist")).length, read("only.db")]).toEqual([
      [],
      1201,
      "new\n",
    ]);
    expect(files?.map(({ path }) => path)).toContain("dist");
    expect(fs.statSync(join(root, "dist/1")).mtime.getFullYear()).toBe(2020);
    await call("undo_change", { changeId });
    expect(snapshot(root)).toEqual(before);
    await sh("echo new > tracked.db");
    expect([approve.mock.calls.length, read("tracked.db")]).toEqual([1, "old"]);
  });

  test("more files than a change can show still land, after the question that their kind needs", async () => {
    const approve = vi.fn(() => true);
    const { sh, root } = await shellOn({ a: "one\n" }, { tools: { write_file: "ask" }, approve });
    await sh("mkdir gen; cd gen; seq 1100 | xargs touch; echo two > ../a");
    expect(approve.mock.calls).toEqual([
      [expect.objectContaining({ preview: expect.stringMatching(/1101 files.+\+two/s) })],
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
    const certificate = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    const { notes } = await sh(
      `mkdir -p .venv/certifi; cd .venv; touch pyvenv.cfg; ln -s /usr/bin/env python; printf -- "${certificate}" > certifi/cacert.pem`,
    );
    expect([notes, read(".venv/certifi/cacert.pem")]).toEqual([undefined, certificate]);
    expect((await sh("cat .venv/certifi/*; .venv/python true")).stdout).toBe(certificate);
  });

  test.each(["on another disk", "in the workspace"])("they land also when the state folder is %s", async (where) => {
    const { root } = workspace({ ".gitignore": "dist\n", a: "old" });
    const stateDir = where === "in the workspace" ? join(root, "state") : fs.mkdtempSync("/dev/shm/agent-tools-");
    onTestFinished(() => fs.rmSync(stateDir, { recursive: true, force: true }));
    const { sh } = await shellOn({}, { root, stateDir });
    expect((await sh("cat state/*; echo new > a; mkdir dist; ln -s nowhere dist/l")).stdout).toBe("");
    expect(snapshot(root)).toMatchObject({ a: "new\n", "dist/l": "-> nowhere" });
  });
});
