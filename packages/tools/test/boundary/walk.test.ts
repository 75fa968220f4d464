import * as fs from "node:fs";
import { dirname, join, sep } from "node:path";
import fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import * as tools from "../../src/index.ts";
import { plant, SECRET, snapshot, workspace } from "../support/fixtures.ts";
import { needs } from "../support/needs.ts";
import { whileSwapping } from "../support/swapper.ts";
import { describeOnEachWalk } from "../support/walks.ts";

const FOLDERS = ["repo", "repo/d", "repo/d/d", "repo-secret"];
const step = fc.constantFrom("d", "d", "f", "x", "y", "..", ".", "none");
const link = fc.record({
  folder: fc.constantFrom(...FOLDERS),
  name: fc.constantFrom("x", "y"),
  start: fc.constantFrom("", "", "", "", "<base>/repo/", "<base>/repo-secret/", "../repo/", "../repo-secret/"),
  steps: fc.array(step, { minLength: 1, maxLength: 3 }),
});
const request = fc.array(fc.constantFrom("d", "f", "x", "y"), { minLength: 1, maxLength: 3 });
const CODES = { ENOENT: "NOT_FOUND", ENOTDIR: "NOT_A_DIRECTORY", ELOOP: "LINK_LOOP", EISDIR: "NOT_A_FILE" };

describeOnEachWalk("random trees of links", () => {
  test("the walk gives what the system gives, and never what lies outside", async () => {
    needs("POSIX links");
    const { base, root } = workspace(Object.fromEntries(["f", "d/f", "d/d/f"].map((path) => [path, path])));
    plant(base, { "repo-secret/f": SECRET, f: SECRET });
    const seen: Record<string, number> = {};
    const property = fc.asyncProperty(
      fc.array(link, { minLength: 4, maxLength: 10 }),
      fc.array(request, { minLength: 15, maxLength: 15 }),
      async (links, requests) => {
        const texts = new Map(
          links.map((one) => [
            join(base, one.folder, one.name),
            one.start.replace("<base>", base) + one.steps.join("/"),
          ]),
        );
        for (const [path, text] of texts) fs.symlinkSync(text, path);
        // Without such a link, the system's own resolution stays inside too, so the two must agree in full.
        const mayLeave = [...texts].some(([path, text]) => path.startsWith(root + sep) && /\.\.|secret/.test(text));
        for (const path of requests.map((names) => names.join("/"))) {
          const ours = await tools.readFile(root, path).then(
            ({ content }) => content,
            (error) => error.code,
          );
          const system = await fs.promises.readFile(join(root, path), "utf8").catch((error) => CODES[error.code]);
          expect(ours).not.toBe(SECRET);
          if (ours !== "OUTSIDE_WORKSPACE" || !mayLeave) expect(ours).toBe(system);
          const kind = /^[A-Z]/.test(ours) ? ours : /[xy]/.test(path) ? "through a link" : "direct";
          seen[kind] = (seen[kind] ?? 0) + 1;
        }
        for (const path of texts.keys()) fs.unlinkSync(path);
      },
    );
    await fc.assert(property, { seed: 8, numRuns: 300, endOnFailure: true });
    for (const kind of ["through a link", "OUTSIDE_WORKSPACE", ...Object.values(CODES)])
      expect(seen[kind], kind).toBeGreaterThan(20);
  });
});

describe("while a folder is swapped for an outward link", () => {
  beforeEach(() => needs("/proc"));

  function arena() {
    const place = workspace({ "dir/secret.txt": "inside text\n" });
    plant(place.outside, { "secret.txt": `${SECRET} text\n`, [`${SECRET}.txt`]: "text\n" });
    return { ...place, folder: join(place.root, "dir") };
  }

  /** Repeats an operation until it has been seen both to work and to meet the link, `times` times at least. */
  async function outcomesOf(operation: (round: number) => Promise<unknown>, times: number) {
    const seen = new Set<string>();
    for (let round = 0; round < times || !(seen.has("worked") && seen.has("OUTSIDE_WORKSPACE")); round++) {
      const result = await operation(round).catch((error) => error);
      if (result instanceof Error) expect(result).toBeInstanceOf(tools.ToolError);
      seen.add(result instanceof tools.ToolError ? result.code : "worked");
      expect(JSON.stringify(result)).not.toContain(SECRET);
    }
  }

  test("checking with realpath and then opening by name reads the outside file", async () => {
    const { root, folder, outside } = arena();
    const naiveRead = async (path: string) => {
      const real = await fs.promises.realpath(join(root, path));
      return dirname(real).startsWith(root + sep) ? fs.promises.readFile(real, "utf8") : "refused";
    };
    let read = "";
    await whileSwapping(folder, outside, async () => {
      for (let tries = 0; tries < 200_000 && !read.includes(SECRET); tries++)
        read = await naiveRead("dir/secret.txt").catch(() => "");
    });
    expect(read).toContain(SECRET);
  });

  test("nothing outside is read, listed or searched", async () => {
    const { root, folder, outside } = arena();
    await whileSwapping(folder, outside, async () => {
      await outcomesOf(() => tools.readFile(root, "dir/secret.txt"), 5_000);
      await outcomesOf((round) => tools.listFiles(root, round % 2 ? "dir" : "."), 1_000);
      await outcomesOf((round) => tools.searchFiles(root, "text", { path: round % 3 ? "dir" : ".", context: 1 }), 100);
    });
  });

  test("nothing outside is written, moved or deleted", async () => {
    const { root, folder, outside, stateDir } = arena();
    const before = snapshot(outside);
    const operations = [
      () => tools.writeFile(root, "dir/secret.txt", "new text\n", { overwrite: true, stateDir }),
      () => tools.editFile(root, "dir/secret.txt", [{ oldText: "text", newText: "text!" }], { stateDir }),
      () => tools.moveFile(root, "dir/secret.txt", "dir/new/moved.txt", { overwrite: true, stateDir }),
      () => tools.applyPatch(root, "--- /dev/null\n+++ b/dir/secret.txt\n@@ -0,0 +1 @@\n+text\n", { stateDir }),
      () => tools.deleteFile(root, "dir/secret.txt", { stateDir }),
    ];
    await whileSwapping(folder, outside, () => outcomesOf((round) => operations[round % operations.length](), 600));
    expect(snapshot(outside)).toEqual(before);
    expect(JSON.stringify(snapshot(root))).not.toContain(SECRET);
  });
});
