import { expect, test } from "vitest";
import { commonExtensions } from "../../src/boundary/file-rules.ts";
import { canBeAskedFor, comparePaths, levelsOf } from "../../src/core/paths.ts";
import { DEFAULT_PROTECTED, ERROR_LABELS, ToolError } from "../../src/index.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { compileRules, workspace } from "../support/fixtures.ts";

const allowed = (paths: string[], rules = {}, kind: "file" | "folder" = "file") =>
  paths.filter((path) => compileRules(rules).allows(path, kind));

test("secrets are protected by default, at any depth and in any spelling that a file system would accept", () => {
  const secrets = [
    ...[".git", ".git/config", "vendor/x/.GIT/HEAD", ".env", ".Env.Local", ".env.production.local", ".envrc"],
    ...["id_rsa", "keys/id_ed25519", "id_ecdsa_sk", "tls/server.KEY", "a.pem", "a.p12", "a.pfx", "a.ppk", "a.jks"],
    ...[
      ".ssh/config",
      ".ssh/.env.example",
      ".aws/credentials",
      ".gnupg/x",
      ".kube/config",
      ".netrc",
      "_netrc",
      ".npmrc",
    ],
    ...[".pypirc", ".git-credentials", ".docker/config.json", "home/.config/gh/hosts.yml", ".cargo/credentials.toml"],
    ...[
      ".ſsh/config",
      ".g\u200Cit/config",
      "a.\u212Aey",
      "line\nfeed/.env",
      "line\nfeed.pem",
      "a\nb/.docker/config.json",
    ],
  ];
  expect(allowed(secrets)).toEqual([]);
  expect(Object.isFrozen(DEFAULT_PROTECTED)).toBe(true);
});

const MORE_SECRETS = [
  ...["terraform.tfstate", "terraform.tfstate.backup", "prod.tfvars", "a.auto.tfvars.json", ".terraformrc"],
  ...["service-account.json", "gcp_service_account.json", "serviceAccountKey.json", "credentials.json", "kubeconfig"],
  ...["AuthKey_X.p8", ".streamlit/secrets.toml", ".dev.vars", "prod.env", ".env-prod", ".envrc.local", ".flaskenv"],
  ...["id_ed25519_github", "client_secret_1.apps.json", ".azure/msal_token_cache.json", "a/.m2/settings.xml"],
  ...["config/master.key", ".zsh_history", ".env", "server.key", "id_rsa", ".docker/config.json", "mine.txt"],
];

test("so are cloud and deployment secrets, and every backup or copy of a protected name", () => {
  const endings = [
    "",
    "~",
    ".~2~",
    ".bak",
    ".BAK2",
    ".old",
    ".orig",
    "_backup",
    ".1",
    ".2024-05-01",
    " copy",
    " copy 2",
  ];
  const copies = MORE_SECRETS.flatMap((path) => [
    ...[...endings, " (1)", " - 副本", ".save.1", ".gz", "."].map((ending) => path + ending),
    ...["#$&#", ".#$&", ".$&.swp", "Copy of $&"].map((form) => path.replace(/[^/]+$/, form)),
    ...[" copy", " (2)", " - Copy", ".old", "-2024"].map((mark) => path.replace(/(?<=\w)\.\w+$/, `${mark}$&`)),
  ]);
  expect(allowed(copies, { protect: ["mine.txt"] })).toEqual([]);
});

test("templates and source files are not", () => {
  const ordinary = [
    ...[
      ".env.example",
      ".ENV.Sample",
      "a/.env.template",
      ".env.local.example",
      ".env.d.ts",
      ".env.mjs",
      "env",
      "a.env.ts",
    ],
    ...[".env.dist", ".env.defaults", ".env.schema", "example.env", "prod.env.example", ".dev.vars.example"],
    ...[".azure/pipelines/x.yml", ".azure/deploy.yml", "id_ed25519_github.pub", "id_rsa_test.go", "a.tfvars.example"],
    ...["credentials.example.json", "main.tf", "environment.yml", ".envoy", "secrets.ts", ".gitkeep", "key-2.txt"],
    ...["credentials.ts", "id_rsa.pub", "key.ts", "a.key.ts", ".gitignore", ".github/x.yml", "config.json", "说明.md"],
  ];
  expect(allowed(ordinary)).toEqual(ordinary);
});

test("protect reads like .gitignore, in any letter case and Unicode form", () => {
  const protect = ["secrets/**", "*.bak", "private/", "./top.txt", "app/(admin)/**", "caf\u00e9", "ÄPFEL"];
  const hidden = [
    "secrets",
    "SECRETS/a/b",
    "x/y.BAK",
    "x/private/y",
    "top.txt",
    "app/(admin)/a",
    "cafe\u0301/x",
    "äpfel",
  ];
  const open = ["x/secrets/a", "x/top.txt", "app/admin/a", "secrets2"];
  expect(allowed([...hidden, ...open], { protect })).toEqual(open);
  // A name with no ASCII in it at all.
  expect(allowed(["비밀".normalize("NFD")], { protect: ["비밀"] })).toEqual([]);
});

test("unprotect lifts exactly what it names, and never a reserved path", () => {
  const rules = {
    protect: ["secrets/**"],
    unprotect: ["fixtures/**", "secrets/README.md", "a/.npmrc"],
    reserved: ["Fixtures/[log]"],
  };
  const lifted = ["fixtures/.env", "fixtures/.ssh/id_rsa", "secrets/README.md", "a/.npmrc", "fixtures/[log]s"];
  const kept = [".env", "FIXTURES/.env", "secrets/key", ".npmrc", "fixtures/[log]", "fixtures/[LOG]/a"];
  expect(allowed([...lifted, ...kept], rules)).toEqual(lifted);
  const compiled = compileRules(rules);
  expect([...lifted, ...kept].filter((path) => compiled.allowsEntry(path, "file"))).toEqual(lifted);
});

test("paths are matched from the root, and a plain name stands for a file or a whole folder", () => {
  const rules = { paths: ["src/**/*.ts", "README.md", "docs/", "*.json", "app/(shop)"] };
  const inside = ["src/a.ts", "src/x/.y.ts", "README.md", "docs/a/b", "a.json", "app/(shop)/page.tsx"];
  expect(
    allowed([...inside, "lib/src/a.ts", "src/a.js", "x/README.md", "x/a.json", "SRC/a.ts", "docs2/a"], rules),
  ).toEqual(inside);
  expect(allowed(["", "a", "a/b", "a/b/c", "a/c", "ab"], { paths: ["a/b/*.ts"] }, "folder")).toEqual([
    "",
    "a",
    "a/b",
    "a/b/c",
  ]);
  expect(allowed(["a"], { paths: [] })).toEqual([]);
});

test("extensions are endings, in any letter case", () => {
  const names = ["a.TS", "x.y/Makefile", ".gitignore", "b.d.mts", "a.mts", "a.js", "ts.x"];
  expect(allowed(names, { extensions: [".ts", "", ".D.mts"] })).toEqual(names.slice(0, 4));
  expect(commonExtensions([".ts", ".md", ""], [".D.ts", ".js", ""])).toEqual(["", ".D.ts"]);
  expect(commonExtensions([".ts"], [""])).toEqual([]);
  expect([commonExtensions(undefined, [".a"]), commonExtensions([".b"])]).toEqual([[".a"], [".b"]]);
});

test.each([
  [{ extensions: ["ts"] }, '"extensions.0": expected an ending such as ".ts"'],
  [{ extensions: ["*.ts"] }, '"extensions.0"'],
  [{ protect: ["/etc/**"] }, '"protect.0": expected a glob from the workspace root'],
  [{ protect: ["!a"] }, '"protect.0"'],
  [{ paths: ["a/../b"] }, '"paths.0"'],
  [{ protect: ["secrets\\keys"] }, 'expected "/" between the names'],
  [{ protect: ["secrets\\**"] }, 'expected "/" between the names'],
  [{ protect: ["secrets "] }, "expected no space"],
  [{ readOnly: ["a/ b"] }, "expected no space"],
  [{ protect: ["*.{pem, key}"] }, "expected no space"],
  [{ protect: ["secrets\u200B"] }, "invisible"],
  [{ protect: ["secrets, keys"] }, "expected one glob in each string"],
  [{ protect: ["secrets，keys"] }, "expected one glob in each string"],
  [{ protect: ["*.{pem,key"] }, "braces closed"],
  [{ protect: ["~/secrets"] }, "from the workspace root"],
  [{ hardLinks: true }, '"hardLinks"'],
  [{ protects: [] }, 'unknown key "protects"'],
])("a rule that would silently match nothing is refused: %j", (rules, message) => {
  expect(() => compileRules(rules)).toThrow(message);
});

test("a message ends in its code's label; a custom code has none", () => {
  for (const [code, label] of Object.entries(ERROR_LABELS))
    expect(new ToolError(code, "No").message).toBe(`No (${label})`);
  expect(new ToolError("constructor", "No").message).toBe("No");
});

test("a name in unprotect lifts itself and what it holds, but does not reach into a protected folder", () => {
  const paths = ["k.pem", "a/k.pem", ".ssh/k.pem", "fixtures/.ssh/id_rsa", ".aws/fixtures/x"];
  expect(allowed(paths, { unprotect: ["*.pem", "fixtures"] })).toEqual(["k.pem", "a/k.pem", "fixtures/.ssh/id_rsa"]);
});

test("a glob in paths names folders too, unless it ends in a wildcard", () => {
  const paths = ["packages/a/src/x/y.ts", "packages/a/y.ts", "one/x", "lib/x", "lib/deep/x"];
  expect(allowed(paths, { paths: ["packages/*/src", "{one,two}", "lib/*"] })).toEqual([
    "packages/a/src/x/y.ts",
    "one/x",
    "lib/x",
  ]);
});

test.each([
  ["C:/x", false],
  ["c:\\[x]", false],
  ["..", false],
  ["../x", false],
  ["x/..", false],
  ["", false],
  ["*".repeat(1_025), false],
  ["c:x", true],
  ["1:/x", true],
  ["..x/y..", true],
  ["*".repeat(1_024), true],
])("a glob is accepted only if it can match from the root (%#)", (glob, isAccepted) => {
  const compile = () => compileRules({ protect: [glob] });
  if (isAccepted) expect(compile).not.toThrow();
  else expect(compile).toThrow('Invalid rules: "protect.0"');
});

test.each([
  ["./a/./b", "a/b", "a"],
  [".", "any/thing", undefined],
  ["a/**", "a/line\nfeed", "b"],
  ["a/*", "a/back\\slash", "a/b/c"],
  ["*.json", "a.json", "x.json/a"],
  ['"a"', '"a"', "a"],
  ["\\[id\\].ts", "[id].ts", "i.ts"],
  ["+(a|b)", "+(a|b)", "a"],
  ["@(a)", "@(a)", "a"],
  ["My Notes/a[,][ ]b[ ]", "My Notes/a, b ", "My Notes/a"],
])("the glob %j in paths takes %j, and not %j", (glob, taken, other) => {
  expect(allowed([taken, other ?? taken], { paths: [glob] })).toEqual(other ? [taken] : [taken, taken]);
});

test("extensions hold for files, paths for folders too, and the root is never protected", () => {
  const rules = compileRules({ extensions: [".ts"], paths: ["a/b"], protect: ["**"], unprotect: ["a"] });
  expect(["", "a", "a/b", "a/c"].map((path) => rules.allows(path, "folder"))).toEqual([true, true, true, false]);
  expect(allowed([".ssh/k", "x/.ssh/k"], { unprotect: [".ssh/k"] })).toEqual([".ssh/k"]);
  expect(allowed([".ssh/k"], { unprotect: ["k"] })).toEqual([]);
});

test("a refusal names the path that was asked for, and what is allowed", () => {
  const said = (rules: object, path: string, asked?: string) => {
    try {
      compileRules(rules).check(path, "file", asked);
    } catch ({ reason, hint }) {
      return [reason, hint];
    }
  };
  expect(said({}, ".env")).toEqual(['".env" is protected', expect.stringContaining('"unprotect"')]);
  expect(said({ reserved: [".env"] }, ".env", "notes")).toEqual(['The target of "notes" is protected', undefined]);
  expect(said({ paths: ["a", "b"] }, "c")).toEqual(['"c" is not among the allowed paths', "Allowed paths: a, b."]);
  expect(said({ paths: [] }, "")).toEqual(['"." is not among the allowed paths', "Allowed paths: none."]);
  expect(said({ extensions: [".a", ""] }, "c.c")).toEqual([
    '"c.c" has no allowed extension',
    'Allowed extensions: ".a", "".',
  ]);
  expect(said({ extensions: [] }, "c")?.[1]).toBe("Allowed extensions: none.");
});

test("equal rules are compiled once, and the store of them is bounded", () => {
  const here = Workspace.at(workspace({}).root);
  const compiled = (glob: string) => here.access({ rules: { protect: [glob] } }).rules.protection;
  const first = compiled("kept");
  expect(compiled("kept")).toBe(first);
  for (let other = 0; other < 100; other++) compiled(`other-${other}`);
  expect(compiled("kept")).not.toBe(first);
});

test("paths sort name by name, split into levels, and some names on disk cannot be asked for", () => {
  const sorted = ["a", "a/b", "a/b/c", "a/b-c", "a-b", "ab", "b"];
  for (const [i, first] of sorted.entries()) {
    for (const [j, second] of sorted.entries()) expect(comparePaths(first, second)).toBe(Math.sign(i - j));
  }
  expect(["", "a", "ab/c/d"].map(levelsOf)).toEqual([[], ["a"], ["ab", "ab/c", "ab/c/d"]]);
  expect(["a/c:d", "a\\b", "c:d", "~"].map(canBeAskedFor)).toEqual([true, false, false, false]);
});
