// A second process that changes a workspace: changer.ts <job> <root> <stateDir> [arguments]

import fs, { existsSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { applyPatch, editFile, undoChange, writeFile } from "../../src/index.ts";
import { flipPatch } from "./crash-runs.ts";
import { policyFor, tools } from "./under-test.ts";

const [job, root, stateDir, ...rest] = process.argv.slice(2) as [string, string, string, ...string[]];

if (job === "edit") {
  console.log("ready");
  while (!existsSync(join(root, "go"))) await setTimeout(1);
  await Promise.all(
    rest.map((line) => editFile(root, "f", [{ oldText: `<${line}>`, newText: `[${line}]` }], { stateDir })),
  );
} else if (job === "flip") {
  for (let isNew = rest[0] === "new"; ; isNew = !isNew) {
    await applyPatch(root, flipPatch(isNew), { stateDir });
    console.log("flipped");
  }
} else if (job === "die") {
  const request = JSON.parse(rest[1]);
  const policy = policyFor(request.tool === "run_shell");
  const executor = await tools.createExecutor({
    root,
    stateDir,
    policy,
    approve: () => true,
    context: { session: rest[2] ?? "killed" },
  });
  const { renameSync } = fs;
  let left = Number(rest[0]);
  fs.renameSync = (from, to) => {
    if (--left === 0) process.kill(process.pid, "SIGKILL");
    renameSync(from, to);
  };
  syncBuiltinESMExports();
  await executor.execute(request);
  await executor.close();
} else if (job === "many") {
  const names = Array.from({ length: Number(rest[0]) }, (_, n) => `f${n}`);
  for (const name of names) writeFileSync(join(root, name), "old\n");
  const patch = names.map((name) => `--- a/${name}\n+++ b/${name}\n@@ -1 +1 @@\n-old\n+new\n`).join("");
  const made = await applyPatch(root, patch, { stateDir });
  const undone = await undoChange(root, made.changeId, { stateDir });
  console.log(`${made.files.length} changed, ${undone.files.length} undone${made.warnings ?? ""}`);
} else {
  const written = writeFile(root, "f", "x".repeat(1_000_000), { stateDir, overwrite: true });
  console.log(await written.then(() => "written", String));
}
