import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { ToolError } from "@coding-agent/tools";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCommand } from "#lab";
import { LONG_TIMEOUT_MS, timersLeftBy } from "../../../test-support/timers.ts";
import { linkFolder } from "../../../test-support/workspace.ts";
import { ECHO, NOT_ALLOWED, program } from "./program.ts";

// Starting a process can take seconds on a busy machine.
vi.setConfig({ testTimeout: 45_000 });

const isWindows = process.platform === "win32";

/** Keeps a program running, and deaf to SIGTERM. In case nothing stops it, it gives up at last and says so. */
const LINGER = `
  process.on("SIGTERM", () => {});
  setTimeout(() => process.exit(fs.writeFileSync("gave-up", "")), 12_000);`;
const expectKilled = (root: string) =>
  expect(existsSync(join(root, "gave-up")), "nothing killed the program; it ended by itself").toBe(false);

async function expectRefusal(running: Promise<unknown>, what: string) {
  await expect(running, what).rejects.toThrow(NOT_ALLOWED);
  // The wording is yours, but there must be some.
  await expect(running, "a refusal gives a reason").rejects.not.toHaveProperty(
    "message",
    new ToolError("COMMAND_NOT_ALLOWED", "").message,
  );
}

test("result: gives the exit code and both streams, whatever the code is", async () => {
  const failing = program(`
    const bytes = Buffer.from(" 你好\\n");
    for (const fd of [1, 2]) fs.writeSync(fd, bytes.subarray(0, 5));
    process.stdin.resume().on("end", () => setTimeout(() => {
      for (const fd of [1, 2]) fs.writeSync(fd, bytes.subarray(5));
      fs.writeSync(2, fs.readdirSync("src").join());
    }, 50));
    process.exitCode = 3;`);

  expect(await failing.run()).toEqual({ exitCode: 3, stdout: " 你好\n", stderr: " 你好\na.ts" });
  await expect(program("", { argv: ["no-such-program"] }).run()).rejects.toThrow("目标不存在");

  const late = program(withLastWords("process.exit(0)"));
  expect((await late.run()).stdout, "output that arrives after the exit").toContain("last words");

  // Windows has neither signals nor an execute bit.
  if (isWindows) return;
  expect(await program(`process.kill(process.pid, "SIGKILL")`).run(), "ended by a signal").toMatchObject({
    exitCode: null,
  });
  await expect(program("", { argv: ["./main.cjs"] }).run(), "not executable").rejects.toThrow("目标不存在");
});

test("named-actions: runs only an action of exactly that name", async () => {
  const { run, root } = program(`fs.writeFileSync("ran", "")`);

  for (const command of [
    "go-further",
    "go && echo hi",
    "g",
    "GO",
    "node",
    "constructor",
    "toString",
    "__proto__",
    " go",
    "go ",
    "",
  ]) {
    expect(await run(command).then(() => `${command} was run`, String)).toContain(NOT_ALLOWED);
  }
  await expectRefusal(run("node"), "no such action");
  await expectRefusal(run("go", "extra"), "an action with no slots");
  expect(existsSync(join(root, "ran"))).toBe(false);

  const actions = { constructor: { argv: [process.execPath, "main.cjs"], timeoutMs: 15_000 } };
  const odd = await runCommand(root, actions, { command: "constructor" });
  expect(odd, "an action that really has that name").toMatchObject({ exitCode: 0 });
});

test("arguments: text stays data, options are refused, and paths stay inside", async () => {
  const { run, root, outside } = program(ECHO, { slots: ["text", "path"], env: { WORD: "expanded-by-a-shell" } });
  linkFolder(join(root, "out"), outside);
  const text = "a; b & $WORD %WORD% *";

  expect(JSON.parse((await run("go", text, "src/a.ts")).stdout)).toEqual([text, join(root, "src/a.ts")]);
  // The same action again: nothing is left over from the last request.
  for (const word of [` it's "../x" --y `, ""]) {
    expect(JSON.parse((await run("go", word, "src")).stdout)).toEqual([word, join(root, "src")]);
  }
  for (const args of [
    ["--output=x", "src"],
    ["a", "-r"],
    ["-", "src"],
    ["-1", "src"],
    [],
    ["a"],
    ["a", "src", "extra"],
  ]) {
    await expectRefusal(run("go", ...args), args.join(" "));
  }
  await expect(run("go", "a", "../outside")).rejects.toThrow("路径不得包含上跳段");
  await expect(run("go", "a", "out/secret.txt")).rejects.toThrow("超出工作区");
  await expect(run("go", "a", "missing.ts")).rejects.toThrow("目标不存在");

  // The user's own options are fine, and each slot has its own kind.
  const other = program(ECHO, { argv: [process.execPath, "main.cjs", "--fixed"], slots: ["path", "text"] });
  expect(JSON.parse((await other.run("go", "src", "src")).stdout)).toEqual(["--fixed", join(other.root, "src"), "src"]);
});

test("environment: passes PATH and the action's variables, and no others", async () => {
  const print = "console.log(JSON.stringify(process.env))";
  const { run, outside, sibling } = program(print, { env: { LAB_SETTING: "1" } });
  const ownPath = program(print, { env: { PATH: sibling } });
  // Not only names that look secret.
  const names = [
    "LAB_ANY_NAME",
    "HOME",
    "USER",
    "SHELL",
    "LANG",
    "TERM",
    "TMPDIR",
    "CI",
    "NODE_ENV",
    "NODE_PATH",
    "npm_config_x",
  ];
  for (const name of names) vi.stubEnv(name, "host secret");
  vi.stubEnv("PATH", outside);
  onTestFinished(() => void vi.unstubAllEnvs());

  const env = JSON.parse((await run()).stdout);
  expect(`inherited: ${names.filter((name) => env[name] === "host secret").join(", ")}`).toBe("inherited: ");
  expect([env.PATH ?? env.Path, env.LAB_SETTING]).toEqual([outside, "1"]);
  expect(process.env.LAB_SETTING, "the host's own environment").toBeUndefined();
  expect(JSON.parse((await ownPath.run()).stdout).PATH, "the action's PATH wins").toBe(sibling);
});

test("output-limit: counts the bytes of both streams, and stops the program at once", async () => {
  const tenBytes = `fs.writeSync(1, "你好"); fs.writeSync(2, "abcd");`;

  expect(await program(tenBytes, { maxOutputBytes: 10 }).run()).toMatchObject({ stdout: "你好", stderr: "abcd" });
  const oneTooMany = program(LINGER + tenBytes, { maxOutputBytes: 9, timeoutMs: LONG_TIMEOUT_MS });
  const error = await oneTooMany.run().catch((thrown) => thrown);
  expect(String(error)).toContain("命令输出超过限制");
  expectKilled(oneTooMany.root);
  // Either stream may have been read first, and a cut may fall inside a character.
  expect(["你好|abc", "你\uFFFD|abcd", "你|abcd"], "the output up to the limit").toContain(
    `${error.details.stdout}|${error.details.stderr}`,
  );

  // Many chunks, from a program that ends by itself.
  const flood = `process.stderr.write("x".repeat(100_000))`;
  for (const maxOutputBytes of [0, 5, 70_000]) {
    const { code, details } = await program(flood, { maxOutputBytes })
      .run()
      .catch((thrown) => thrown);
    expect([code, details?.stdout, details?.stderr.length]).toEqual(["OUTPUT_TOO_LARGE", "", maxOutputBytes]);
  }
  const late = program(LINGER + withLastWords(`fs.writeSync(1, "123456")`), { maxOutputBytes: 5 });
  await expect(late.run(), "output after the stop").rejects.toMatchObject({ details: { stdout: "12345" } });
});

test("timeout: stops a program that will not stop when asked, and leaves no timer", async () => {
  // It is never silent for long, so a timer that each chunk restarts would not fire.
  const code = `${LINGER}
    fs.writeSync(1, "so far");
    fs.writeSync(2, ".");
    setInterval(() => fs.writeSync(2, "."), 10);
    setTimeout(() => { fs.writeFileSync("pid.tmp", String(process.pid)); fs.renameSync("pid.tmp", "pid"); }, 100);`;
  // On a busy machine the deadline can come before the program has started. Then allow it longer.
  for (let timeoutMs = 400; ; timeoutMs *= 2) {
    const { run, root } = program(code, { timeoutMs });
    const error = await run().catch((thrown) => thrown);
    expect(String(error)).toContain("命令执行超时");
    if (!existsSync(join(root, "pid")) && timeoutMs < 6_000) continue;

    expectKilled(root);
    expect(error.details.stdout, "the output so far").toBe("so far");
    expect(error.details.stderr, "standard error so far").toMatch(/^\.+$/);
    const pid = Number(readFileSync(join(root, "pid"), "utf8"));
    // Signal 0 only asks whether the process exists.
    await vi.waitFor(() => expect(() => process.kill(pid, 0), "the program is still running").toThrow(), 5_000);
    break;
  }

  const endings = [{}, { argv: ["no-such-program"] }, { maxOutputBytes: 1 }];
  const runs = endings.map((ending) => program(`console.log("done")`, { ...ending, timeoutMs: LONG_TIMEOUT_MS }).run);
  expect(await timersLeftBy(() => Promise.allSettled(runs.map((run) => run()))), "timers left running").toBe(0);
});

test("grandchildren: what the program started ends with it", async () => {
  const first = await lifeline();
  const noisy = program(startChild(first.code, "ignore", `console.log("too much")`), { maxOutputBytes: 1 });
  await expect(noisy.run()).rejects.toThrow("命令输出超过限制");
  expect(await first.state(), "the grandchild of a stopped program").toBe("gone");

  const second = await lifeline();
  const leavesPipesOpen = program(startChild(second.code, "inherit", "process.exit(0)"));
  expect(await leavesPipesOpen.run()).toMatchObject({ exitCode: 0 });
  expect(await second.state(), "the grandchild of a finished program").toBe("gone");

  // Windows cannot find what a finished program started.
  if (isWindows) return;
  const third = await lifeline();
  expect(await program(startChild(third.code, "ignore", "process.exit(1)")).run()).toMatchObject({ exitCode: 1 });
  expect(await third.state(), "a silent grandchild of a failed program").toBe("gone");
});

/** `code` connects to this test on the loopback, and answers pings for as long as its process lives. */
async function lifeline() {
  let socket: Socket | undefined;
  const server = createServer((accepted) => (socket = accepted.on("error", () => {})).write("hello"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    socket?.destroy();
    server.close();
  });
  const code = `
    process.on("SIGTERM", () => {});
    const socket = require("node:net").connect(${(server.address() as AddressInfo).port}, "127.0.0.1");
    socket.on("data", (word) => (word == "hello" ? process.send?.("up") : socket.write("alive")));
    socket.on("close", () => process.exit());`;
  const state = () =>
    new Promise((resolve) => {
      if (!socket || socket.destroyed) return resolve("gone");
      socket.on("data", () => resolve("still running")).on("close", () => resolve("gone"));
      socket.write("ping");
    });
  return { code, state };
}

/** Code that runs `code` in a child, and `then` once that child is up. */
function startChild(code: string, stdio: "ignore" | "inherit", then: string) {
  // On Windows, Node takes its children with it unless they are detached, which would do the runner's work.
  const detached = process.platform === "win32" && stdio === "ignore";
  const options = { stdio: ["ignore", stdio, stdio, "ipc"], detached };
  return `${LINGER}
    require("node:child_process")
      .spawn(process.execPath, ["-e", ${JSON.stringify(code)}], ${JSON.stringify(options)})
      .on("message", () => { ${then} });`;
}

/** Code that runs `then`. Output can arrive after "exit": to make sure of that, a helper writes some once the program is gone. */
function withLastWords(then: string) {
  const helper = `
    const speak = () => { fs.writeSync(1, "last words"); process.exit(); };
    const isGone = () => { try { return !process.kill(Number(process.argv[1]), 0); } catch { return true; } };
    // In a container with no init process, a program can stay a zombie. Then its helper has a new parent.
    const isOrphan = () => process.ppid !== Number(process.argv[1]);
    let polls = 0;
    const poll = () => (isGone() || (isOrphan() && ++polls > 50) ? setTimeout(speak, 10) : setTimeout(poll, 20));
    process.send("up");
    poll();`;
  return `
    const options = { detached: true, stdio: ["ignore", 1, 2, "ipc"] };
    require("node:child_process")
      .spawn(process.execPath, ["-e", ${JSON.stringify(helper)}, String(process.pid)], options)
      .on("message", () => { ${then} });`;
}
