import * as fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { type FileRules, listFiles, readFile } from "../../src/index.ts";
import { rulesForWritten } from "../../src/workspace/workspace.ts";
import { setEnv } from "../support/commands.ts";
import { accessTo, codeOf, plant, SECRET, type Tree, workspace } from "../support/fixtures.ts";

const CERTIFICATE = "# Issuer: made up\n-----BEGIN CERTIFICATE-----\nTWFkZSB1cA==\n-----END CERTIFICATE-----\n";
const KEY = "-----BEGIN PRIVATE KEY-----\nTWFkZSB1cA==\n-----END PRIVATE KEY-----\n";

const rulesOf = (tree: Tree, rules?: FileRules) => accessTo(workspace(tree).root, { rules }).rules;

test("what a protected link or a .git file leads to is protected, however deep and from the moment it is made", async () => {
  const { root } = workspace({
    ".env": { link: "config/current" },
    "config/current": { link: "dev.conf" },
    "config/dev.conf": SECRET,
    "config/plain.conf": "plain",
    "config/later.conf": "plain",
    ".git": "gitdir: ./.bare/worktrees/a\r\n",
    ".bare/worktrees/a/commondir": "../..\n",
    ".bare/config": SECRET,
    "a/b/.ssh": { link: "../keys" },
    "a/keys/deploy": SECRET,
  });
  for (const path of ["config/dev.conf", "config/current", ".bare/config", ".bare/hooks/new", "a/keys/deploy"]) {
    expect(await codeOf(readFile(root, path))).toBe("PROTECTED_PATH");
  }
  const files = async () => (await listFiles(root, ".", { glob: "*" })).entries.map(({ path }) => path);
  expect(await files()).toEqual(["config/later.conf", "config/plain.conf"]);
  plant(root, { "a/b/prod.env": { link: join(root, "config/later.conf") } });
  expect(await files()).toEqual(["config/plain.conf"]);
  fs.rmSync(join(root, "a/b/prod.env"));
  expect(await files()).toHaveLength(2);
  for (const lifted of [".env", "config/dev.conf"]) {
    expect((await readFile(root, "config/dev.conf", { rules: { unprotect: [lifted] } })).content).toBe(SECRET);
  }
});

test("a .pem of certificates and a virtualenv named .env are ordinary", () => {
  const ordinary = {
    "ca.pem": CERTIFICATE,
    ".env/pyvenv.cfg": "",
    ".env/lib/certifi/cacert.pem": CERTIFICATE.repeat(3),
  };
  const secret = {
    "both.pem": CERTIFICATE + KEY,
    "key.pem": KEY,
    "a/.env/prod": "",
    ".env/lib/.env": "",
    "empty.pem": "",
  };
  const kept = {
    ".ssh/ca.pem": CERTIFICATE,
    "mine/ca.pem": CERTIFICATE,
    "bare.pem": `${CERTIFICATE}${"a".repeat(64)}\n`,
  };
  const all = { ...ordinary, ...secret, ...kept };
  const rules = rulesOf(all, { protect: ["mine/*.pem"] });
  expect([...Object.keys(all), "new.pem"].filter((path) => rules.allows(path, "file"))).toEqual(Object.keys(ordinary));
  expect([".env", "ca.pem", "key.pem"].map(rules.protection.coversEntry)).toEqual([false, false, true]);
});

test("what a command wrote is harmless only if it takes the place of no secret", () => {
  const { root, base } = workspace({ "key.pem": KEY, "a/.env/prod": SECRET });
  const written = { "key.pem": CERTIFICATE, "a/.env/pyvenv.cfg": "", "ca.pem": CERTIFICATE, ".env/pyvenv.cfg": "" };
  plant(join(base, "written"), written);
  const rules = rulesForWritten(accessTo(root, {}), join(base, "written"));
  expect(Object.keys(written).filter(rules.protection.covers)).toEqual(["key.pem", "a/.env/pyvenv.cfg"]);
});

test("a state folder inside the root is reserved for every function", async () => {
  const { root } = workspace({ "state/audit.key": SECRET, "state/audit.ndjson": SECRET });
  setEnv("AGENT_STATE_DIR", join(root, "state"));
  expect(await codeOf(readFile(root, "state/audit.ndjson", { rules: { unprotect: ["**"] } }))).toBe("PROTECTED_PATH");
});

test("the running package, its dependencies and its command can be read but never changed", () => {
  const installed = rulesOf({
    "node_modules/@coding-agent/tools": { link: "../.store/node_modules/tools" },
    "node_modules/.store/node_modules/tools/package.json": '{ "dependencies": { "zod": "4" } }',
    "node_modules/zod/package.json": '{ "dependencies": { "deep": "1" } }',
    "node_modules/deep/package.json": "{}",
  });
  const own = [
    ".store/node_modules/tools/x.js",
    ".store/node_modules/zod/shadow.js",
    "zod/x.js",
    "deep/x.js",
    ".bin/agent-tools",
  ];
  const paths = [...own, "other/x.js", ".bin/other"].map((path) => `node_modules/${path}`);
  expect(paths.filter((path) => installed.isReadOnly(path))).toEqual(paths.slice(0, own.length));
  expect(paths.filter(installed.protection.covers)).toEqual([]);

  const { rules } = accessTo(fileURLToPath(new URL("../../../..", import.meta.url)), {});
  expect(["packages/tools/src/index.ts", "README.md"].map((path) => rules.isReadOnly(path))).toEqual([true, false]);
});

test("readOnly holds in any letter case, for a folder's contents and for a link's target", () => {
  const rules = rulesOf({ frozen: { link: "real" } }, { readOnly: ["*.lock", "frozen", "db/migrations"] });
  const paths = ["a/X.LOCK", "db/migrations/1.sql", "real/a", "a/db/migrations/1.sql", "a.ts"];
  expect(paths.filter((path) => rules.isReadOnly(path))).toEqual(paths.slice(0, 3));
});

test("other programs run hooks wherever they are configured, workflows, tasks, settings and dependencies", () => {
  const { root } = workspace({
    ".git/config": '[core]\n\thooksPath = "my hooks" # ours\n[include]\n\tpath = ../shared.conf\n',
    "shared.conf": '[hook "lint"]\n\tcommand = sh scripts/lint.sh src\n\tevent = pre-commit\n',
    ".git/hooks/pre-push": { link: "../../scripts/push.sh" },
    "sub/.git/config": "[core]\r\n  HooksPath=checks\r\n",
    ".claude/settings.json": { link: "../agent.json" },
    "py/pyvenv.cfg": "",
    "src/a.ts": "",
  });
  const run = [
    ...["my hooks/pre-commit", "shared.conf", "scripts/lint.sh", "scripts/push.sh", "sub/checks/x", "agent.json"],
    ...[".pre-commit-config.yaml", ".github/actions/a/action.yml", ".GitHub/Workflows/ci.yml", ".codex/config.toml"],
    ...[".gemini/settings.json", "a/.vscode/tasks.json", "node_modules/a/index.js", "py/bin/activate", "lefthook.yml"],
  ];
  const ordinary = [
    "src/a.ts",
    "scripts/other.sh",
    "checks/x",
    ".github/CODEOWNERS",
    "package.json",
    ".husky/pre-commit",
  ];
  const asking = () => {
    const { rules } = accessTo(root, { rules: { skipAsk: [".husky"] } });
    return [...run, ...ordinary].filter((path) => rules.isRunByOthers(path));
  };
  expect(asking()).toEqual(run);
  fs.appendFileSync(join(root, ".git/config"), "[core]\nhooksPath = checks\n");
  expect(asking()).toEqual([...run, "checks/x"]);
});

test("a protected link is found below thousands of shallower folders", async () => {
  const { root } = workspace({ "z/y/x/.env": { link: "dev.conf" }, "z/y/x/dev.conf": SECRET });
  for (let folder = 0; folder < 2_500; folder++) fs.mkdirSync(join(root, `f${folder}`));
  const reads = Array.from({ length: 3 }, () => codeOf(readFile(root, "z/y/x/dev.conf")));
  expect(await Promise.all(reads)).toEqual(Array(3).fill("PROTECTED_PATH"));
});
