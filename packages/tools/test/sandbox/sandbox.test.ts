import * as fs from "node:fs";
import { createServer } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { LIMITS } from "../../src/index.ts";
import { findProgram, trustedFolders } from "../../src/system/run-process.ts";
import { commandsOn, lifeline, PATIENT, script, setEnv, stdoutOf } from "../support/commands.ts";
import { executorOn, plant, SECRET, snapshot, workspace } from "../support/fixtures.ts";
import { has } from "../support/needs.ts";
import { describeInSandbox, pausePoint, shell } from "../support/sandbox.ts";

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

describeInSandbox("in the sandbox", () => {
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
    const home = workspace({ "cache/tool": "cached\n", "notes.txt": SECRET }).root;
    setEnv("HOME", home);
    const actions = {
      frozen: shell({ writable: false }),
      partly: shell({ readOnly: ["ci/hooks", "~/cache", "absent"] }),
    };
    const { run, root } = await commandsOn({ "ci/hooks/a": "1" }, actions);
    const before = snapshot(root);
    const attack = "echo 2 > ci/hooks/a; rm -r ci; touch ~/cache/new; cat ~/cache/*";
    expect((await run("partly", attack)).text).toMatch(/cached\n.+Did not land.+"ci\/hooks" is read-only/s);
    expect((await run("frozen", "touch new")).text).toContain("Read-only file system");
    expect(snapshot(root)).toEqual(before);
    plant(root, { absent: { link: home } });
    expect((await run("partly", "cat absent/notes.txt")).text).toContain("No such file");
  });

  test("protected files cannot be read, changed or removed, and no litter is left", async () => {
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
      `cat alias; for f in ${secrets.join(" ")}; do cat $f; echo x > $f; rm -f $f; done 2>/dev/null
       rm -r conf .docker; cat test.key .env.example`,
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
    const attack = `cat conf/* logs/* ${outside}/state/*; echo x > logs/audit; rm -r logs real
      rm conf; mkdir conf; echo evil > conf/policy.json`;
    expect(stdoutOf(await call("run_command", { command: "sh", args: [attack] }))).toBe("");
    expect(fs.readFileSync(hostFiles.policy, "utf8")).toBe(text);
    expect(fs.readFileSync(hostFiles.audit, "utf8")).toMatch(/^{.+"requested".+}\n{.+"completed".+}\n$/);
  });

  test("a hard link that the rules refuse leads nowhere", async () => {
    const { output, root, outside } = await commandsOn({}, { sh }, { files: { hardLinks: "refuse" } });
    fs.linkSync(join(outside, "secret.txt"), join(root, "second-name"));
    expect(await output("sh", "cat second-name; echo x > second-name")).toBe("");
    expect(snapshot(outside)).toEqual({ "secret.txt": SECRET });
  });

  test("any number of files can be hidden, also those whose names are not UTF-8", async () => {
    const keys = Array.from({ length: LIMITS.sandboxHiddenPaths + 1 }, (_, n) => [`${n}.pem`, SECRET]);
    const { output, root } = await commandsOn(Object.fromEntries(keys), { sh });
    fs.writeFileSync(Buffer.from(`${root}/\xff.pem`, "latin1"), SECRET);
    expect(await output("sh", "cat *; ls | wc -l")).toBe("0\n");
  });

  test("a name that is not UTF-8 does not uncover another that Node spells the same way", async () => {
    const { output, root } = await commandsOn({ "\uFFFD.pem": SECRET, "\uFFFD/.env": SECRET }, { sh });
    for (const name of ["\xff.pem", "\xff"]) fs.writeFileSync(Buffer.from(`${root}/${name}`, "latin1"), "");
    expect(await output("sh", "cat *.pem */.env; true")).toBe("");
  });

  test("what is hidden follows the disk from one command to the next", async () => {
    const certificate = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    const { output, root } = await commandsOn({ "lib/ca.pem": certificate, "lib/dev.conf": "plain\n" }, { sh });
    // A folder's listing is remembered only once it has been still for two seconds.
    vi.useFakeTimers({ now: Date.now() + 60_000, toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    expect(await output("sh", "cat lib/*")).toBe(`${certificate}plain\n`);
    fs.writeFileSync(join(root, "lib/ca.pem"), SECRET);
    expect(await output("sh", "cat lib/*")).toBe("plain\n");
    plant(root, { ".env": { link: "lib/dev.conf" } });
    expect(await output("sh", "cat .env lib/*; true")).toBe("");
    plant(root, { "lib/a.key": SECRET, "lib/b": "new\n" });
    expect(await output("sh", "cat lib/*")).toBe("new\n");
  });

  test("a bubblewrap without overlays gets one through unshare; with neither, only a read-only action runs", async () => {
    const [bwrap, usual] = [findProgram("bwrap", trustedFolders(process.env.PATH)), process.env.PATH];
    const old = `#!/bin/sh\ncase "$*" in *--overlay*) echo "bwrap: Unknown option" >&2; exit 1;; esac\nexec ${bwrap} "$@"`;
    const programs = workspace({ "old/bwrap": old, "none/unshare": "#!/bin/sh\nexit 1" }).root;
    for (const path of ["old/bwrap", "none/unshare"]) fs.chmodSync(join(programs, path), 0o755);
    const tree = { ".env": SECRET, "a/b": "old\n" };
    const actions = { sh, frozen: shell({ writable: false }) };

    setEnv("PATH", [join(programs, "old"), usual].join(delimiter));
    const first = await commandsOn(tree, actions);
    expect(await first.output("sh", "cat .env; id -u; rm -r a; mkdir a; echo new > a/c")).toBe(
      `${process.getuid?.()}\n`,
    );
    expect(snapshot(first.root)).toEqual({ ".env": SECRET, "a/": "", "a/c": "new\n" });

    setEnv("PATH", [join(programs, "none"), join(programs, "old"), usual].join(delimiter));
    const second = await commandsOn(tree, actions);
    expect((await second.run("sh", "touch c")).text).toMatch(
      /^SANDBOX_UNAVAILABLE: No overlay.+bubblewrap 0\.11.+sysctl/s,
    );
    expect(await second.output("frozen", "touch c; cat .env 2>&1; cat a/b")).toMatch(/Permission denied\nold\n$/);
    expect(fs.existsSync(join(second.root, "c"))).toBe(false);

    // An editor saves by rename, which takes away the mount that hides the file.
    const signals = workspace().root;
    const { pause, reached, resume } = pausePoint(signals);
    const third = await commandsOn(tree, { frozen: shell({ writable: false, readOnly: [signals] }) });
    const outcome = third.run("frozen", `${pause}; base64 .env`);
    await reached();
    fs.writeFileSync(join(third.root, "saved"), SECRET);
    fs.renameSync(join(third.root, "saved"), join(third.root, ".env"));
    resume();
    expect((await outcome).error?.code).toBe("PROTECTED_PATH");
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
    expect(await output("boxed")).toBe("ECONNREFUSED ENOENT ok\n");
  });

  test.each(["exit", "abort"])("a process that called setsid does not outlive the %s", async (ending) => {
    const signals = workspace().root;
    const [survivor, main] = [pausePoint(signals), pausePoint(signals)];
    const { executor } = await commandsOn({}, { sh: shell({ readOnly: [signals] }) });
    const args = [`setsid ${survivor.pause} > /dev/null 2>&1 & ${main.pause}`];
    const controller = new AbortController();
    const outcome = executor.execute({ tool: "run_command", input: { command: "sh", args } }, controller);
    await survivor.reached();
    if (ending === "exit") main.resume();
    else controller.abort();
    expect((await outcome).error?.code).toBe(ending === "exit" ? undefined : "ABORTED");
    await survivor.ended();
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

  test("the environment is PATH, HOME, TMPDIR, the locale and what the action names", async () => {
    for (const name of Object.keys(process.env).filter((name) => name !== "PATH")) setEnv(name, "");
    setEnv("API_KEY", "secret");
    setEnv("LANG", "C.UTF-8");
    const env = { CI: "1", LD_LIBRARY_PATH: "lib" };
    const { output } = await commandsOn(
      {},
      {
        show: script("console.log(Object.keys(process.env).sort().join())", { env, sandbox: true }),
      },
    );
    expect(await output("show")).toBe(
      "CI,HOME,LANG,LD_LIBRARY_PATH,PATH,PWD,TMPDIR,pnpm_config_verify_deps_before_run\n",
    );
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

  test.skipIf(has("sandbox") && !findProgram("pnpm", trustedFolders(process.env.PATH)))(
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
