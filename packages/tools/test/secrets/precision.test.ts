import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Policy } from "../../src/index.ts";
import { Masker } from "../../src/secrets/masker.ts";
import { secretValuesOf } from "../../src/secrets/named-values.ts";
import { commandsOn, script } from "../support/commands.ts";
import { executorOn, plant, snapshot, workspace } from "../support/fixtures.ts";
import { git } from "../support/git.ts";

const TOOLS = ["read_file", "list_files", "search_files", "write_file", "edit_file", "apply_patch"];
const policy: Policy = { version: 1, tools: Object.fromEntries(TOOLS.map((tool) => [tool, "allow"])) };
const edit = (path: string, oldText: string, newText: string) =>
  ["edit_file", { path, edits: [{ oldText, newText }] }] as const;

function commitAll(root: string) {
  for (const args of [["init"], ["add", "-Af"], ["commit", "-m", "first"]]) git(root, args);
}

test("a password that is also the name of a folder does not get in the way, with no repository", async () => {
  const tree = { ".env": "POSTGRES_PASSWORD=bookshop\n", "src/bookshop/app.py": "import bookshop.db\n" };
  const { call, read } = await executorOn(tree, { policy });
  expect((await call(...edit("src/bookshop/app.py", "bookshop.db", "bookshop.api"))).ok).toBe(true);
  expect(read("src/bookshop/app.py")).toBe("import bookshop.api\n");
  expect((await call("search_files", { pattern: "bookshop" })).text).toBe("src/bookshop/app.py:1:import bookshop.api");
});

test("a word is shown once an ordinary file of the commit holds it; a random value never is", async () => {
  const source = "lantern db://a:meadow@h q7Zp2LmX9vKd4TbW\n";
  const env = "A_PASSWORD=lantern\nB_PASSWORD=sunshine\nC_PASSWORD=q7Zp2LmX9vKd4TbW\n";
  const { call, root } = await executorOn({ ".env": env, "a.txt": source }, { policy });
  const shown = async (path: string) => (await call("read_file", { path })).text.replace(/\[masked.*?\]/g, "#").trim();
  expect(await shown("a.txt")).toBe("# db://a:#@h #");
  commitAll(root);
  plant(root, { "b.log": "lantern sunshine" });
  expect((await call(...edit("a.txt", "a:meadow@h", "a:meadow@i"))).ok).toBe(true);
  expect([await shown("a.txt"), await shown("b.log")]).toEqual(["lantern db://a:meadow@i #", "lantern #"]);
  expect((await call("search_files", { pattern: "sunshine" })).text).toContain("Masked text");
});

test("the model can read, find and edit what it wrote, and a failed edit uncovers nothing", async () => {
  const { call, read } = await executorOn({ "db.conf": "db://app:sunshine@h\n" }, { policy });
  const content = 'get("http://alice:wonder@localhost/", { token: "q7Zp2LmX9vKd4TbW" })\n';
  await call("write_file", { path: "a.js", content });
  await call(...edit("a.js", "alice:wonder@", "alice:wonderful@"));
  expect((await call("read_file", { path: "a.js" })).text).toBe(content.replace("wonder", "wonderful"));
  expect((await call("search_files", { pattern: "q7Zp.*" })).text).toContain("q7Zp2LmX9vKd4TbW");
  expect((await call(...edit("db.conf", "sunshine", "x"))).error?.code).toBe("NO_MATCH");
  expect((await call("read_file", { path: "db.conf" })).text).not.toContain("sunshine");
  expect(read("db.conf")).toContain("sunshine");
});

test("no file or folder is named after a mask", async () => {
  const { call, root } = await executorOn({}, { policy });
  const path = "[masked: value of A]/b.py";
  const patch = `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\n`;
  for (const outcome of [await call("write_file", { path, content: "" }), await call("apply_patch", { patch })]) {
    expect(outcome.text).toMatch(/^INVALID_INPUT: .*mask/);
  }
  expect(snapshot(root)).toEqual({});
});

test("values are learned from every protected text file, also above the root", async () => {
  const { root: top } = workspace({
    ".git/HEAD": "",
    ".env": "API_KEY=made-up-1\n",
    "app/.streamlit/secrets.toml": 'password = "made-up-2"\n',
    "app/.npmrc": "//registry.example.com/:_authToken=made-up-3\n",
    "app/.aws/credentials": "[default]\naws_secret_access_key = made-up-4\n",
    "app/vault/db.ini": "pwd = made-up-5\n",
    "app/a.log": "made-up-1 made-up-2 made-up-3 made-up-4 made-up-5 made-up-6",
  });
  const { call } = await executorOn(
    {},
    { root: join(top, "app"), policy: { ...policy, files: { protect: ["vault"] } } },
  );
  expect((await call("read_file", { path: "a.log" })).text).toMatch(/^(?:\[masked: value of \w+\] ){5}made-up-6$/);
});

test("a protected file that is saved while a command runs is masked in its output", async () => {
  const save = script(`const text = "password: made-up-" + 6 * 7;
    require("fs").writeFileSync("config/secrets.yml", text); console.log(text)`);
  const { output } = await commandsOn({ "config/a": "" }, { save });
  expect(await output("save")).toBe("password: [masked: value of password]\n");
});

describe("the forms that a setting can take", () => {
  const RANDOM = "q8Zr2LmX0vTn5KdW7bYh";
  test.each([
    `password: >-\n  ${RANDOM}\n`,
    `api_key = b"${RANDOM}"`,
    `DB_PW=${RANDOM}`,
    `  password: Xk9;(${RANDOM}\r\n`,
    `password=X9,k(Zq81&${RANDOM}`,
  ])("a random value is masked in %j", async (text) => {
    const masker = new Masker({ values: () => [] });
    expect(await masker.mask(text)).toMatch(/[\s="]\[masked: secret\]["\s]*$/);
  });

  test.each([
    "password: |\n  tulip-bed\n",
    "\uFEFFPASSWORD=tulip-bed",
    "set PASSWORD=tulip-bed",
    'password = """tulip-bed"""',
    "'password': tulip-bed",
    'passwords = ["tulip-bed"]',
    "DSN=host=db password=tulip-bed user=app",
    "DATABASE_URL=postgres://app:tulip%2Dbed@db/app",
  ])("a password is learned from a protected file that holds %j", (text) => {
    expect(secretValuesOf(text).map(({ value }) => value)).toContain("tulip-bed");
  });
});
