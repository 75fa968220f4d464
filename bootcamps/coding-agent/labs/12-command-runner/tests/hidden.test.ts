import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { runCommand } from "#lab";
import { makeWorkspace, writeFiles } from "../../../test-support/workspace.ts";
import { ECHO, NOT_ALLOWED, program } from "./program.ts";

// Starting a process can take seconds on a busy machine.
vi.setConfig({ testTimeout: 45_000 });

test("other-actions: finds other actions, and passes whatever variables they set", async () => {
  const { root } = makeWorkspace();
  const env = Object.freeze({ HOME: "elsewhere", API_KEY: "the user's own" });
  const argv = [process.execPath, "-p", "JSON.stringify(process.env)"];
  const actions = { test: { argv: ["a"] }, Test: { argv, env, timeoutMs: 15_000 }, "test:unit": { argv: ["c"] } };

  for (const command of ["TEST", "test:", "a", "valueOf", "test\n"]) {
    await expect(runCommand(root, actions, { command }), command).rejects.toThrow(NOT_ALLOWED);
  }
  expect(JSON.parse((await runCommand(root, actions, { command: "Test" })).stdout)).toMatchObject(env);
});

test("other-arguments: fills other slots", async () => {
  const { run, root } = program(ECHO, { slots: ["path", "text", "path", "text"] });
  writeFiles(root, { "-r": "", "a b/c.txt": "" });
  const args = ["a b/c.txt", " -y", "./-r", "/etc/../x"];

  const { stdout } = await run("go", ...args);
  expect(JSON.parse(stdout)).toEqual([join(root, "a b", "c.txt"), " -y", join(root, "-r"), "/etc/../x"]);
  for (const place of args.keys()) {
    await expect(run("go", ...args.with(place, "-r")), `slot ${place}`).rejects.toThrow(NOT_ALLOWED);
  }
  await expect(run("go", ...args.with(2, root))).rejects.toThrow("只允许工作区相对路径");
  await expect(program(ECHO, { slots: [] }).run("go", "")).rejects.toThrow(NOT_ALLOWED);
});

test("other-output: keeps large output whole, up to exactly the limit", async () => {
  const large = `process.stdout.write("好".repeat(50_000)); process.stderr.write("😀".repeat(25_000)); process.exitCode = 255;`;
  const { exitCode, stdout, stderr } = await program(large, { maxOutputBytes: 250_000 }).run();
  expect([exitCode, stdout === "好".repeat(50_000), stderr === "😀".repeat(25_000)]).toEqual([255, true, true]);

  await expect(program(large, { maxOutputBytes: 249_999 }).run()).rejects.toThrow("命令输出超过限制");
  expect(await program("", { maxOutputBytes: 0 }).run()).toEqual({ exitCode: 0, stdout: "", stderr: "" });
});
