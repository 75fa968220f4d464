import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createExecutor, writeFile } from "@coding-agent/tools";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { crash } from "../../tools/test/support/changes.ts";
import { EDITS_FREELY, project } from "./support/run.ts";
import { calls, KEY, says, standIn } from "./support/stand-in.ts";

const edit = (oldText: string, newText: string) => calls("edit_file", { path: "a.txt", edits: [{ oldText, newText }] });
const contents = ({ messages }) => messages.map(({ content }) => content);
const CTRL_C = "\x03";

describe("a task", () => {
  test("runs to its end, reports tokens and the diff, and is undone by one command", async () => {
    const { run, read, root } = project({ "a.txt": "one\r\n", "AGENTS.md": "Indent with tabs." }, EDITS_FREELY);
    const both = { calls: [...edit("one", "two").calls, ["write_file", { path: "new/b.txt", content: "新\n" }]] };
    const model = await standIn({ status: 429 }, both, edit("two", "three"), says("改好了 🎉"));
    const { code, screen } = await run(["change it"], model.env);
    expect([code, model.refused, read("a.txt")]).toEqual([0, [], "three\r\n"]);
    expect(model.requests[0].messages[0].content).toContain("Indent with tabs.");
    expect(screen).toMatch(/429.*Trying again[\s\S]*改好了 🎉[\s\S]*Tokens: 300 in, 21 out[\s\S]*-one[\s\S]*\+three/);
    expect(screen).toContain("+新");

    model.moves.push(says("Only talk."));
    await run(["a question"], model.env);
    expect((await run(["--undo"])).code).toBe(0);
    expect([read("a.txt"), existsSync(join(root, "new"))]).toEqual(["one\r\n", false]);
    expect((await run(["--undo"])).screen).toContain("nothing to undo");
  });

  test("shows one diff for the whole session after a resume, and undoes nobody else's work", async () => {
    const { run, start, read, root, stateDir } = project({ "a.txt": "one\n", "old.txt": "x\n" }, EDITS_FREELY);
    const move = calls("move_file", { from: "old.txt", to: "new.txt" });
    const model = await standIn(edit("one", "two"), says("A."), edit("two", "three"), move, says("B."));
    await run(["go"], model.env);
    const [, diff] = (await run(["--resume", "more"], model.env)).screen.split("Tokens:");
    expect(diff).toMatch(/rename from old.txt\nrename to new.txt[\s\S]*-one\n\+three\n/);

    writeFileSync(join(root, "a.txt"), "the user's\n");
    expect([(await run(["--undo"])).code, read("a.txt"), read("new.txt")]).toEqual([1, "the user's\n", "x\n"]);
    await writeFile(root, "other.txt", "other\n", { stateDir });
    const agent = start(["--undo"]);
    await agent.answer("undo the rest?", "y\r");
    expect((await agent.done).screen).toMatch(/Undone: old.txt[\s\S]*Not undone: a.txt[\s\S]*undo \w+ --file a.txt/);
    expect(["a.txt", "old.txt", "other.txt"].map(read)).toEqual(["the user's\n", "x\n", "other\n"]);
  });

  test("that is killed during its first change has only that change undone", async () => {
    const { run, read, root, stateDir, session } = project({ "a.txt": "one\n", "b.txt": "b\n" }, EDITS_FREELY);
    const model = await standIn(edit("one", "two"), says("A."), says("Only talk."));
    await run(["earlier task"], model.env);
    await run(["go"], model.env);
    const name = readdirSync(join(session(), "..")).sort().at(-1);
    const executor = await createExecutor({ root, stateDir, approve: () => true, context: { session: name } });
    await crash(/^cleaning$/, () => executor.execute({ tool: "delete_file", input: { path: "b.txt" } }));
    await executor.close();
    expect((await run(["--undo"])).screen).toContain('Reverted: "b.txt"');
    expect((await run(["--undo"])).screen).toContain("nothing to undo");
    expect([read("a.txt"), read("b.txt")]).toEqual(["two\n", "b\n"]);
  });

  test("with no policy and no terminal, changes nothing and runs nothing", async () => {
    const { run, read } = project({ "a.txt": "one", "package.json": '{"scripts":{"test":"exit 0"}}' });
    const model = await standIn(edit("one", "two"), calls("run_command", { command: "test" }), says("No."));
    const { screen } = await run(["go"], model.env);
    expect(read("a.txt")).toBe("one");
    expect(screen).toMatch(/APPROVAL_DENIED[\s\S]*COMMAND_NOT_ALLOWED[\s\S]*No file was changed/);
  });

  test("hands broken arguments back to the model, and escapes what it prints", async () => {
    const model = await standIn(calls("read_file", '{"path": \x1b[2J'), says("\x1b]0;title\x07\u202e"));
    const { screen } = await project().run(["go"], model.env);
    expect(contents(model.requests[1]).at(-1)).toContain("INVALID_INPUT");
    expect(screen).toContain("\\u001b]0;title\\u0007\\u202e");
    expect(screen).not.toContain("\x1b");
  });

  test("stops at the step limit", async () => {
    const model = await standIn(...Array(60).fill(calls("nothing", {})));
    const { code, screen } = await project().run(["go"], model.env);
    expect([code, model.requests.length]).toEqual([1, 50]);
    expect(screen).toContain("step limit");
    const isNoted = contents(model.requests[2]).map((content) => content.includes("this same call"));
    expect(isNoted, "a repeated call is pointed out").toEqual([false, false, false, false, false, true]);
  });

  test("is compacted when long, keeps its request, and resumes from the summary", async () => {
    const { run, session } = project({ "big.txt": "some words here\n".repeat(400) }, EDITS_FREELY);
    const model = await standIn(...Array(8).fill(calls("read_file", { path: "big.txt" })), says("Read."), says("Yes."));
    const env = { ...model.env, AGENT_CONTEXT_TOKENS: "12000" };
    expect((await run(["the task"], env)).screen).toContain("Compacted");
    await run(["--resume", "again"], env);
    expect(model.refused).toEqual([]);
    for (const request of model.requests) expect(JSON.stringify(request).length / 3).toBeLessThan(12_500);
    expect(contents(model.requests.at(-1)).slice(1, 3)).toEqual([
      "the task",
      expect.stringContaining("SUMMARY so far"),
    ]);
    expect(readFileSync(session("log-1.jsonl"), "utf8")).toContain("some words here");
  });
});

describe("a conversation", () => {
  test("asks with the diff, passes on a reason, and has /diff and /undo", async () => {
    const { start, read } = project({ "a.txt": "one\n" });
    const model = await standIn(edit("one", "two"), edit("one", "three"), says("Done."), says("I see."));
    const agent = start([], model.env);
    await agent.answer("> ", "first line\rsecond line\r");
    await agent.see("+two");
    await agent.answer("Allow?", "make it three\r");
    await agent.answer("Allow?", "ｙ\r");
    await agent.answer("Done.", "/diff\r");
    await agent.see("+three");
    expect(read("a.txt")).toBe("three\n");
    await agent.answer("> ", "/undo\r");
    await agent.answer("Undone: a.txt", "look\r");
    await agent.answer("I see.", "/exit\r");
    expect((await agent.done).screen).toContain("No file was changed");
    expect(read("a.txt")).toBe("one\n");
    expect(contents(model.requests[0]).at(-1)).toBe("first line\nsecond line");
    expect(contents(model.requests[1]).at(-1)).toContain("The user says: make it three");
    expect(contents(model.requests[3]).at(-2)).toContain("undone");
  });

  test("Ctrl-C stops a stream, a question and a wait, but not the program", async () => {
    const { start, read } = project({ "a.txt": "one\n" });
    const twice = { calls: [...edit("one", "two").calls, ...edit("one", "six").calls] };
    const wait = { status: 429, headers: { "retry-after": "100" } };
    const model = await standIn({ say: "Thinking", hang: true }, twice, wait, says("Still here."));
    const agent = start(["go"], model.env);
    for (const moment of ["Thinking", "Allow?", "in 100 s"]) {
      await agent.answer(moment, CTRL_C);
      await agent.see("Stopped.");
      await agent.answer("> ", "again\r");
    }
    await agent.see("Still here.");
    await agent.answer("> ", CTRL_C);
    expect([(await agent.done).code, model.refused, read("a.txt")]).toEqual([0, [], "one\n"]);
  });

  test("a yes that was typed ahead approves nothing", async () => {
    const { start, read } = project({ "a.txt": "one\n" });
    const model = await standIn(() => agent.input.write("y\ry") && edit("one", "two"), says("Declined."));
    const agent = start(["go"], model.env);
    await agent.answer("Allow?", "\r");
    await agent.done;
    expect(read("a.txt")).toBe("one\n");
  });
});

describe("a failure", () => {
  test("a wrong key is named, not printed and not retried, and the session goes on with the right one", async () => {
    const { run } = project();
    const model = await standIn(says("Hello."));
    const { code, screen } = await run(["hi", "--lang", "zh"], { ...model.env, AGENT_MODEL_KEY: "wrong-key-123" });
    expect([code, model.headers.length]).toEqual([1, 1]);
    expect(screen).toMatch(/401 Bad Bearer \[key\]\n请检查 AGENT_MODEL_KEY/);
    expect((await run(["--resume"], model.env)).screen).toContain("Hello.");
    expect(contents(model.requests[0]).slice(1)).toEqual(["hi"]);
  });

  test.each(["end", "reset"])("a stream that is cut (%s) is asked for again, and its call never runs", async (cut) => {
    const { run, read } = project({ "a.txt": "one" }, EDITS_FREELY);
    const model = await standIn({ ...edit("one", "two"), cut }, says("Whole."));
    const { code, screen } = await run(["go"], model.env);
    expect([code, read("a.txt"), model.requests[1].messages.length]).toEqual([0, "one", 2]);
    expect(screen).toContain("The stream was cut");
  });

  test.each([
    [{ status: 503 }, 4, "503"],
    [{ status: 400, body: "maximum context length" }, 1, "AGENT_CONTEXT_TOKENS"],
    [{ status: 402, body: '[{"error":{"message":"Pay"}}]' }, 1, "402 Pay"],
    [{ status: 400, body: "To use function tools, use /v1/responses" }, 1, "AGENT_MODEL_API=responses"],
    [{ status: 429, headers: { "retry-after": "3600" } }, 1, "429"],
    [{ status: 307, headers: { location: "/elsewhere" } }, 1, "Redirects are not followed"],
    [{ status: 200, headers: { "content-type": "text/html" }, body: "<p>" }, 1, "the API's address"],
    [{ say: "Half", finish: "length" }, 1, "stopped the reply half way"],
  ])("%j ends after %i attempts with %s", async (move, attempts, message) => {
    const model = await standIn(...Array(5).fill(move));
    const { code, screen } = await project().run(["go"], model.env);
    expect([code, model.headers.length]).toEqual([1, attempts]);
    expect(screen).toContain(message);
    expect(screen).toContain("--resume");
  });

  test("an endpoint that is down is named with the cause", async () => {
    const model = await standIn();
    model.close();
    const agent = project().start(["go"], model.env);
    await agent.answer(`No answer from ${model.env.AGENT_MODEL_URL} (ECONNREFUSED)`, CTRL_C);
    await agent.answer("> ", "/exit\r");
    expect((await agent.done).code).toBe(130);
  });

  test.each([
    [["go"], {}, "pnpm agent --demo"],
    [["go"], { AGENT_MODEL: "m" }, "Set AGENT_MODEL_URL"],
    [["go"], { AGENT_MODEL: "m", AGENT_MODEL_URL: "api.invalid" }, "must start with https"],
    [["go"], { AGENT_MODEL: "m", AGENT_MODEL_URL: "http://api.invalid", AGENT_MODEL_KEY: "k" }, "only over https"],
    [["--root", "missing"], {}, "is not a folder"],
    [["--rot", "."], {}, "Unknown option '--rot'"],
    [["--undo"], {}, "No session has changed"],
    [["--resume"], { AGENT_MODEL: "m", AGENT_MODEL_URL: "http://127.0.0.1" }, "There is no session"],
  ])("%j with %j says %s", async (args, env, message) => {
    expect(await project().run(args, env)).toEqual({ code: 1, screen: expect.stringContaining(message) });
  });

  test("nothing from the client library's own variables is sent", async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ["OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_CUSTOM_HEADERS"]) vi.stubEnv(name, "x: private");
    const model = await standIn(says("Hi."));
    expect((await project().run(["go"], model.env)).code).toBe(0);
    expect(JSON.stringify(model.headers)).not.toContain("private");
  });
});

describe("a session", () => {
  test("goes on after a kill during a call and a torn line, and never holds the key", async () => {
    const wait = { argv: [process.execPath, "-e", "setTimeout(() => {}, 3000)"] };
    const tools = { ...EDITS_FREELY.tools, run_command: { mode: "allow", actions: { wait } } };
    const { run, read, root, base, stateDir, session } = project({ "a.txt": "one" }, { version: 1, tools });
    const model = await standIn(edit("one", "two"), calls("run_command", { command: "wait" }), says("Back."));
    const script = fileURLToPath(new URL("../../../scripts/agent.ts", import.meta.url));
    const args = [script, "--root", root, "--policy", join(base, "policy.json"), `my key is ${KEY}`];
    const env = { ...process.env, ...model.env, AGENT_STATE_DIR: stateDir };
    const child = spawn(process.execPath, ["--import=tsx", "--conditions=coding-agent-source", ...args], { env });
    onTestFinished(() => void child.kill("SIGKILL"));
    await new Promise((resolve) => child.stdout.on("data", (text) => text.includes("run_command") && resolve(0)));
    const killed = once(child, "exit");
    const second = run(["--resume"], model.env);
    child.kill("SIGKILL");
    expect((await second).screen).toContain(`open in process ${child.pid}`);
    await killed;
    appendFileSync(session("log-1.jsonl"), '{"type":"message","mess');

    expect((await run(["--resume"], model.env)).screen).toContain("Back.");
    expect([model.refused, contents(model.requests[2]).at(-1)]).toEqual([[], expect.stringContaining("interrupted")]);
    for (const name of readdirSync(session())) expect(readFileSync(session(name), "utf8")).not.toContain(KEY);
    await run(["--undo"]);
    expect(read("a.txt")).toBe("one");
  });

  test.each([
    ["log-1.jsonl", '"version":1', '"version":2', "not a session log of version 1"],
    ["log-1.jsonl", '"role":"user"', '"role"', "Line 2"],
    ["session.json", '"version":2', '"version":3', "not a session of version 1 or 2"],
  ])("whose %s has %s turned into %s is refused and left alone", async (name, from, to, message) => {
    const { run, session } = project();
    const model = await standIn(says("Hi."));
    await run(["go"], model.env);
    const damaged = readFileSync(session(name), "utf8").replace(from, to);
    writeFileSync(session(name), damaged);
    expect(await run(["--resume"], model.env)).toEqual({ code: 1, screen: expect.stringContaining(message) });
    expect(readFileSync(session(name), "utf8")).toBe(damaged);
  });
});

test("with no model, a scripted run is offered, and mends its project", async () => {
  const agent = project().start([]);
  await agent.answer("Watch it now?", "y\r");
  expect(await agent.done).toEqual({ code: 0, screen: expect.stringContaining("the test passes now") });
});
