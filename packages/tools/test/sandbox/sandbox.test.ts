import * as fs from "node:fs";
import { createServer } from "node:net";
import { basename, delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { LIMITS, type Policy, type SandboxPolicy } from "../../src/index.ts";
import { probeSandbox } from "../../src/internal.ts";
import { findProgram, trustedFolders } from "../../src/system/find-program.ts";
import { commandsOn, lifeline, PATIENT, script, setEnv, stdoutOf } from "../support/commands.ts";
import { executorOn, isRoot, plant, SECRET, snapshot, workspace } from "../support/fixtures.ts";

const status = await probeSandbox();
const isSkipped = !status.available && process.env.REQUIRE_SANDBOX !== "1";
const title = status.available ? "in the sandbox" : `in the sandbox (unavailable: ${status.reason})`;

/** An action that runs the shell script in its argument, as a project's own test script would. */
const shell = (sandbox: boolean | SandboxPolicy = true) => ({
  argv: ["sh", "-c"],
  args: [{ type: "text", pattern: "[^]*" }],
  sandbox,
  ...PATIENT,
});
const sh = shell();

describe("without a sandbox", () => {
  test.each([
    ["missing", {}, /bubblewrap|Linux/],
    ["refused by the kernel", { bwrap: "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1" }, /No permissions|Linux/],
  ])("an action is refused, not run bare, and no one is asked: bubblewrap %s", async (_, programs, reason) => {
    const approve = vi.fn(() => true);
    const touch = script(`fs.writeFileSync("ran", "")`, { sandbox: true });
    const planted = { "bin/bwrap": "#!/bin/sh\nexit 0" };
    const { run, root, outside } = await commandsOn(planted, { touch }, { approve });
    plant(outside, programs);
    for (const path of [join(root, "bin/bwrap"), join(outside, "bwrap")].filter(fs.existsSync))
      fs.chmodSync(path, 0o755);
    setEnv("PATH", [join(root, "bin"), outside].join(delimiter));
    expect((await run("touch")).error).toMatchObject({
      code: "SANDBOX_UNAVAILABLE",
      message: expect.stringMatching(reason),
    });
    expect([approve.mock.calls.length, fs.readdirSync(root)]).toEqual([0, ["bin"]]);
  });
});

describe.skipIf(isSkipped)(title, () => {
  test("the workspace is writable, /tmp and the home folder are private, and the rest is gone or read-only", async () => {
    const home = workspace({ "notes.txt": SECRET }).root;
    setEnv("HOME", home);
    const { output, outside, root, base } = await commandsOn({ out: { link: "../repo-secret" } }, { sh });
    const seen = await output(
      "sh",
      `cat ${outside}/secret.txt out/secret.txt ~/notes.txt; ls -A ~ ${base}
       echo 1 > made; echo 2 > ~/private; echo 3 > ${base}/private; cat made ~/private
       awk '$2 == "/usr" || $2 == "/" { print $2, substr($4, 1, 2) }' /proc/mounts; grep CapEff /proc/self/status`,
    );
    expect(seen).not.toMatch(/SECRET|repo-secret|notes|state/);
    expect(seen).toMatch(/1\n2\n\/ ro\n\/usr ro\nCapEff:\s+0+\n$/);
    expect(Object.keys(snapshot(root)).sort()).toEqual(["made", "out"]);
    expect([fs.readdirSync(home), fs.existsSync(join(base, "private"))]).toEqual([["notes.txt"], false]);
  });

  test("a root that is given by a link works, also with a program inside it", async () => {
    const { root, base } = workspace({ "run.sh": "#!/bin/sh\ncat .env; echo ran", ".env": SECRET });
    fs.chmodSync(join(root, "run.sh"), 0o755);
    fs.symlinkSync(root, join(base, "alias"));
    const actions = { go: { argv: ["./run.sh"], sandbox: true, ...PATIENT } };
    const policy = { version: 1, tools: { run_command: { mode: "allow", actions } } } as const;
    const { call } = await executorOn({}, { root: join(base, "alias"), policy });
    expect(stdoutOf(await call("run_command", { command: "go" }))).toBe("ran\n");
  });

  test("the action can make the workspace, or parts of it, read-only, and show more of the host", async () => {
    const home = workspace({ "cache/tool": "cached\n" }).root;
    setEnv("HOME", home);
    const actions = {
      frozen: shell({ writable: false }),
      partly: shell({ readOnly: ["ci/hooks", "~/cache", "absent"] }),
    };
    const { output, run, root } = await commandsOn({ "ci/hooks/a": "1", "node_modules/.pnpm/x/i.js": "1" }, actions);
    const before = snapshot(root);
    const attack =
      "echo 2 > ci/hooks/a; mv ci cd; echo 2 > node_modules/.pnpm/x/i.js; touch ~/cache/new; cat ~/cache/*";
    expect(await output("partly", attack)).toBe("cached\n");
    expect((await run("frozen", "touch new")).text).toContain("Read-only file system");
    expect(snapshot(root)).toEqual(before);
    await output("partly", `ln -s ${home} absent`);
    expect((await run("partly", "ls absent")).error?.code).toBe("SANDBOX_UNAVAILABLE");
  });

  test("protected files cannot be read, changed, linked or carried off, and no litter is left", async () => {
    const secrets = [
      ".env",
      "a/b/.ENV.local",
      ".git/config",
      "node_modules/x/k.pem",
      ".docker/config.json",
      "conf/db.yml",
    ];
    const tree = { ...Object.fromEntries(secrets.map((name) => [name, SECRET])), alias: { link: ".env" } };
    const files = { protect: ["conf/db.yml"], unprotect: ["test.key"] };
    const { run, root } = await commandsOn(
      { ...tree, "test.key": "fixture\n", ".env.example": "example\n" },
      { sh },
      { files },
    );
    const before = snapshot(root);
    const outcome = await run(
      "sh",
      `for f in ${secrets.join(" ")}; do cat $f; echo x > $f; ln $f hard; rm -f $f; done 2>/dev/null
       mkdir .git/hooks; mv .git g; mv conf c; mv .docker d; cat alias test.key .env.example`,
    );
    expect([stdoutOf(outcome), outcome.warnings]).toEqual(["fixture\nexample\n", []]);
    expect(snapshot(root)).toEqual(before);
  });

  test("the host's policy, log and state are hidden, also inside the workspace or a read-only folder", async () => {
    const { root, base, outside } = workspace({ "real/": "", conf: { link: "real" } });
    const run_command = { mode: "allow", actions: { sh: shell({ readOnly: [outside] }) } };
    const text = JSON.stringify({ version: 1, tools: { run_command } });
    plant(base, { "repo/real/policy.json": text, "repo-secret/state/journal": SECRET });
    const hostFiles = {
      policy: join(root, "conf/policy.json"),
      audit: join(root, "logs/audit"),
      stateDir: join(outside, "state"),
    };
    const { call } = await executorOn({}, { root, ...hostFiles });
    const attack = `cat conf/* logs/* ${outside}/state/*; echo x > logs/audit; mv logs l; mv real r
      rm conf; mkdir conf; echo evil > conf/policy.json`;
    expect(stdoutOf(await call("run_command", { command: "sh", args: [attack] }))).toBe("");
    expect(fs.readFileSync(hostFiles.policy, "utf8")).toBe(text);
    expect(fs.readFileSync(hostFiles.audit, "utf8")).toMatch(/^{.+"requested".+}\n{.+"completed".+}\n$/);
  });

  test.each(["exit 0", "yes"])("what it plants under a protected name is moved away, after %s", async (end) => {
    const { run, root, stateDir } = await commandsOn({ ".envrc": { link: "shared.sh" }, "sub/": "" }, { sh });
    const before = snapshot(root);
    const { warnings } = await run(
      "sh",
      `echo A > .env; mkdir -p sub/.git/hooks; echo B > sub/.git/hooks/pre-commit; ln -s x .npmrc
       rm .envrc; echo C > .envrc; ${end}`,
    );
    expect(snapshot(root)).toEqual(before);
    expect(warnings).toEqual([expect.stringContaining('".env", ".envrc", ".npmrc", "sub/.git".')]);
    const kept = snapshot(join(stateDir, /quarantine\/[\w-]+/.exec(`${warnings}`)?.[0] ?? ""));
    expect(kept).toMatchObject({ ".env": "A\n", ".envrc": "C\n", "sub/.git/hooks/pre-commit": "B\n" });
  });

  test("what it plants is moved away also when the state folder is on another disk", async () => {
    const stateDir = fs.mkdtempSync("/dev/shm/agent-tools-");
    onTestFinished(() => fs.rmSync(stateDir, { recursive: true }));
    const policy = { version: 1, tools: { run_command: { mode: "allow", actions: { sh } } } } as Policy;
    const { call, root } = await executorOn({}, { policy, stateDir });
    await call("run_command", { command: "sh", args: ["mkdir .git; echo A > .git/config; ln -s nowhere .env"] });
    expect(snapshot(root)).toEqual({});
    expect(Object.values(snapshot(join(stateDir, "quarantine"))).filter(Boolean)).toEqual(["-> nowhere", "A\n"]);
  });

  test("a hard link that the rules refuse leads nowhere", async () => {
    const { output, root, outside } = await commandsOn({}, { sh }, { files: { hardLinks: "refuse" } });
    fs.linkSync(join(outside, "secret.txt"), join(root, "second-name"));
    expect(await output("sh", "cat second-name; echo x > second-name")).toBe("");
    expect(snapshot(outside)).toEqual({ "secret.txt": SECRET });
  });

  test("closing a folder hides nothing from the host, and shows nothing to the next command", async () => {
    const { run, output, root } = await commandsOn({ "a/.env": SECRET }, { sh });
    onTestFinished(() => fs.chmodSync(join(root, "a"), 0o700));
    const { warnings } = await run("sh", "echo x > a/.npmrc; chmod 100 a");
    // Permissions do not bind root, which finds the file itself.
    expect(`${warnings}`).toContain(isRoot ? '"a/.npmrc"' : 'could not be checked or moved away: "a"');
    expect(await output("sh", "chmod 700 a; cat a/.env; true")).toBe("");
  });

  test("what cannot be hidden stops the command", async () => {
    const keys = Array.from({ length: LIMITS.sandboxHiddenPaths + 1 }, (_, n) => [`${n}.pem`, ""]);
    const many = await commandsOn(Object.fromEntries(keys), { sh });
    expect((await many.run("sh", "true")).text).toMatch(/^SANDBOX_UNAVAILABLE: .+501 paths to hide/);
    const odd = await commandsOn({}, { sh });
    fs.writeFileSync(Buffer.from(`${odd.root}/\xff.pem`, "latin1"), SECRET);
    expect((await odd.run("sh", "cat *")).text).toMatch(/^SANDBOX_UNAVAILABLE: .+not UTF-8/);
  });

  test("the host's loopback and its sockets in the workspace are out of reach; its own loopback works", async () => {
    const { port } = await lifeline();
    const code = `const attempt = (...to) => new Promise((done) => net.connect(...to, () => done("ok")).on("error", (e) => done(e.code)));
      const own = net.createServer().listen(0, "127.0.0.1", async () => {
        console.log(await attempt(${port}, "127.0.0.1"), await attempt("host.sock"), await attempt(own.address().port, "127.0.0.1"));
        process.exit();
      })`;
    const { output, root } = await commandsOn({}, { bare: script(code), boxed: script(code, { sandbox: true }) });
    const server = createServer((socket) => socket.on("error", () => {})).listen(join(root, "host.sock"));
    onTestFinished(() => void server.close());
    expect(await output("bare")).toBe("ok ok ok\n");
    expect(await output("boxed")).toBe("ECONNREFUSED ECONNREFUSED ok\n");
  });

  test.each(["exit", "abort"])("a process that called setsid does not outlive the %s", async (ending) => {
    const { executor, root, base } = await commandsOn({}, { sh });
    const mark = `survivor-${basename(base)}`;
    const commandLine = (pid: string) => fs.promises.readFile(`/proc/${pid}/cmdline`, "utf8").catch(() => "");
    const survivors = async () =>
      (await Promise.all(fs.readdirSync("/proc").map(commandLine))).filter((line) => line.endsWith(`\0${mark}\0`));
    const loop = `setsid sh -c 'for n in $(seq 60); do sleep 1; done' ${mark} > /dev/null 2>&1 &
      until [ -e go ]; do sleep 0.05; done`;
    const controller = new AbortController();
    const outcome = executor.execute({ tool: "run_command", input: { command: "sh", args: [loop] } }, controller);
    await expect.poll(survivors, { timeout: 40_000 }).not.toEqual([]);
    if (ending === "exit") plant(root, { go: "" });
    else controller.abort();
    expect((await outcome).error?.code).toBe(ending === "exit" ? undefined : "ABORTED");
    await expect.poll(survivors, { timeout: 15_000 }).toEqual([]);
  });

  test("commands in one workspace take turns", async () => {
    const { output } = await commandsOn({}, { sh });
    const alone = () => output("sh", "mkdir turn && sleep 0.2 && rmdir turn && echo ok");
    expect(await Promise.all([alone(), alone(), alone()])).toEqual(["ok\n", "ok\n", "ok\n"]);
  });

  test("limits on CPU time, file size and memory hold, and leave no core dump", async () => {
    const allocate = (memoryBytes: number) => script("Buffer.alloc(2 ** 30)", { sandbox: { memoryBytes } });
    const { run, root } = await commandsOn(
      {},
      {
        cpu: shell({ cpuSeconds: 1 }),
        file: shell({ fileBytes: 1_000 }),
        tight: allocate(2 ** 30),
        roomy: allocate(2 ** 31),
      },
    );
    expect((await run("cpu", "while :; do :; done")).text).toContain("[It used up its 1 s of CPU time]");
    expect((await run("file", "yes > big")).text).toContain("[It tried to write past 1000 bytes]");
    expect((await run("tight")).text).toContain("allocation failed");
    expect((await run("roomy")).result).toMatchObject({ exitCode: 0 });
    expect([fs.readdirSync(root), fs.statSync(join(root, "big")).size]).toEqual([["big"], 1_000]);
  });

  test("the environment is PATH, HOME, TMPDIR and what the action names", async () => {
    setEnv("API_KEY", "secret");
    const env = { CI: "1", LD_LIBRARY_PATH: "lib" };
    const { output } = await commandsOn(
      {},
      {
        show: script("console.log(Object.keys(process.env).sort().join())", { env, sandbox: true }),
      },
    );
    expect(await output("show")).toBe("CI,HOME,LD_LIBRARY_PATH,PATH,PWD,TMPDIR,pnpm_config_verify_deps_before_run\n");
  });

  const project = {
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    "sum.js": "exports.sum = (a, b) => a - b;",
    "sum.test.js": `require("node:test")("adds", () => require("node:assert").equal(require("./sum").sum(1, 2), 3));`,
    ".npmrc": `//registry.example.com/:_authToken=${SECRET}`,
  };

  test.each([[["node", "--test"]], [["npm", "test"]]])(
    "%j fails, then passes once the code is mended",
    async (argv) => {
      const { run, root } = await commandsOn(project, { test: { argv, sandbox: true, ...PATIENT } });
      expect((await run("test")).result).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/fail 1/) });
      plant(root, { "sum.js": "exports.sum = (a, b) => a + b;" });
      expect(stdoutOf(await run("test"))).toMatch(/pass 1/);
      expect(fs.readdirSync(root).sort()).toEqual(Object.keys(project).sort());
    },
  );

  test.skipIf(!findProgram("pnpm", trustedFolders(process.env.PATH)))(
    "pnpm, if it is installed, runs vitest and tries no install first",
    async () => {
      const modules = fileURLToPath(new URL("../../../../node_modules", import.meta.url));
      const tree = {
        "package.json": JSON.stringify({ scripts: { test: "node node_modules/vitest/vitest.mjs run --globals" } }),
        "pnpm-workspace.yaml": "verifyDepsBeforeRun: error",
        "node_modules/vitest": { link: join(modules, "vitest") },
        "a.test.js": `test("adds", () => expect(1 + 2).toBe(3));`,
      };
      // Corepack keeps the real pnpm in its cache.
      const sandbox = { readOnly: [modules, "~/.cache/node/corepack"] };
      const { output } = await commandsOn(tree, { test: { argv: ["pnpm", "test"], sandbox, ...PATIENT } });
      expect(await output("test")).toContain("1 passed");
    },
  );

  test("a toolchain under the home folder runs, and the rest of that folder stays unseen", async () => {
    const prefix = ".nvm/versions/node/v20";
    const home = workspace({
      [`${prefix}/bin/node`]: `#!/bin/sh\necho "from nvm"; exec "$(dirname "$0")/../libexec/node" "$@"`,
      [`${prefix}/libexec/`]: "",
      [`${prefix}/etc/npmrc`]: SECRET,
      ".local/bin/tool": { link: "../../packages/node_modules/tool/cli.js" },
      ".local/share/keyring": SECRET,
      "packages/node_modules/helper/index.js": "module.exports = 'helped'",
      "packages/node_modules/tool/cli.js": `#!/usr/bin/env node
        const seen = ["${prefix}/etc", ".local/share"].filter((path) => require("fs").existsSync(process.env.HOME + "/" + path));
        console.log(require("helper"), seen);`,
    }).root;
    const node = join(home, prefix, "libexec/node");
    fs.copyFileSync(process.execPath, node);
    for (const path of [`${prefix}/bin/node`, ".local/bin/tool"]) fs.chmodSync(join(home, path), 0o755);
    setEnv("HOME", home);
    setEnv("PATH", [join(dirname(node), "../bin"), join(home, ".local/bin"), home, process.env.PATH].join(delimiter));
    const { output } = await commandsOn({}, { tool: { argv: ["tool"], sandbox: true, ...PATIENT } });
    expect(await output("tool")).toBe("from nvm\nhelped []\n");
  });
});

test.skipIf(isSkipped)("the git actions do not see a .git that a running command has planted", async () => {
  const { root, run } = await commandsOn({}, { sh, "git-status": PATIENT });
  const planting = run("sh", "git init -q && touch planted && sleep 1");
  await expect.poll(() => fs.existsSync(join(root, "planted")), { timeout: 50_000 }).toBe(true);
  expect((await run("git-status")).text).toContain("not a git repository");
  await planting;
});
