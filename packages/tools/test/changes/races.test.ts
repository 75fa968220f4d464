// A change that is planned again, waits for a lock, or is recovered from an odd moment.
import fs from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { withBytes } from "../../src/changes/plan/entry.ts";
import { Changes, prepareChange } from "../../src/changes/prepare.ts";
import * as tools from "../../src/index.ts";
import { tryFolderLock, withWorkspaceLock } from "../../src/system/locks.ts";
import { beforeCall, changing, systemError, withoutIds } from "../support/changes.ts";
import { journalFolder } from "../support/crash-runs.ts";
import { accessTo, CLI_ARGS, plant, refusal, snapshot, startNode, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";

const NEW = withBytes(null, Buffer.from("new"));

/** Calls a tool of our own, whose `prepare` is given. */
async function custom(tree, entries, prepare) {
  const input = z.object({});
  const tool = tools.defineTool({
    name: "own",
    description: "",
    effect: "change",
    input,
    output: z.any(),
    prepare: (_, context) => prepare(context),
  });
  const place = await changing(tree, "allow", { own: "allow", ...entries }, { tools: [tool] });
  return { ...place, outcome: await place.call("own", {}) };
}

test.each([
  ["allow", undefined],
  ["ask", "STALE_CONTENT"],
])("a second plan may need another tool only if that is allowed: %s", async (mode, expected) => {
  const { outcome } = await custom({ a: "old" }, { delete_file: mode }, async (context) => {
    const prepared = await prepareChange(context, (draft) => {
      const file = draft.open("a", "edit");
      if (String(file.before.bytes) === "mine") draft.open("a", "delete");
      file.after = NEW;
    });
    plant(context.root, { a: "mine" });
    return prepared;
  });
  expect(outcome.error?.code).toBe(expected);
});

test("every reason to ask is given", async () => {
  const { person } = await custom({ a: "old" }, { read_file: "deny" }, (context) =>
    prepareChange(context, (draft) => {
      draft.guard.checkMatching(draft.open("a"));
      draft.open(".husky/hook", "write").after = NEW;
    }),
  );
  expect(person.asked[0].preview).toContain(
    'it matches text that the model may not read; other programs run ".husky/hook"',
  );
});

test("with masking off, an edit is made, with nothing to warn of or recover", async () => {
  const policy = { version: 1, maskSecrets: false, tools: { read_file: "allow", edit_file: "allow" } };
  const { call, read, records } = await changing({ a: "old" }, "allow", {}, { policy });
  const { warnings = [] } = await call("edit_file", { path: "a", edits: [{ oldText: "old", newText: "new" }] });
  expect([read("a"), warnings, "recovered" in records().at(-1)]).toEqual(["new", [], false]);
});

test("a wait for the lock ends in a timeout, and starts again whenever the line moves", async () => {
  const { base } = workspace();
  const names = { name: basename(base), folder: base };
  const { now } = performance;
  let skipped = 0;
  performance.now = () => now.call(performance) + skipped;
  onTestFinished(() => void delete performance.now);
  let release: () => void;
  const first = withWorkspaceLock(names, undefined, async () => {
    skipped += 10 * tools.LIMITS.lockTimeoutMs;
  });
  const second = withWorkspaceLock(names, undefined, async () => {});
  let looks = 0;
  beforeCall("mkdirSync", () => {
    // Someone else takes the lock just ahead of the second call, and keeps it.
    if (++looks === 2) release = tryFolderLock(base)[Symbol.dispose];
    if (looks > 2) skipped += tools.LIMITS.lockTimeoutMs / 2.5;
  });
  await first;
  expect(await refusal(second)).toMatchObject({
    code: "TIMEOUT",
    reason: "Another change has held this workspace for 60000 ms",
  });
  release();
  expect(looks).toBeGreaterThan(3);
});

test("two workspaces do not wait for each other", async () => {
  const [one, other] = [workspace(), workspace()];
  const changes = new Changes(accessTo(one.root, {}), one.stateDir);
  await changes.underLock(async () => {
    await tools.writeFile(other.root, "a", "", { stateDir: other.stateDir, signal: AbortSignal.timeout(2_000) });
  });
  expect(snapshot(other.root)).toEqual({ a: "" });
});

/** Interrupts a change at the first rename to a matching name, and recovers after `meanwhile`. */
async function recovered(tree, change, at: RegExp, meanwhile = (_root: string, _journal: string) => {}) {
  const { root, stateDir } = workspace(tree);
  let isDead = false;
  const mends = ["renameSync", "linkSync", "rmSync"].map((call) =>
    beforeCall(call, (from, to) => {
      isDead ||= call !== "rmSync" && at.test(basename(to));
      if (isDead && !from.includes("lock")) throw systemError("EIO");
    }),
  );
  await change(root, { stateDir }).catch(() => {});
  for (const mend of mends) mend();
  meanwhile(root, journalFolder(stateDir));
  const { warnings } = await tools.undoChange(root, "interrupted", { stateDir });
  return [withoutIds(warnings.join()).replace(/^.*? rolled back. /, ""), snapshot(root)];
}

const overwrite = (root, options) => tools.writeFile(root, "a", "new", { ...options, overwrite: true });

test("a change that was only staged is dropped, whatever has happened to its files", async () => {
  const outcome = await recovered({ a: "old" }, overwrite, /^renaming$/, (root) => plant(root, { a: "mine" }));
  expect(outcome).toEqual(["No file had to be reverted.", { a: "mine" }]);
});

test("our file is not ours once it has other bytes, even of the same size and time", async () => {
  const [told, tree] = await recovered({ a: "old" }, overwrite, /^cleaning$/, (root) => {
    fs.utimesSync(join(root, "a"), 5, 5);
    plant(root, { a: "own" });
  });
  expect([told, tree]).toEqual([expect.stringContaining('may have written them: "a"'), { a: "own" }]);
});

test("a move that the user made after the crash is the user's", async () => {
  const move = (root, options) => tools.moveFile(root, "a", "b", options);
  const [told, tree] = await recovered({ a: "old" }, move, /^b$/, (root) =>
    fs.renameSync(join(root, "a"), join(root, "b")),
  );
  expect([told, tree]).toEqual([expect.stringContaining("No file had to be reverted. Left alone"), { b: "old" }]);
});

test("a link that was replaced comes back", async () => {
  const patch = "*** Begin Patch\n*** Delete File: link\n*** Add File: link\n+new\n*** End Patch\n";
  const replace = (root, options) => tools.applyPatch(root, patch, options);
  const tree = { "d/": "", link: { link: "d" } };
  needs("file links");
  expect((await recovered(tree, replace, /^cleaning$/))[1]).toEqual({ "d/": "", link: "-> d" });
});

test("a replaced file always has its name, during a commit and during a rollback", async () => {
  const { root, stateDir } = workspace({ a: "old" });
  const seen = new Set<boolean>();
  for (const call of ["linkSync", "renameSync"]) {
    beforeCall(call, (_, to) => {
      seen.add(fs.existsSync(join(root, "a")));
      if (basename(to) === "cleaning") throw systemError("EIO");
    });
  }
  await refusal(overwrite(root, { stateDir }));
  expect([[...seen], snapshot(root)]).toEqual([[true], { a: "old" }]);
});

test("list_changes shows a file as it is now, and only its own session's changes", async () => {
  const { root, stateDir, call } = await changing({ a: "old\n" }, "allow", { edit_file: "deny" });
  await call("write_file", { path: "a", content: "new\n", overwrite: true });
  await tools.writeFile(root, "theirs", "", { stateDir });
  plant(root, { a: "mine\n" });
  const { changes, diff } = (await call("list_changes", {})).result;
  expect([changes.length, diff]).toEqual([1, "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1,1 +1,1 @@\n-old\n+mine\n"]);
});

test("a damaged record is listed with no time and no files", async () => {
  const { root, stateDir } = workspace();
  await tools.writeFile(root, "a", "", { stateDir });
  plant(journalFolder(stateDir), { "0.change": "{\n" });
  const { stdout } = await startNode([...CLI_ARGS, "undo", "--root", root], { AGENT_STATE_DIR: stateDir }).done;
  expect(stdout).toMatch(/^0 +\[damaged: cannot be undone\]$/m);
});
