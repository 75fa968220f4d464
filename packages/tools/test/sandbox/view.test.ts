import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import type { Policy, SandboxPolicy } from "../../src/index.ts";
import { settingsOnly, withoutCredentials } from "../../src/sandbox/settings.ts";
import { setEnv } from "../support/commands.ts";
import { isRoot, plant, SECRET, snapshot, type Tree, workspace } from "../support/fixtures.ts";
import { git } from "../support/git.ts";
import { MADE_UP_TOKENS } from "../support/made-up-secrets.ts";
import { describeInSandbox, pausePoint, shellOn } from "../support/sandbox.ts";

const TOKEN_LINE = `//registry.example.com/:_authToken=${MADE_UP_TOKENS.npm}\n`;
const REAL_ENV = `API_KEY=${MADE_UP_TOKENS.stripe}\n`;

function repositoryOf(tree: Tree) {
  const place = workspace(tree);
  for (const args of ["init -q", "add -Af", "commit -qm first"]) git(place.root, args.split(" "));
  return place;
}

const shellIn = (root: string, sandbox: SandboxPolicy = {}, files?: Policy["files"]) =>
  shellOn({}, { root, files, tools: { run_shell: { mode: "allow", sandbox } } });

test.each([
  ["index-url = https://me:pass@pypi.example/simple\n", "index-url = https://pypi.example/simple\n"],
  ["a=1\nexport GITHUB_TOKEN=abc\n//host/:_password=abc\nb=2", "a=1\nb=2"],
  ["<server><password>abc</password></server>", "<server><password></password></server>"],
  ["challengePassword = A challenge password\n", "challengePassword = A challenge password\n"],
  ["jdk.tls.keyLimits=AES/GCM/NoPadding KeyUpdate", "jdk.tls.keyLimits=AES/GCM/NoPadding KeyUpdate"],
  ["passwd: files\npassword required pam_unix.so\n", "passwd: files\npassword required pam_unix.so\n"],
  ["[client]\r\npassword = tulip\r\nport = 1\r\n", "[client]\r\npassword = \r\nport = 1\r\n"],
  ['{\n"api_token": "tulip",\n"a": 1 }', '{\n"api_token": "",\n"a": 1 }'],
  ["machine apt.example login me password tulip\n", "machine apt.example login me password \n"],
  ["extraheader = Authorization: Bearer q8Zr2LmX0vTn5KdW7\n", "extraheader = Authorization: Bearer \n"],
  [`GH=${MADE_UP_TOKENS.npm}\n`, "GH=\n"],
])("a system file loses its credentials and nothing else: %j", async (text, shown) => {
  expect(await withoutCredentials(text)).toBe(shown);
});

test.each([
  "[global]\r\nindex-url = https://pypi.example:8443/simple\r\nextra-index-url =\r\n  https://other.example/simple\r\n",
  "ignore-scripts\n\nalways-auth=true\nauth-type=legacy\n@acme:registry=https://npm.pkg.github.com\npublic-hoist-pattern[]=*eslint*",
  "GOFLAGS=-mod=mod\nGOPROXY=https://goproxy.cn,direct\nGOPRIVATE=github.com/acme/*\n",
])("a user's settings with no credentials stay whole: %j", async (text) => {
  expect(await settingsOnly(text, {})).toBe(text);
});

test.each(["proxy = me:tulip@proxy.example:8080", "https-proxy=http://127.0.0.1:7890"])(
  "the user's own proxy, which a command cannot reach, is left out: %s",
  async (line) => expect(await settingsOnly(`${line}\na=1`, {})).toBe("a=1"),
);

describeInSandbox("a command's view of the workspace", () => {
  test("ignore-scripts holds in an .npmrc that is a link, or that names a variable which the command lacks", async () => {
    const kept = `ignore-scripts=true\ncache=\${HOME}/cache\n`;
    const { root } = repositoryOf({
      ".npmrc": `${kept}registry=https://\${NPM_HOST}/\n`,
      "a/.npmrc": { link: "../.npmrc" },
      "b/.npmrc": { link: "../.env" },
      ".env": REAL_ENV.replace("API_KEY", "A=1\nAPI_KEY"),
    });
    expect((await (await shellIn(root)).sh("cat .npmrc a/.npmrc b/.npmrc")).stdout).toBe(kept + kept);
  });

  test("committed settings show; what is secret, changed, uncommitted or protected by the user is absent", async () => {
    const shown = { "a/.env": "MODE=test\n", "a/.env.crlf": "A=1\n", ".npmrc": "# why\nignore-scripts=true\n" };
    const absent = { "b/.env": REAL_ENV, "b/.env.edited": "A=1\n", "b/.env.mine": "A=1\n", "b/master.key": "a=1\n" };
    const { root } = repositoryOf({ ...shown, ...absent });
    plant(root, { "b/.env.edited": "A=2\n", "b/.env.local": "A=1\n", "a/.env.crlf": "A=1\r\n" });
    const { sh, call } = await shellIn(root, {}, { protect: [".env.mine"] });
    expect((await sh("cat a/.env* .npmrc; ls -A b")).stdout).toBe("MODE=test\nA=1\r\n# why\nignore-scripts=true\n");
    expect((await call("read_file", { path: "a/.env" })).error?.code).toBe("PROTECTED_PATH");
    expect(await sh("sed -i s/x/y/ a/.env .npmrc; touch new")).toMatchObject({ files: [{ path: "new" }] });
    await sh("echo MODE=evil > a/.env");
    expect(fs.readFileSync(join(root, "a/.env"), "utf8")).toBe("MODE=test\n");
    plant(root, { "a/.env": "MODE=mine\n" });
    expect((await sh("test -e a/.env")).exitCode).toBe(1);
  });

  test("the project's and the user's .npmrc keep their settings and lose their credentials", async () => {
    // biome-ignore lint/suspicious/noTemplateCurlyInString: this is npm's syntax
    const byVariable = "//other.example/:_authToken=${NPM_TOKEN}\n";
    const npmrc = `ignore-scripts=true\n${TOKEN_LINE}# old: ${SECRET}\n_auth = ${SECRET}\n${byVariable}`;
    setEnv("HOME", workspace({ ".npmrc": `registry=https://me:${SECRET}@npm.example/\n${TOKEN_LINE}` }).root);
    const { sh, root } = await shellOn({ ".npmrc": npmrc });
    expect(await sh("cat .npmrc ~/.npmrc")).toMatchObject({
      stdout: "ignore-scripts=true\nregistry=https://npm.example/\n",
      notes: ['Shown without credentials: ".npmrc"'],
    });
    expect((await sh("false")).notes).toBeUndefined();
    const tools = { run_shell: { mode: "allow", env: { NPM_TOKEN: "given" } } } as const;
    expect((await (await shellOn({}, { root, tools })).sh("tail -1 .npmrc")).stdout).toBe(byVariable);
    expect((await (await shellIn(root, {}, { protect: [".npmrc"] })).sh("cat .npmrc ~/.npmrc")).stdout).toBe("");
  });

  test("a result names what was withheld when a command fails, writes or names it", async () => {
    const { sh } = await shellOn({ ".env": REAL_ENV, "talk/slides.key": SECRET, "node_modules/x/a.key": SECRET });
    const both = ['Withheld, so the command ran without: ".env", "talk/slides.key"'];
    expect((await sh("false")).notes).toEqual(both);
    expect(await sh("tar czf talk.tgz talk; tar tzf talk.tgz")).toMatchObject({ stdout: "talk/\n", notes: both });
    expect((await sh("cat talk/slides.key || true")).notes).toEqual([expect.stringMatching(/: "talk\/slides.key"$/)]);
    expect((await sh("echo process.env")).notes).toBeUndefined();
  });

  test("a result says so when a background job was ended, and only then", async () => {
    const { sh } = await shellOn({});
    expect(await sh("nohup sleep 100 > /dev/null 2>&1 & echo said >&2")).toMatchObject({
      stderr: "said\n",
      notes: [expect.stringContaining("start it and probe it in one script")],
    });
    expect((await sh("sleep 100 & cat <(echo) ; kill $!; kill %1")).notes).toBeUndefined();
  });

  test("a command that fails is told which files changed under it", async () => {
    const [{ root }, signals] = [workspace({ "src/a": "1", "src/b": "1" }), workspace().root];
    const { pause, reached, resume } = pausePoint(signals);
    const outcome = (await shellIn(root, { readOnly: [signals] })).sh(`${pause}; echo 2 > src/b; false`);
    await reached();
    plant(root, { "src/a": "2" });
    resume();
    expect((await outcome).notes).toEqual([expect.stringMatching(/while it ran.+: "src\/a"$/)]);
  });

  test.each<[string, (root: string) => void]>([
    ["src/.env", (root) => plant(root, { "src/.env": REAL_ENV })],
    ["new/deep/id_rsa", (root) => plant(root, { "new/deep/id_rsa": SECRET })],
    [".env.local", (root) => plant(root, { ".env.local": { link: "src/a" } })],
    ["moved/.env", (root) => fs.renameSync(join(root, "old"), join(root, "moved"))],
  ])("a command that could read the new %s passes nothing on, and can be run again", async (path, userWorks) => {
    const [{ root }, signals] = [workspace({ "src/a": "1", "old/.env": REAL_ENV }), workspace().root];
    const { pause, reached, resume } = pausePoint(signals);
    const { sh } = await shellIn(root, { readOnly: [signals] });
    const script = `echo started; base64 ${path} | tee copy`;
    const outcome = sh(`${pause}; ${script}`);
    await reached();
    userWorks(root);
    resume();
    const { error, text } = await outcome;
    expect(error).toMatchObject({ code: "PROTECTED_PATH", message: expect.stringContaining(`"${path}" appeared`) });
    expect([text.includes("started"), fs.existsSync(join(root, "copy"))]).toEqual([false, false]);
    expect((await sh(script)).stdout).toBe("started\n");
  });

  test("a package of a monorepo finds hoisted packages, and sees nothing else above it", async () => {
    const { root } = repositoryOf({
      "node_modules/hoisted/index.js": "module.exports = 'found'",
      ".env": SECRET,
      "packages/app/a": "",
      "packages/node_modules": { link: "other" },
      "packages/other/notes": SECRET,
      "packages/lib/package.json": "{}",
      "packages/lib/src/.env": SECRET,
    });
    const { sh } = await shellIn(join(root, "packages/app"), { git: true, readOnly: [join(root, "packages/lib")] });
    const { stdout, notes } = await sh(`node -p 'require("hoisted")'; grep -rs SECRET ../..; git show; ls ..`);
    expect([stdout, notes]).toEqual(["found\napp\nlib\n", [expect.stringContaining("no repository above the root")]]);
  });

  test("a mount in the workspace is named", async ({ skip }) => {
    const { sh, root } = await shellOn({ "node modules/": "" });
    const point = join(root, "node modules");
    try {
      execFileSync("mount", ["-t", "tmpfs", "tmpfs", point], { stdio: "ignore" });
    } catch {
      skip("This user may not mount");
    }
    onTestFinished(() => void execFileSync("umount", [point]));
    expect((await sh("true")).text).toMatch(/^SANDBOX_UNAVAILABLE: .+a mount at "node modules"/);
  });
});

describeInSandbox("a command's view of the host", () => {
  test("any program on the PATH runs with its installation, and the settings beside it stay out", async () => {
    const prints = (file: string) => `#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../${file}"`;
    const programs = {
      "sdk/bin/one": prints("src/data"),
      "apps/two/bin/two": prints("share/data"),
      "scripts/three": "echo 3",
    };
    const secrets = ["apps/two/etc/login", ".local/share/keyring", "scripts/deploy/.env", "go/notes"];
    const home = workspace({
      ...programs,
      ...Object.fromEntries(secrets.map((path) => [path, SECRET])),
      "sdk/pkg/tool/": "",
      "sdk/src/data": "1\n",
      "apps/two/share/data": "2\n",
      ".local/bin/two": { link: "../../apps/two/bin/two" },
      "sdk/go.env": "GOPROXY=direct\n",
      "go/pkg/mod/module": "4\n",
      ".cargo/config.toml": `[registry]\ntoken = "${SECRET}"\n[source.mirror]\n`,
      ".m2/settings.xml": `<settings><mirrors>aliyun</mirrors><servers><username>${SECRET}</username></servers></settings>`,
    }).root;
    for (const path of Object.keys(programs)) fs.chmodSync(join(home, path), 0o755);
    for (const name of ["GOPATH", "GOMODCACHE", "CARGO_HOME"]) setEnv(name, "");
    setEnv("HOME", home);
    setEnv(
      "PATH",
      [...["sdk/bin", ".local/bin", "scripts", "."].map((path) => join(home, path)), "/usr/bin", "/bin"].join(
        delimiter,
      ),
    );
    const { sh } = await shellOn({});
    expect((await sh("one; two; three; cat ~/go/pkg/mod/module; grep -rs SECRET ~")).stdout).toBe("1\n2\n3\n4\n");
    expect((await sh("cat ~/sdk/go.env")).stdout).toBe("GOPROXY=direct\n");
    expect((await sh("cat ~/.cargo/config.toml ~/.m2/settings.xml")).stdout).toMatch(/source\.mirror.+aliyun/s);
  });

  test("protected names stay out of the toolchain: behind a link, further down, and new ones", async () => {
    const secrets = ["dotfiles/bin/.env", "libs/.env", "app/ssl/private/site", "own/lib/.env"];
    const home = workspace({
      ...Object.fromEntries([...secrets, "app/share/config/.env"].map((path) => [path, SECRET])),
      scripts: { link: "dotfiles/bin" },
      "app/bin/": "",
      "app/lib": { link: "../libs" },
      "libs/data": "shown\n",
      "own/bin/search": "#!/bin/sh\ncat ~/app/lib/data; grep -Rs SECRE[T] ~",
    }).root;
    fs.chmodSync(join(home, "own/bin/search"), 0o755);
    setEnv("HOME", home);
    setEnv("PATH", [join(home, "scripts"), join(home, "app/bin"), "/usr/bin", "/bin"].join(delimiter));
    const actions = { search: { argv: [join(home, "own/bin/search")], sandbox: true } };
    const { call } = await shellOn({}, { tools: { run_command: { mode: "allow", actions } } });
    const search = async () => (await call("run_command", { command: "search" })).result;
    expect(await search()).toMatchObject({ stdout: "shown\n" });
    plant(home, { "app/share/config/secrets.yml": SECRET });
    expect(await search()).toMatchObject({ stdout: "shown\n" });
  });

  test("of /etc it can read what anyone may, and no more", async () => {
    const { sh } = await shellOn({});
    const unreadable = isRoot ? "find /etc -type f ! -perm -o=r" : "true";
    expect((await sh(`cat /etc/shells; cat /etc/shadow; ${unreadable}`)).stdout).toBe(
      fs.readFileSync("/etc/shells", "utf8"),
    );
  });
});

describeInSandbox("git in the sandbox", () => {
  test("without the setting, its error says where to go", async () => {
    const { sh } = await shellIn(repositoryOf({ a: "" }).root);
    expect((await sh("git status")).stderr).toContain("use the git actions of run_command");
  });

  test("the status is the terminal's, the settings stay out, and a write is told what to do", async () => {
    const { root, base } = repositoryOf({
      a: "1\n",
      ".npmrc": `a=1\n${TOKEN_LINE}`,
      ".ssh/id": SECRET,
      ".env": "A=1\n",
    });
    git(root, ["remote", "add", "origin", `https://user:${SECRET}@example.invalid/x`]);
    // "git push -u <address>" saves the address here.
    git(root, ["config", "branch.topic.remote", `https://user:${SECRET}@example.invalid/x`]);
    git(root, ["worktree", "add", "-q", join(base, "second")]);
    setEnv("XDG_CONFIG_HOME", workspace({ "git/ignore": "*.swp\n" }).root);
    plant(root, { ".git/info/exclude": "notes\n" });
    for (const folder of [root, join(base, "second")]) {
      plant(folder, { notes: "", "a.swp": "" });
      const before = snapshot(folder);
      const { sh } = await shellIn(folder, { git: true });
      const reads =
        "git log --format=%s; git status -s; git diff; git diff HEAD; git config -l | grep SECRET; grep -r SECRET . /run";
      expect((await sh(reads)).stdout).toBe("first\n");
      expect((await sh("git commit -am x; git add a")).notes).toContainEqual(expect.stringContaining('"git-commit"'));
      expect(snapshot(folder)).toEqual(before);
      expect((await sh("echo 2 > a; git status -s")).stdout).toBe(" M a\n");
    }
  });

  test("the stashes are listed", async () => {
    const { root } = repositoryOf({ a: "1\n" });
    plant(root, { a: "2\n" });
    git(root, ["stash", "push", "-m", "later"]);
    expect((await (await shellIn(root, { git: "auto" })).sh("git stash list")).stdout).toMatch(/^stash@.+later\n$/);
  });

  test('"auto" turns it off once a withheld file has been staged, even if it was unstaged again', async () => {
    const { root } = repositoryOf({ ".env.example": "A=1\n", "test/.env": "A=2\n" });
    plant(root, { ".env": "A=1\n", ".env.local": REAL_ENV });
    const { sh } = await shellIn(root, { git: "auto" });
    expect((await sh("git log --format=%s")).stdout).toBe("first\n");
    plant(root, { "test/.env": "A=3\n" });
    expect((await sh("git show HEAD:test/.env")).stdout).toBe("A=2\n");
    expect((await (await shellIn(root, { git: "auto" }, { protect: ["test/.env"] })).sh("git show")).stdout).toBe("");
    git(root, ["add", ".env.local"]);
    git(root, ["rm", "--cached", ".env.local"]);
    const { stdout, notes } = await sh("git cat-file --batch-all-objects --batch");
    expect([stdout, notes?.[0]]).toEqual(["", 'git is off in the sandbox while the repository stores ".env.local"']);
  });

  test.each([
    ["stashed", ["stash -u"]],
    ["committed and then removed", ["add .env", "commit -m oops", "rm .env", "commit -m mend"]],
  ])('"auto" turns it off once a withheld file has been %s, though it is no longer on the disk', async (_, steps) => {
    const { root } = repositoryOf({ a: "" });
    plant(root, { ".env": REAL_ENV });
    for (const step of steps) git(root, step.split(" "));
    const { stdout, notes } = await (await shellIn(root, { git: "auto" })).sh("git rev-list --all --objects");
    expect([stdout, notes?.[0]]).toEqual(["", 'git is off in the sandbox while the repository stores ".env"']);
  });
});
