import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { type ProcessRequest, runProcess } from "../../src/internal.ts";
import { lifeline, PATIENT, setEnv, withChild } from "../support/commands.ts";
import { sourceArgs, startNode, workspace } from "../support/fixtures.ts";
import { isWindows, needs } from "../support/needs.ts";

const run = (code: string, rest: Partial<ProcessRequest> = {}) =>
  runProcess({ argv: [process.execPath, "-e", code], cwd: ".", env: {}, maxOutputBytes: 1_000, ...PATIENT, ...rest });

test("gives the exit code and both streams, with no input and no inherited variables", async () => {
  setEnv("KEPT_BACK", "no");
  const result = await run(
    `console.log(fs.readFileSync(0).length, process.env.KEPT_BACK, process.env.GIVEN); console.error("e"); process.exit(3)`,
    { env: { GIVEN: "yes" } },
  );
  expect(result).toMatchObject({ ending: "exit", exitCode: 3, signal: null });
  expect([`${result.stdout}`, `${result.stderr}`]).toEqual(["0 undefined yes\n", "e\n"]);
});

test("the output limit counts both streams, to the byte", async () => {
  const code = `fs.writeSync(1, "a".repeat(6)); fs.writeSync(2, "b".repeat(4))`;
  expect((await run(code, { maxOutputBytes: 10 })).ending).toBe("exit");
  const over = await run(code, { maxOutputBytes: 9 });
  expect([over.ending, over.stdout.length + over.stderr.length]).toEqual(["overflow", 9]);
});

test("a timeout ends a program that ignores SIGTERM", async () => {
  const result = await run(`process.on("SIGTERM", () => {}); setInterval(() => {}, 1000)`, { timeoutMs: 300 });
  expect(result).toMatchObject({ ending: "timeout", exitCode: isWindows ? 1 : null });
});

test("a signal that is already aborted starts nothing", async () => {
  const result = await run("", { argv: ["no-such-program"], signal: AbortSignal.abort() });
  expect(result.ending).toBe("abort");
});

test("rejects when the program cannot be started", async () => {
  needs("cmd.exe");
  await expect(run("", { argv: ["no-such-program"] })).rejects.toMatchObject({ code: "ENOENT" });
});

test("feeds input, and a program may leave it unread", async () => {
  expect(`${(await run("process.stdin.pipe(process.stdout)", { input: ["a", "b"] })).stdout}`).toBe("ab");
  expect((await run("", { input: [Buffer.alloc(4_000_000)] })).exitCode).toBe(0);
});

test("what onStdout throws ends the program, and is the rejection", async () => {
  const endless = `setInterval(() => console.log("x"), 1)`;
  const onStdout = () => expect.fail("from the listener");
  await expect(run(endless, { onStdout })).rejects.toThrow("from the listener");
});

describe("a grandchild", () => {
  test("ends when the program exits, though it holds the pipes", async () => {
    const { code, gone } = await lifeline();
    expect(await run(withChild(code, "process.exit(0)"))).toMatchObject({ ending: "exit", exitCode: 0 });
    await gone;
  });

  test("that left the group does not keep the caller waiting", async () => {
    const { code } = await lifeline();
    expect(await run(withChild(code, "process.exit(0)", true))).toMatchObject({ ending: "exit", exitCode: 0 });
  });

  test.each(["exit", "SIGTERM", "SIGINT"] as const)("ends when the host does, by %s", async (way) => {
    const { code, connected, gone } = await lifeline();
    const host = join(workspace().root, "host.mts");
    const request = { argv: [process.execPath, "-e", withChild(code, "")], cwd: ".", env: {}, maxOutputBytes: 99 };
    writeFileSync(
      host,
      `import { existsSync } from "node:fs";
       import { runProcess } from "${new URL("../../src/system/run-process.ts", import.meta.url)}";
       setInterval(() => existsSync(${JSON.stringify(`${host}.exit`)}) && process.exit(), 20);
       await runProcess(${JSON.stringify({ ...request, timeoutMs: 600_000 })});`,
    );
    const { child } = startNode(sourceArgs(pathToFileURL(host)));
    await connected;
    if (way === "exit") writeFileSync(`${host}.exit`, "");
    else child.kill(way);
    // Windows may reset the connection of a process that is ended.
    expect(await gone).toBeOneOf([false, isWindows]);
  });
});
