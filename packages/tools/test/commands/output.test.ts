import { expect, test } from "vitest";
import { commandsOn, script } from "../support/commands.ts";
import { executorOn } from "../support/fixtures.ts";

const lines = (stream: string) =>
  `for (let n = 1; n <= 8000; n++) console.${stream}(n === 4000 ? "FAILED here" : "通过 " + n);`;

test.each([
  ["log", "stdout"],
  ["error", "stderr"],
])("following the notes gives every line of a long console.%s once", async (method, stream) => {
  const { run, call } = await commandsOn({}, { long: script(lines(method)) });
  const first = await run("long");
  expect(first.text).not.toContain("FAILED");
  let seen = first.text.slice(first.text.indexOf(":\n") + 2, first.text.indexOf("[Cut here"));
  for (let text = first.text, next: string | undefined; (next = /with (\{.+\})\]/.exec(text)?.[1]); ) {
    const page = await call("read_output", next);
    seen += page.result.content;
    text = page.text;
  }
  expect(seen).toBe(first.result[stream]);
  expect((await call("read_output", { outputId: "other" })).error?.code).toBe("NOT_FOUND");
});

test("a stopped command's output can be paged too", async () => {
  const { run, call } = await commandsOn({}, { long: script(lines("log"), { maxOutputBytes: 80_000 }) });
  const { error, text } = await run("long");
  expect(error?.code).toBe("OUTPUT_TOO_LARGE");
  const outputId = /"outputId":"(\w+)"/.exec(text)?.[1];
  expect((await call("read_output", { outputId, startLine: 4000 })).text).toMatch(/^FAILED here\n/);
});

test("read_output comes with a tool that runs commands, unless the policy denies it", async () => {
  const offers = async (tools) =>
    (await executorOn({}, { policy: { version: 1, tools } })).executor
      .describe()
      .some(({ name }) => name === "read_output");
  expect([
    await offers({ run_command: "ask" }),
    await offers({ read_file: "allow" }),
    await offers({ run_command: "ask", read_output: "deny" }),
  ]).toEqual([true, false, false]);
});

test("of a progress bar only the last frame is shown", async () => {
  const bar = script(
    'for (let n = 1; n <= 1500; n++) process.stdout.write("\\rstep " + n); process.stdout.write("\\r\\ndone\\r\\n")',
  );
  expect((await (await commandsOn({}, { bar })).run("bar")).text).toBe("Exit code 0\nstdout:\nstep 1500\r\ndone\r");
});

test("a timeout says whose limit it was", async () => {
  const { call } = await commandsOn({}, { wait: script("setInterval(() => {}, 1000)", { timeoutMs: 100 }) });
  const hint = async (timeoutMs: number) => (await call("run_command", { command: "wait", timeoutMs })).error?.hint;
  expect(await hint(60_000)).toContain("the policy's limit");
  expect(await hint(50)).toMatch(/request's own.+100 ms/);
});

test.each([
  ["git status --short", 'Send {"command":"git-status"}.'],
  ["npm run test -- src/a.ts", 'Send {"command":"test","args":["src/a.ts"]}.'],
  ["test src/a.ts", 'Send {"command":"test","args":["src/a.ts"]}.'],
  ["cat /etc/hosts | head", 'Give one name as "command"'],
])("the shell line %j is refused with the call that would work", async (command, start) => {
  const actions = {
    "git-status": true,
    test: { argv: ["npm", "test", "--"], args: [{ type: "path", optional: true }] },
  };
  const { error } = await (await commandsOn({}, actions)).run(command);
  expect([error?.code, error?.hint?.slice(0, start.length)]).toEqual(["COMMAND_NOT_ALLOWED", start]);
});

test("a path argument may select a test inside its file", async () => {
  const echo = script("console.log(process.argv[1])", { args: [{ type: "path" }] });
  const { output, run } = await commandsOn({ "t/a.py": "", ".env": "" }, { echo });
  expect(await output("echo", "t/a.py::Case::test[a/b]")).toBe("t/a.py::Case::test[a/b]\n");
  const codes = ["t/b.py::x", ".env::x", "t/a.py::x/../../../y"].map(
    async (arg) => (await run("echo", arg)).error?.code,
  );
  expect(await Promise.all(codes)).toEqual(["NOT_FOUND", "PROTECTED_PATH", "PARENT_SEGMENT"]);
});
