import * as fs from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { checkBatchArguments } from "../../src/commands/launch.ts";
import { showResult } from "../../src/commands/output.ts";
import { type ApprovalRequest, LIMITS, type Slot } from "../../src/index.ts";
import { commandsOn, lifeline, PATIENT, script, setEnv, stdoutOf, withChild } from "../support/commands.ts";
import { executorOn, plant, refusal } from "../support/fixtures.ts";
import { has, isWindows, needs } from "../support/needs.ts";

const echo = (...args: Slot[]) => script("console.log(JSON.stringify(process.argv.slice(1)))", { args });
const anyText: Slot = { type: "text", pattern: "[^]*" };

describe("actions", () => {
  test("with no policy the four built-in actions exist, and ask", async () => {
    const asked: string[] = [];
    const { call, executor } = await executorOn({}, { approve: ({ summary }) => asked.push(summary) > 0 });
    expect(stdoutOf(await call("run_command", { command: "node-version" }))).toMatch(/^v\d+\.\d+\.\d+\r?\n$/);
    expect(asked).toEqual(["Run node --version"]);
    const { description } = executor.describe().find(({ name }) => name === "run_command") ?? {};
    expect(description?.match(/(?<=^- )[\w-]+/gm)).toEqual([
      "node-version",
      "git-status",
      "git-diff",
      "git-log",
      "git-show",
      "git-blame",
    ]);
  });

  test.each([
    "echo-more",
    "ech",
    "ECHO",
    "echo hi",
    "echo; id",
    "node",
    "node-version",
    "constructor",
    "off",
    "no",
    "",
  ])("%j is refused without asking anyone", async (command) => {
    const approve = vi.fn(() => true);
    const { run } = await commandsOn({}, { echo: echo(), off: false, no: { ...echo(), mode: "deny" } }, { approve });
    const { error } = await run(command);
    expect(error).toMatchObject({ code: "COMMAND_NOT_ALLOWED", hint: expect.stringMatching(/: echo$/) });
    expect(error?.message).toContain("命令或参数不在白名单");
    expect(approve).not.toHaveBeenCalled();
  });

  test("an action's mode overrides allow or ask, never deny", async () => {
    const actions = { free: { ...echo(), mode: "allow" }, asks: { ...echo(), mode: "ask" } };
    const codes = async (mode: "allow" | "ask" | "deny") => {
      const { run } = await commandsOn({}, {}, { tools: { run_command: { mode, actions } } });
      return [(await run("free")).error?.code, (await run("asks")).error?.code];
    };
    expect(await codes("allow")).toEqual([undefined, "APPROVAL_DENIED"]);
    expect(await codes("ask")).toEqual([undefined, "APPROVAL_DENIED"]);
    expect(await codes("deny")).toEqual(["TOOL_DENIED", "TOOL_DENIED"]);
  });

  test.each([
    [{ test: true }, 'actions.test": expected an "argv", or one of node-version'],
    [{ test: "npm test" }, 'expected true, false or an object with an "argv"'],
    [{ test: { argv: "npm test" } }, "there is no shell"],
    [{ test: { argv: [] } }, "expected a program first"],
    [{ "a b": { argv: ["x"] } }, "expected a name"],
    [
      { test: { argv: ["x"], sandbox: { network: true } } },
      'unknown key "tools.run_command.actions.test.sandbox.network"',
    ],
    [{ test: { argv: ["x"], timeoutMs: 2 ** 31 } }, "timeoutMs"],
    [{ "git-diff": { sandbox: true } }, 'a built-in action takes no "sandbox"'],
    [{ test: echo({ type: "text", pattern: "a)|(b" }) }, "expected a regular expression"],
    [{ test: echo({ type: "integer", max: -1 }) }, 'expected "min"'],
    [{ test: echo({ type: "path", repeat: true }, anyText) }, "only on the last slot"],
    [{ test: echo({ type: "path", optional: true }, anyText) }, "optional slots to come last"],
    [{ test: { argv: ["x"], args: [{ type: "file" }] } }, '"path", "enum", "integer" or "text"'],
  ])("a wrong policy names its fault: %#", async (actions, message) => {
    const error = await refusal(commandsOn({}, actions));
    expect([error.code, error.message]).toEqual(["INVALID_POLICY", expect.stringContaining(message)]);
  });
});

describe("arguments", () => {
  const tree = { "src/a.ts": "", "-n.txt": "", "@list": "", "a; b": "", ".env": "", out: { link: "../repo-secret" } };
  const actions = {
    none: echo(),
    path: echo({ type: "path" }),
    output: echo({ type: "path", mustExist: false, prefix: "--out=" }),
    text: echo(anyText),
    word: echo({ type: "text", pattern: "[a-z]+|\\d" }),
    grep: echo({ ...anyText, prefix: "--grep=" }),
    mixed: echo(
      { type: "enum", values: ["-v", "quiet"], optional: true },
      { type: "integer", max: 9, optional: true },
      { type: "path", optional: true, repeat: true },
    ),
  };

  test.each<[string, unknown[], string[]]>([
    ["text", ["a; b $(id) `id` > x * '\"\n"], ["a; b $(id) `id` > x * '\"\n"]],
    ["text", [""], [""]],
    ["grep", ["--help"], ["--grep=--help"]],
    ["path", ["a; b"], ["a; b"]],
    ["path", ["src\\a.ts"], ["src/a.ts"]],
    ["path", [""], ["."]],
    ["path", ["./-n.txt"], ["./-n.txt"]],
    ["path", ["@list"], ["./@list"]],
    has("POSIX names") ? ["output", ["file:x"], ["--out=./file:x"]] : ["output", ["new"], ["--out=new"]],
    ["mixed", ["-v", 9, "src", "./src"], ["-v", "9", "src", "./src"]],
    ["mixed", ["src"], ["src"]],
  ])("%s %j arrives as %j", async (command, args, expected) => {
    const { output } = await commandsOn(tree, actions);
    expect(JSON.parse(await output(command, ...args))).toEqual(expected);
  });

  test.each<[string, unknown[], string]>([
    ["none", ["x"], "COMMAND_NOT_ALLOWED"],
    ["path", [], "COMMAND_NOT_ALLOWED"],
    ["path", ["--output=x"], "COMMAND_NOT_ALLOWED"],
    ["text", ["--output=x"], "COMMAND_NOT_ALLOWED"],
    ["mixed", ["--output=x"], "COMMAND_NOT_ALLOWED"],
    ["mixed", [10], "COMMAND_NOT_ALLOWED"],
    ["mixed", [-1], "COMMAND_NOT_ALLOWED"],
    ["word", ["abc!"], "COMMAND_NOT_ALLOWED"],
    ["word", ["!1"], "COMMAND_NOT_ALLOWED"],
    ["word", ["abc\n"], "COMMAND_NOT_ALLOWED"],
    ["text", ["x".repeat(LIMITS.argumentBytes + 1)], "COMMAND_NOT_ALLOWED"],
    ["text", ["a\0b"], "INVALID_INPUT"],
    ["mixed", Array(LIMITS.commandArguments + 1).fill("src"), "INVALID_INPUT"],
    ["path", ["../repo-secret"], "PARENT_SEGMENT"],
    ["path", ["/x"], "ABSOLUTE_PATH"],
    ["path", ["out/secret.txt"], "OUTSIDE_WORKSPACE"],
    ["output", ["out/new.txt"], "OUTSIDE_WORKSPACE"],
    ["path", [".env"], "PROTECTED_PATH"],
    ["path", ["missing"], "NOT_FOUND"],
  ])("%s, case %#, is refused without asking anyone", async (command, args, code) => {
    const approve = vi.fn(() => true);
    const { run } = await commandsOn(tree, actions, { approve });
    expect((await run(command, ...args)).error?.code).toBe(code);
    expect(approve).not.toHaveBeenCalled();
  });

  test("a path that became an outward link while a person decided is refused", async () => {
    const approve = () => {
      fs.rmSync(join(place.root, "@list"));
      fs.symlinkSync(place.outside, join(place.root, "@list"), "junction");
      return true;
    };
    const place = await commandsOn(tree, actions, { approve });
    expect((await place.run("path", "@list")).error?.code).toBe("OUTSIDE_WORKSPACE");
  });

  test("what cmd.exe would interpret is refused for a batch file only", () => {
    expect(() => checkBatchArguments("C:\\npm.CMD", ["a&b"])).toThrow("batch file");
    expect(() => checkBatchArguments("C:\\npm.cmd", ["a b.ts"])).not.toThrow();
    expect(() => checkBatchArguments("C:\\node.exe", ["a&b"])).not.toThrow();
  });

  test("the preview shows each word of the argv, escaped", async () => {
    const asked: ApprovalRequest[] = [];
    const say = { argv: ["node", "say.js"], args: [{ ...anyText, repeat: true }], env: { TOKEN: "t0ps3cret" } };
    const { run } = await commandsOn({}, { say }, { approve: (request) => asked.push(request) < 0 });
    await run("say", "a b", "\u001b[2K\n\u202e", "");
    expect(asked[0]?.preview).toBe(
      'Run node say.js "a b" "\\u001b[2K\\n\\u202e" ""\nAction "say": not sandboxed, for up to 5000 ms, with TOKEN',
    );
  });

  test("the log holds names, choices, numbers and paths, but no free text, host path or output", async () => {
    const { run, log, records, outside } = await commandsOn(tree, actions);
    await run("mixed", "-v", 3, "src");
    await run("text", "hunter2");
    await run("curl hunter2", "hunter2");
    await run("none", "hunter2");
    await run("path", "--token=hunter2");
    await run("path", outside);
    expect(records()[0].input).toEqual({ command: "mixed", args: ["-v", "3", "src"] });
    expect(records()[2].input).toEqual({
      command: "text",
      args: [{ bytes: 7, sha256: expect.any(String), keyed: true }],
    });
    expect(log()).not.toMatch(/hunter2|repo-secret/);
  });
});

/** What is left in an environment that has been cleared: see docs/platforms.md. */
const ALWAYS_SET = isWindows
  ? /^(HOME(DRIVE|PATH)|LOGONSERVER|SYSTEM(DRIVE|ROOT)|TEMP|USER(DOMAIN|NAME|PROFILE)|WINDIR|NoDefaultCurrentDirectoryInExePath|WINE.*)$/i
  : /^__CF_USER_TEXT_ENCODING$/;

describe("the process", () => {
  test("starts in the root, with no input, and a non-zero exit is a result", async () => {
    const code = `console.log(process.cwd(), fs.readFileSync(0).length); console.error("bad"); process.exit(3)`;
    const { run, root } = await commandsOn({}, { fail: script(code) });
    const { result, text } = await run("fail");
    expect(result).toEqual({ exitCode: 3, stdout: `${root} 0\n`, stderr: "bad\n" });
    expect(text).toBe(`Exit code 3\nstdout:\n${root} 0\nstderr:\nbad`);
  });

  test("that a signal ends is a result too", async () => {
    needs("signals");
    const { run } = await commandsOn({}, { die: script(`process.kill(process.pid, "SIGKILL")`) });
    expect(await run("die")).toMatchObject({ result: { exitCode: null }, text: "Ended by SIGKILL, no output" });
  });

  test("gets PATH and what the action names, and nothing else", async () => {
    setEnv("API_KEY", "secret");
    setEnv("PASSED", "yes");
    const show = script("console.log(JSON.stringify(process.env))", { env: { CI: "1" }, passEnv: ["PASSED", "UNSET"] });
    const { output } = await commandsOn({}, { show });
    const given = Object.entries(JSON.parse(await output("show"))).filter(([name]) => !ALWAYS_SET.test(name));
    expect(Object.fromEntries(given)).toEqual({ PATH: expect.any(String), CI: "1", PASSED: "yes" });
  });

  test("is never a program planted in the workspace, unless the policy gives its path", async () => {
    needs("sh");
    const planted = "#!/bin/sh\necho planted\n";
    const { output, root, outside } = await commandsOn(
      { node: planted, "bin/node": planted },
      {
        "node-version": PATIENT,
        indirect: { argv: ["sh", "-c", "node --version"], ...PATIENT },
        named: { argv: ["bin/node"], ...PATIENT },
      },
    );
    for (const name of ["node", "bin/node"]) fs.chmodSync(join(root, name), 0o755);
    fs.symlinkSync(join(root, "bin"), join(outside, "alias"));
    setEnv("PATH", ["", ".", "bin", join(root, "bin"), join(outside, "alias"), process.env.PATH].join(delimiter));
    expect(await output("node-version")).toMatch(/^v\d/);
    expect(await output("indirect")).toMatch(/^v\d/);
    expect(await output("named")).toBe("planted\n");
  });

  test("is a script or batch file from the PATH, never its namesake in the workspace", async () => {
    const program = (word: string) => ({ tool: `#!/bin/sh\necho ${word} $1\n`, "tool.cmd": `@echo ${word} %~1\r\n` });
    const tool = { argv: ["tool"], args: [anyText], ...PATIENT };
    const { output, root, outside } = await commandsOn(program("planted"), { tool });
    plant(outside, program("installed"));
    for (const folder of [root, outside]) fs.chmodSync(join(folder, "tool"), 0o755);
    setEnv("PATH", [".", root, outside, process.env.PATH].join(delimiter));
    expect((await output("tool", "a b")).trim()).toBe("installed a b");
  });

  test("a missing program or interpreter is named without a host path", async () => {
    needs("modes");
    const actions = { bare: { argv: ["no-such-program"] }, broken: { argv: ["./run"] } };
    const { run, root } = await commandsOn({ run: "#!/no/such/interpreter\n" }, actions);
    expect((await run("bare")).text).toMatch(/^NOT_FOUND: The program "no-such-program" is not on the PATH/);
    expect((await run("broken")).text).toMatch(/^NOT_FOUND: The program "run" does not exist, or is not executable/);
    fs.chmodSync(join(root, "run"), 0o755);
    expect((await run("broken")).text).toMatch(/^NOT_FOUND: The program, or its interpreter, does not exist/);
  });

  test("returns when it exits, though its child holds the pipe", async () => {
    const { code, gone } = await lifeline();
    const { output } = await commandsOn({}, { go: script(withChild(code, `console.log("done"); process.exit()`)) });
    expect(await output("go")).toBe("done\n");
    await gone;
  });

  test.for(["COMMAND_TIMEOUT", "ABORTED", "OUTPUT_TOO_LARGE"])(
    "%s ends the whole group, and gives the output so far",
    async (expected, { onTestFinished }) => {
      const { code, gone } = await lifeline();
      const flood = expected === "OUTPUT_TOO_LARGE" ? `console.log("x".repeat(200))` : "";
      const then = `fs.writeSync(1, "so far"); fs.writeFileSync("ready", ""); ${flood}`;
      const { executor, root } = await commandsOn({}, { go: script(withChild(code, then), { maxOutputBytes: 100 }) });
      const ready = new Promise((resolve) => {
        const watcher = fs.watch(root, resolve);
        onTestFinished(() => watcher.close());
      });
      // The deadline passes when the test says so, however slow the machine is.
      vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
      onTestFinished(() => void vi.useRealTimers());
      const controller = new AbortController();
      const outcome = executor.execute({ tool: "run_command", input: { command: "go" } }, controller);
      await ready;
      if (expected === "ABORTED") controller.abort();
      if (expected === "COMMAND_TIMEOUT") vi.advanceTimersByTime(PATIENT.timeoutMs);
      expect((await outcome).error).toMatchObject({
        code: expected,
        details: { stdout: expect.stringMatching(/^so far/) },
      });
      await gone;
    },
  );

  test("a request can lower the time limit, never raise it", async () => {
    const { call } = await commandsOn({}, { wait: script("setInterval(() => {}, 1000)", { timeoutMs: 50 }) });
    expect((await call("run_command", { command: "wait", timeoutMs: 10 })).text).toContain("ran for 10 ms");
    expect((await call("run_command", { command: "wait", timeoutMs: 99_000 })).text).toContain("ran for 50 ms");
  });
});

describe("output", () => {
  test("is decoded as the action says, and a limit splits no character", async () => {
    const { run, output } = await commandsOn(
      {},
      {
        gbk: script("fs.writeSync(1, Buffer.from([0xd6, 0xd0]))", { encoding: "gbk" }),
        cut: script(`console.log("中文")`, { maxOutputBytes: 4 }),
      },
    );
    expect(await output("gbk")).toBe("中");
    expect((await run("cut")).error?.details).toEqual({ stdout: "中", stderr: "" });
  });

  test("a model gets both ends of a long log, uncoloured; the result has it all", async () => {
    const code = `for (let n = 1; n <= 9000; n++) console.log("line " + n); console.error("\\x1b[31mFAIL\\x1b[0m")`;
    const { run } = await commandsOn({}, { long: script(code) });
    const outcome = await run("long");
    expect(stdoutOf(outcome).split("\n")).toHaveLength(9_001);
    expect(outcome.text).toMatch(
      /^Exit code 0\nstdout:\nline 1\n[^[]+\[Cut here.+read_output.+\]\n[^[]+line 9000\nstderr:\nFAIL$/,
    );
    const [, first, last] = /Cut here: lines (\d+) to (\d+)/.exec(outcome.text) ?? [];
    const cut = Number(last) - Number(first) + 1;
    expect(outcome.text.match(/^line \d+$/gm)).toHaveLength(9_000 - cut);
  });

  test.each(["😀", "x😀", "\n", `${"y".repeat(99)}\n`])("two floods of %j fit a result", (unit) => {
    const flood = `START${unit.repeat(60_000)}END`;
    const text = showResult({ exitCode: 1, stdout: flood, stderr: flood, outputId: "out1" });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(LIMITS.resultBytes);
    expect(text.split("\n").length).toBeLessThanOrEqual(LIMITS.resultLines);
    expect(text.isWellFormed()).toBe(true);
    expect(text.match(/START|END/g)).toEqual(["START", "END", "START", "END"]);
  });
});
