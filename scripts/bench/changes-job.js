// One hard change in a process of its own, so that its memory is its own: changes-job.js <job> <root> <size>
import { equal } from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applyPatch, deleteFile, editFile, moveFile } from "@coding-agent/tools";

const [job, root] = process.argv.slice(2);
const size = Number(process.argv[4]);
const times = (count, make) => Array.from({ length: count * size }, (_, n) => make(n));
const write = (name, text) => writeFileSync(join(root, name), text);
const patchOf = (name, hunks) => `--- a/${name}\n+++ b/${name}\n${hunks}`;
const refused = (code, work) => async () => equal(await work().catch((error) => error.code), code);

function folder() {
  mkdirSync(join(root, "d"));
  times(1_000, (n) => write(`d/${n}`, "text\n"));
}

/** Each prepares its input, and gives the work to time. */
const jobs = {
  overlap() {
    write("f", "a".repeat(40_000 * size));
    const edits = Array(1_000).fill({ oldText: "a", newText: "b", replaceAll: true });
    return refused("INVALID_INPUT", () => editFile(root, "f", edits));
  },
  hunks() {
    write("f", times(1_000, (n) => `line ${n} ${"x".repeat(100)}`).join("\n"));
    const hunks = times(1_000, (n) => `@@ -${n + 1} +${n + 1} @@\n-line ${n} ${"x".repeat(100)}\n+${n}\n`);
    return () => applyPatch(root, patchOf("f", hunks.join("")));
  },
  repetitive() {
    write("f", "a\n".repeat(200_000 * size));
    const half = "a\n".repeat(10_000 * size);
    return refused("NO_MATCH", () => editFile(root, "f", [{ oldText: `${half}b\n${half}`, newText: "" }]));
  },
  largeHunk() {
    const patch = patchOf("f", `@@ -0,0 +1,${200_000 * size} @@\n${"+line\n".repeat(200_000 * size)}`);
    return () => applyPatch(root, patch);
  },
  files() {
    times(100, (n) => write(`f${n}`, "old\n"));
    return () => applyPatch(root, times(100, (n) => patchOf(`f${n}`, "@@ -1 +1 @@\n-old\n+new\n")).join(""));
  },
  moveFolder() {
    folder();
    return () => moveFile(root, "d", "e");
  },
  deleteFolder() {
    folder();
    return () => deleteFile(root, "d", { recursive: true });
  },
};

const work = jobs[job]();
const started = performance.now();
await work();
console.log(JSON.stringify({ ms: performance.now() - started, peakMb: process.resourceUsage().maxRSS / 1024 }));
