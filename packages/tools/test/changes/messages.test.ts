// The exact words that a model and a person get from the change tools.
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { changeText, describeRecovery, summarise } from "../../src/changes/results.ts";
import { listChangesTool } from "../../src/changes/tools/list-changes.ts";
import { listPaths } from "../../src/core/cut.ts";
import { sha256 } from "../../src/core/hash.ts";
import { LIMITS } from "../../src/index.ts";
import { changing, withoutIds } from "../support/changes.ts";
import { executorOn, plant, snapshot } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";

const TREE = { a: "a\n", b: "b\n", "d/x": "x\n" };
const edit = (path: string, oldText = "a", newText = "z") => ({ path, edits: [{ oldText, newText }] });
const begin = (body: string) => ({ patch: `*** Begin Patch\n${body}\n*** End Patch\n` });
const renaming = (from: string, to: string, verb = "rename") =>
  `diff --git a/${from} b/${to}\n${verb} from ${from}\n${verb} to ${to}\n`;
const said = ({ error }) =>
  [error?.code, error?.reason ?? error?.message.replace(/ \([^(]*\)$/, ""), error?.hint].filter(Boolean).join(" | ");

const READ_AGAIN = "Nothing was written. Read it again, then send a new request.";
const KEEPS = "It keeps each change for 30 days.";
const NO_ROOM = 'ALREADY_EXISTS | "b" already exists | Set "overwrite" to true to replace it.';
const PATCH_IT =
  'ALREADY_EXISTS | "b" already exists | Patch the file as it is, with context lines, or delete it first.';
const WRONG_HASH = `STALE_CONTENT | "a" has changed since it had that hash | ${READ_AGAIN}`;
const TOO_MUCH = "INVALID_INPUT | One change can touch at most 1000 files and 134217728 bytes | Split it.";
const [HASH, OTHER_HASH] = [sha256("a\n"), sha256("other")];

test.each([
  ["write_file", { path: "b", content: "" }, NO_ROOM],
  ["write_file", { path: "d", content: "" }, 'NOT_A_FILE | "d" is a folder, not a file'],
  ["write_file", { path: "n/", content: "" }, 'NOT_A_FILE | "n/" names a folder, not a file'],
  ["write_file", { path: "a", content: "", expectedSha256: OTHER_HASH }, WRONG_HASH],
  ["write_file", { path: "n", content: "", expectedSha256: HASH }, WRONG_HASH.replace('"a"', '"n"')],
  ["edit_file", { ...edit("a"), expectedSha256: OTHER_HASH }, WRONG_HASH],
  ["delete_file", { path: "a", expectedSha256: OTHER_HASH }, WRONG_HASH],
  ["delete_file", { path: "." }, 'NOT_A_FILE | "./" names a folder, not a file'],
  [
    "delete_file",
    { path: "d" },
    'NOT_A_FILE | "d" is a folder that is not empty | Set "recursive" to true to delete it with all that it holds.',
  ],
  ["move_file", { from: "a", to: "b" }, NO_ROOM],
  ["move_file", { from: "a", to: "./a" }, 'INVALID_INPUT | "from" and "to" both name "a"'],
  ["move_file", { from: "d", to: "d/e" }, 'INVALID_INPUT | "d" cannot be moved into itself'],
  [
    "move_file",
    { from: "d", to: "b" },
    'ALREADY_EXISTS | "b" already exists | A folder never replaces anything: "to" is its full new name.',
  ],
  ["apply_patch", begin("*** Add File: b"), PATCH_IT],
  ["apply_patch", { patch: renaming("a", "b") }, PATCH_IT],
  ["apply_patch", { patch: "--- a/b\n+++ b/b\n@@ -0,0 +1 @@\n+x\n" }, PATCH_IT],
  ["apply_patch", begin("*** Delete File: a\n*** Delete File: a"), 'NOT_FOUND | "a" is already removed'],
  ["apply_patch", begin("*** Delete File: a\n".repeat(LIMITS.changedFiles + 1)), TOO_MUCH],
  ["apply_patch", { patch: renaming("a", "a") }, 'BAD_PATCH | The patch renames "a" twice, or to itself'],
  [
    "apply_patch",
    { patch: renaming("a", "m") + renaming("a", "n") },
    'BAD_PATCH | The patch renames "a" twice, or to itself',
  ],
  [
    "apply_patch",
    { patch: "diff --git a/a b/a\ndeleted file mode 100644\n" },
    'NO_MATCH | "a" holds more than the patch that deletes it lists',
  ],
  [
    "apply_patch",
    { ...begin("*** Add File: m\n+é\n*** Add File: n"), encoding: "windows-1252" },
    'BAD_ENCODING | Nothing shows that "m" is to be in windows-1252 too | Split the patch, so that the files of each part share one encoding.',
  ],
  ["undo_change", { changeId: "last" }, `NOT_FOUND | This workspace's journal has no change | ${KEEPS}`],
  ["undo_change", { changeId: "x" }, `NOT_FOUND | This workspace's journal has no change "x" | ${KEEPS}`],
])("%s refuses (row %#)", async (tool, input, expected) => {
  const { root, call } = await changing(TREE);
  expect(said(await call(tool, input))).toBe(expected);
  expect(snapshot(root)).toEqual({ ...TREE, "d/": "" });
});

test.each([
  [edit("a", ""), "expected the text to replace, not an empty string"],
  [edit("a", "\ud83d"), "expected whole characters"],
  [{ ...edit("a"), expectedSha256: `${HASH}0` }, "expected the 64 hexadecimal digits of a SHA-256"],
  [{ ...edit("a"), expectedSha256: `x${HASH}` }, "expected the 64 hexadecimal digits of a SHA-256"],
])("an edit's input is checked (row %#)", async (input, expected) => {
  expect((await (await changing(TREE)).call("edit_file", input)).text).toContain(expected);
});

const ONLY_B = { read_file: { mode: "allow", paths: ["b", "n"] } };
const EXPOSED = 'PATH_NOT_ALLOWED | "a" may not be read, so it may not be given a name that may';
const UNMATCHED = 'PATH_NOT_ALLOWED | "a" may not be read, so its text may not be matched';
const FORBIDDEN = 'ALREADY_EXISTS | "b" already exists, and the policy forbids replacing it';
const NO_OVERWRITE = { mode: "allow", overwrite: false };

test.each([
  [ONLY_B, "move_file", { from: "a", to: "n" }, EXPOSED],
  [ONLY_B, "apply_patch", { patch: renaming("a", "n", "copy") }, EXPOSED],
  [ONLY_B, "move_file", { from: "a", to: "m" }, ""],
  [ONLY_B, "edit_file", edit("a"), UNMATCHED],
  [ONLY_B, "delete_file", { path: "a", expectedSha256: HASH }, UNMATCHED],
  [ONLY_B, "write_file", { path: "a", content: "", overwrite: true, dryRun: true }, ""],
  [{ write_file: NO_OVERWRITE }, "write_file", { path: "b", content: "", overwrite: true }, FORBIDDEN],
  [{ move_file: NO_OVERWRITE }, "move_file", { from: "a", to: "b", overwrite: true }, FORBIDDEN],
  [{ write_file: NO_OVERWRITE }, "apply_patch", begin("*** Delete File: b\n*** Add File: b"), FORBIDDEN],
  [{ write_file: NO_OVERWRITE }, "apply_patch", { patch: renaming("a", "b") + renaming("b", "a") }, ""],
  [{ write_file: NO_OVERWRITE }, "apply_patch", begin("*** Add File: n"), ""],
])("under %j, %s (row %#)", async (entries, tool, input, expected) => {
  expect(said(await (await changing(TREE, "allow", entries)).call(tool, input))).toBe(expected);
});

test.each([
  ["write_file", { path: "link", content: "", overwrite: true }, 'It leads to "a"; change that instead.'],
  ["edit_file", edit("top"), 'It leads to "."; change that instead.'],
  ["move_file", { from: "a", to: "out", overwrite: true }, "It can be moved or deleted, but not written through."],
  ["apply_patch", { patch: renaming("link", "n") }, 'It leads to "a"; change that instead.'],
])("%s says where a link leads", async (tool, input, hint) => {
  needs("POSIX links");
  const { call } = await changing({ a: "a", link: { link: "a" }, top: { link: "." }, out: { link: "../repo-secret" } });
  expect(said(await call(tool, input)).replace(/"\w+"/, "it")).toBe(`TARGET_IS_LINK | it is a link | ${hint}`);
});

test.each([
  ["write_file", { path: "a", content: "", overwrite: true }, "a"],
  ["apply_patch", begin("*** Delete File: a"), "a"],
  ["apply_patch", begin("*** Update File: a\n*** Move to: n\n-a"), "n"],
])("%s leaves a read-only file alone", async (tool, input, name) => {
  const { root, call } = await changing(TREE);
  fs.chmodSync(join(root, "a"), 0o444);
  expect(said(await call(tool, input))).toBe(`PERMISSION_DENIED | "${name}" is read-only`);
});

test("a stale file is named, with what it has changed since", async () => {
  const { root, call, person } = await changing(TREE, "ask");
  const write = (more = {}) => call("write_file", { path: "a", content: "z", overwrite: true, ...more });
  await call("read_file", { path: "a" });
  plant(root, { a: "mine" });
  expect(said(await write())).toBe(`STALE_CONTENT | "a" has changed since you last read or wrote it | ${READ_AGAIN}`);
  person.whileAsked = () => plant(root, { a: "again" });
  expect(said(await write({ expectedSha256: sha256("mine").toUpperCase() }))).toBe(
    `STALE_CONTENT | "a" has changed since this change was planned | ${READ_AGAIN}`,
  );
  expect(said(await call("delete_file", { path: "a", expectedSha256: sha256("again") }))).toBe("");
});

const MODE = "diff --git a/a b/a\nold mode 100644\nnew mode 100755\n";
const A_TO_Z = "@@ -1,1 +1,1 @@\n-a\n+z\n";

/** A request; then the summary and the tools that a person is asked about, for it and for its undoing. */
test.each([
  ["write_file", { path: "e/n", content: "" }, "Create e/n: write", "Delete e/n: delete"],
  ["edit_file", edit("a"), "Change a: edit", "Change a: edit"],
  ["delete_file", { path: "a" }, "Delete a: delete", "Create a: write"],
  ["delete_file", { path: "d", recursive: true }, "Delete d/ (1 files): delete", "Create d/ (1 files): write"],
  ["move_file", { from: "a", to: "n" }, "Move a -> n: move", "Move n -> a: move"],
  ["move_file", { from: "d", to: "e" }, "Move d -> e/ (1 files): move", "Move e -> d/ (1 files): move"],
  ["move_file", { from: "a", to: "b", overwrite: true }, "Move a -> b: move", "Move b -> a; Change b: move write"],
  ["apply_patch", begin("*** Add File: n"), "Create n: write", "Delete n: delete"],
  ["apply_patch", begin("*** Delete File: d/x"), "Delete d/x: delete", "Create d/x: write"],
  ["apply_patch", begin("*** Update File: a\n-a"), "Change a: edit", "Change a: edit"],
  ["apply_patch", { patch: renaming("a", "n") }, "Move a -> n: move", "Move n -> a: move"],
  ["apply_patch", { patch: renaming("a", "n", "copy") }, "Keep a; Create n: write", "Delete n: delete"],
  ["apply_patch", begin("*** Update File: a\n*** Move to: n\n-a"), "Move a -> n: edit move", "Move n -> a: edit move"],
  [
    "apply_patch",
    begin("*** Update File: a\n*** Move to: n\n*** Delete File: n"),
    "Delete a: delete move",
    "Create a: write",
  ],
])("a person is asked about %s (row %#), and about its undoing", async (tool, input, ...expected) => {
  const { root, call, person } = await changing(TREE, "ask", { apply_patch: "allow", undo_change: "allow" });
  await call(tool, input);
  await call("undo_change", { changeId: "last" });
  const questions = person.asked.map(({ summary, askedBy }) => `${summary}: ${askedBy.toSorted().join(" ")}`);
  expect(questions.map((question) => question.replaceAll("_file", ""))).toEqual(expected);
  expect(snapshot(root)).toEqual({ ...TREE, "d/": "" });
});

test.each([
  ["edit_file", edit("a"), `Done. changeId: ID\nmodified a\ndiff --git a/a b/a\n--- a/a\n+++ b/a\n${A_TO_Z}`],
  ["edit_file", edit("a", "a", "a"), "Nothing had to change.\nunchanged a\n"],
  [
    "move_file",
    { from: "a", to: "n", dryRun: true },
    "Dry run: nothing was changed.\nmoved a -> n\ndiff --git a/a b/n\nrename from a\nrename to n\n",
  ],
  [
    "move_file",
    { from: "d/", to: "e/" },
    'Done. changeId: ID\nmoved d -> e/ (1 files)\nMove "d" to the folder "e": 1 files, 2 bytes\n  "e/x"\n',
  ],
  [
    "apply_patch",
    { patch: "diff --git a/n b/n\nnew file mode 100755\n", dryRun: true },
    "Dry run: nothing was changed.\ncreated n\ndiff --git a/n b/n\nnew file mode 100755\n",
  ],
  ["undo_change", { changeId: "interrupted" }, "Nothing had to change.\n"],
])("%s tells the model what it did (row %#)", async (tool, input, expected) => {
  expect(withoutIds((await (await changing(TREE)).call(tool, input)).text)).toBe(expected);
});

test("whoever may read a file may run it, once it is executable", async () => {
  needs("modes");
  const { root, call } = await changing(TREE, "allow", { edit_file: "deny" });
  const modeAfter = async (patch: string, name: string) =>
    (await (await changing({}, "allow", {}, { root })).call("apply_patch", { patch })).ok &&
    fs.statSync(join(root, name)).mode & 0o777;
  fs.chmodSync(join(root, "a"), 0o640);
  const moveAndMode = `${renaming("a", "n")}old mode 100644\nnew mode 100755\n`;
  expect((await call("apply_patch", { patch: moveAndMode })).error?.code).toBe("TOOL_DENIED");
  expect(await modeAfter(MODE, "a")).toBe(0o750);
  expect(await modeAfter("diff --git a/a b/a\nold mode 100755\nnew mode 100644\n", "a")).toBe(0o640);
  expect((await modeAfter("diff --git a/n b/n\nnew file mode 100755\n", "n")) & 0o100).toBe(0o100);
});

test("the log has a move's paths and both of its ends", async () => {
  const { call, records } = await changing(TREE);
  await call("move_file", { from: "a", to: "n" });
  await call("write_file", { path: "m", content: "a\n" });
  await call("edit_file", edit("m", "a", "a"));
  expect(records().flatMap(({ input }) => input ?? [])).toMatchObject([
    { from: "a", to: "n" },
    { path: "m" },
    { path: "m" },
  ]);
  expect(records().flatMap(({ files }) => files ?? [])).toEqual([
    { path: "a", sha256: null },
    ...["n", "m", "m"].map((path) => ({ path, sha256: HASH })),
  ]);
  expect(records().flatMap((record) => ("changeId" in record ? [typeof record.changeId] : []))).toEqual([
    "string",
    "string",
  ]);
  expect((await call("list_changes", {})).warnings ?? []).toEqual([]);
});

test("an absolute path in a patch's header is taken from the root", async () => {
  const { root, call, read } = await changing({});
  await call("apply_patch", begin(`*** Add File: ${join(root, "n")}\n+n`));
  expect(read("n")).toBe("n\n");
});

test("without read_file, only matching needs a person, who is told why", async () => {
  const { call, person } = await changing({ ...TREE, empty: "" }, "allow", { read_file: "deny" });
  const written = await call("write_file", { path: "b", content: "z", overwrite: true });
  const patched = await call("apply_patch", begin("*** Add File: m\n+z\n*** Update File: empty\n+z"));
  await call("write_file", { path: "n", content: "", dryRun: true });
  expect([...written.result.files, ...patched.result.files].map((file) => file.sha256)).toEqual([
    sha256("z"),
    sha256("z\n"),
    null,
  ]);
  expect(written.result.diff).toBe("diff --git a/b b/b\nThe text is not shown: the policy does not allow reading it\n");
  await call("edit_file", { ...edit("a"), dryRun: true });
  expect(said(await call("edit_file", edit("a", "a!")))).toBe('NO_MATCH | The "oldText" for "a" was not found');
  expect(person.asked.map(({ summary }) => summary)).toEqual([
    expect.stringMatching(/Dry run: Change a\b.*/),
    expect.stringContaining('Tell the model why its change to "a" fails: The "oldText" for "a" was not found'),
  ]);
  expect(person.asked[0].preview).toContain("it matches text that the model may not read");
  const alone = await changing(TREE, "allow", { read_file: "deny" }, { approve: undefined });
  expect((await alone.call("edit_file", edit("a"))).error.hint).toBe('Matching text also needs "read_file".');
});

test("a change to what other programs run asks, but not as a dry run, nor for what it only reads", async () => {
  const { call, person } = await changing({ ".husky/pre-commit": "a\n" });
  await call("edit_file", { ...edit(".husky/pre-commit"), dryRun: true });
  await call("apply_patch", { patch: renaming(".husky/pre-commit", "n", "copy") });
  expect(person.asked).toEqual([]);
  await call("delete_file", { path: ".husky", recursive: true });
  await call("write_file", { path: ".husky/deep/hook", content: "" });
  expect(person.asked.map(({ preview }) => /other programs run "[^"]*"(?: and \d+ more)?/.exec(preview)?.[0])).toEqual([
    'other programs run ".husky/pre-commit"',
    'other programs run ".husky/deep/hook"',
  ]);
});

test("each tool and each option is described to the model", async () => {
  const { executor } = await changing({}, "allow", { write_file: NO_OVERWRITE });
  const tools = executor.describe().filter(({ name }) => name !== "read_file");
  expect(Object.fromEntries(tools.map(({ name, description }) => [name, description]))).toEqual({
    write_file:
      "Create a text file, with any missing folders. To change part of a file, use edit_file. It may not replace an existing file.",
    edit_file:
      "Replace text in a file. Each oldText must occur exactly once in the file as it is now (LF matches CRLF), unless replaceAll is set. All edits apply, or none.",
    apply_patch: 'Apply a unified diff or a "*** Begin Patch" to text files: all of it, or nothing.',
    move_file: "Move or rename a file, link or folder. Makes missing folders.",
    delete_file: "Delete a file, link or folder.",
    undo_change: "Revert a change, unless its files have changed since.",
    list_changes: "List the changes made in this session, with their combined diff.",
  });
  const options = tools.flatMap(({ inputSchema }) => Object.entries(inputSchema.properties));
  expect(Object.fromEntries(options.map(([name, { description }]) => [name, description]))).toMatchObject({
    dryRun: "Only show the diff",
    overwrite: "Replace the file if it exists",
    exact: "Do not keep the old line ends",
    expectedSha256: "Go ahead only if the file still has this hash",
    recursive: "Needed for a folder that is not empty",
    changeId: 'Or "last"',
    andLater: "Also revert all later changes",
  });
});

test("by default every change asks, and listing them does not", async () => {
  const { call } = await executorOn(TREE);
  expect((await call("edit_file", edit("a"))).error?.code).toBe("APPROVAL_DENIED");
  expect((await call("list_changes", {})).ok).toBe(true);
});

const names = (count: number) => Array.from({ length: count }, (_, number) => `f${number}`);

test("long lists are cut at 20", () => {
  const deleting = (count: number) => summarise(names(count).map((path) => ({ path, action: "deleted" })));
  const [twenty, quoted] = [`Delete ${names(20).join("; Delete ")}`, `"${names(20).join('", "')}"`];
  expect([0, 20, 22].map(deleting)).toEqual(["No file to list", twenty, `${twenty}; and 2 more files`]);
  expect([listPaths(names(20)), listPaths(names(22))]).toEqual([quoted, `${quoted} and 2 more`]);
  expect(summarise([{ path: "dist", action: "created", folder: {} }])).toBe("Create dist/");
});

test.each([
  [false, 60, "To see the result, read the files."],
  [true, 1_900, "To see it all, try the change in smaller parts."],
])("a diff is cut (dry run: %s) after about %i lines, with the way on", (dryRun, lines, wayOn) => {
  const files = [{ path: "a", action: "modified", hardLinked: true }];
  const textOf = (count: number) => changeText({ changeId: "1", diff: "+\n".repeat(count), files }, { dryRun });
  const start = "Done. changeId: 1\nmodified a (its other hard links keep the old bytes)\n";
  expect(textOf(lines)).toBe(start + "+\n".repeat(lines));
  expect(textOf(2 * lines)).toContain(wayOn);
  if (!dryRun) expect(textOf(lines + 1)).toBe(`${textOf(lines)}[The diff is cut. ${wayOn}]`);
});

test("a long session is listed by its newest changes and its first", () => {
  const files = [{ path: "a", action: "modified" }];
  const textOf = (count: number, diff = "") =>
    listChangesTool.toText({ changes: names(count).map((changeId) => ({ changeId, files })), diff }, {});
  const rows = (ids: string[]) => ids.map((id) => `${id} Change a\n`).join("");
  expect(textOf(2, "DIFF")).toBe(`2 changes, the newest first:\n${rows(names(2))}DIFF`);
  expect(textOf(105)).toBe(
    `105 changes, the newest first:\n${rows([...names(99), "f104"])}Together they change no file.`,
  );
  expect(textOf(1, "+\n".repeat(3_000))).toMatch(/\+\n\[The diff is cut. To see the rest, read the files.\]$/);
});

test.each([
  [{ wasComplete: true }, "was complete, and stays."],
  [{}, "was rolled back. No file had to be reverted."],
  [
    { reverted: ["a"], leftAlone: ["b"], keptAs: "2" },
    'was rolled back. Reverted: "a". To get back what that replaced, undo 2. Left alone, as someone else may have written them: "b". The journal keeps their old content as 1.',
  ],
])("a recovery is told: %j", (recovery, expected) => {
  expect(describeRecovery({ changeId: "1", reverted: [], leftAlone: [], ...recovery })).toBe(
    `Recovered: the interrupted change 1 ${expected}`,
  );
});
