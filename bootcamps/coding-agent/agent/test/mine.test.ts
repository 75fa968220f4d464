import { execFileSync } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@coding-agent/agent/files";
import { describe, expect, onTestFinished, test } from "vitest";
import { EDITS_FREELY, project } from "../../../../packages/agent/test/support/run.ts";
import { calls, says, standIn } from "../../../../packages/agent/test/support/stand-in.ts";
import { startHttpsServer } from "../../../../packages/tools/test/support/https-server.ts";
import { needs } from "../../../../packages/tools/test/support/needs.ts";
import { NUMBERS, passing } from "./support/labs.ts";

const results = (model) => model.requests.slice(1).map(({ messages }) => messages.at(-1).content);

test("with every lab solved, --mine mends a bug in a new repository, as one undoable change", async () => {
  needs("git");
  const name = `share${randomUUID().slice(0, 8)}`;
  const path = `lib/${randomUUID().slice(0, 8)}.mjs`;
  const docs = await startHttpsServer((_, response) => response.end("Round up."));
  onTestFinished(docs.close);
  const files = {
    [path]: `// 分摊\nexport const ${name} = (cents, people) => Math.floor(cents / people);\n`,
    "test.mjs": `import { ${name} } from "./${path}";\nconsole.log(${name}(10, 3) === 4 ? "PASS" : "FAIL ${name}");\n`,
    "notes/style.md": "Be brief.\n",
    "big.log": "nothing to see\n".repeat(1400),
    "AGENTS.md": "Run the test.\n",
    ".env": "TOKEN=only-in-the-real-folder\n",
  };
  const { start, run, root, base, read, session } = project(files, {});
  const tools = {
    ...{ read_file: "allow", list_files: "allow", search_files: "allow", write_file: "ask" },
    run_command: { mode: "allow", actions: { test: { argv: [process.execPath, "test.mjs"], timeoutMs: 30_000 } } },
    http_get: { mode: "allow", hosts: [docs.host], allowPrivateAddresses: true, caFile: docs.caFile },
  };
  writeFiles(base, { "policy.json": `\ufeff// mine\r\n${JSON.stringify({ version: 1, tools })}` });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@t.invalid", ...args], { cwd: root });
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "Start"],
  ])
    git("-c", "core.autocrlf=false", ...args);

  // It knows neither the file nor the function: each move follows from the last result.
  let found: string;
  const model = await standIn(
    {
      calls: [
        ["list_folder", {}],
        ["read_note", { name: "style" }],
        ["http_get", { url: `https://${docs.host}/` }],
      ],
    },
    { status: 429 },
    ...Array(5).fill(calls("read_file", { path: "big.log" })),
    calls("find_evidence", { terms: ["cents"] }),
    calls("run_command", { command: "test" }),
    (last) => calls("search_files", { pattern: `const ${/FAIL (\w+)/.exec(last)[1]}` }),
    (last) => calls("read_file", { path: (found = last.split(":")[0]) }),
    (last) => calls("write_file", { path: found, content: last.replace("floor", "ceil"), overwrite: true }),
    calls("run_command", { command: "test" }),
    (last) => says(last.includes("PASS") ? "修好了。" : "It still fails."),
  );
  const agent = start(["--mine", "Mend the test."], { ...model.env, AGENT_CONTEXT_TOKENS: "20000" }, passing());
  await agent.see("This sends data out");
  await agent.answer("Allow?", "y\r");
  await agent.answer("Allow?", "y\r");
  await agent.see("修好了。");
  await agent.see("Apply this");
  expect([read(path), existsSync(session("copy", ".env")), existsSync(session("copy", ".git"))]).toEqual([
    files[path],
    false,
    false,
  ]);
  agent.input.write("y\r");

  const { code, screen } = await agent.done;
  expect([code, model.refused, model.summaries.length]).toEqual([0, [], 1]);
  expect(screen.match(/✓ yours/g)).toHaveLength(NUMBERS.length);
  expect(screen).toMatch(/Status 200[\s\S]*429.*Trying again/);
  const used = screen.split("Your code that ran:")[1].match(/^ {2}\d\d/gm);
  expect(used.map((line) => line.trim())).toEqual(expect.arrayContaining(NUMBERS.slice(0, 16)));
  expect(String(execFileSync(process.execPath, ["test.mjs"], { cwd: root }))).toContain("PASS");
  expect(String(git("status", "--porcelain"))).toBe(` M ${path}\n`);
  expect(existsSync(session("copy"))).toBe(false);

  await run(["--undo"]);
  expect(String(git("status", "--porcelain"))).toBe("");
});

describe("the policy holds for the labs' tools", () => {
  test("in what they read, write and run", async () => {
    const mark = { argv: [process.execPath, "-e", "fs.writeFileSync('ran', '')"] };
    const policy = {
      version: 1,
      tools: {
        read_file: { mode: "allow", paths: ["src/**"] },
        list_files: "allow",
        search_files: "allow",
        write_file: { mode: "allow", paths: ["src/**"], overwrite: false },
        run_command: { mode: "allow", actions: { asks: { ...mark, mode: "ask" }, denied: { ...mark, mode: "deny" } } },
      },
      files: { protect: ["vault"] },
    };
    const files = { "src/a.txt": "word open\n", "docs/plan.md": "word HIDDEN\n", "vault/k": "word HIDDEN\n" };
    const model = await standIn(
      calls("search_files", { pattern: "word" }),
      calls("find_evidence", { terms: ["word"] }),
      calls("list_folder", {}),
      calls("read_file", { path: "docs/plan.md" }),
      calls("read_note", { name: "plan" }),
      calls("write_file", { path: "b.txt", content: "" }),
      calls("write_file", { path: "src/a.txt", content: "", overwrite: true }),
      calls("run_command", { command: "asks" }),
      calls("run_command", { command: "denied" }),
      calls("lab12_run_command", { args: '{"command":"denied"}' }),
      calls("read_file", '{"path"'),
      says("Done."),
    );
    const { screen } = await project(files, policy).run(["--mine", "go"], model.env, passing());
    const [searched, gathered, listed, ...refused] = results(model);
    expect([searched, gathered, listed.includes("vault")]).toEqual([
      "src/a.txt:1:word open",
      "## src/a.txt:1\nword open\n",
      false,
    ]);
    for (const text of refused) expect(text).toMatch(/^[A-Z_]+: /);
    expect(JSON.stringify(model.requests)).not.toContain("HIDDEN");
    expect([refused.length, screen]).toEqual([8, expect.stringContaining("No file was changed")]);
  });

  test("a secret in an ordinary file is not shown, found by guessing, or written over", async () => {
    const pem = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
    const body = pem.split("\n")[1];
    const model = await standIn(
      calls("search_files", { pattern: "^MC4C" }),
      calls("find_evidence", { terms: ["MC4C"] }),
      calls("read_note", { name: "setup" }),
      calls("read_file", { path: "docs/setup.md" }),
      (masked) => calls("write_file", { path: "docs/setup.md", content: `${masked}More\n`, overwrite: true }),
      says("Done."),
    );
    const policy = { version: 1, tools: { read_file: "allow", search_files: "allow", write_file: "allow" } };
    const { screen } = await project({ "docs/setup.md": `Key:\n${pem}` }, policy).run(
      ["--mine", "go"],
      model.env,
      passing(),
    );
    expect(results(model).slice(0, 2)).toEqual([expect.stringContaining("No matches"), "[No matches]"]);
    expect(JSON.stringify(model.requests)).not.toContain(body);
    expect(screen).toContain("No file was changed");
  });

  test("a sandboxed action and the shell stay with the product, and find the project's dependencies", async () => {
    const test = { argv: [process.execPath, "-p", "require('dep')"], sandbox: true, timeoutMs: 30_000 };
    const run_command = { mode: "allow", actions: { test, "git-log": true } };
    const policy = { version: 1, tools: { read_file: "allow", run_command, run_shell: "allow" } };
    const shell = calls("run_shell", { script: "cat node_modules/dep/index.js" });
    const model = await standIn(calls("run_command", { command: "test" }), shell, says("Done."));
    const { run } = project({ "node_modules/dep/index.js": "module.exports = 42;" }, policy);
    expect((await run(["--mine", "go"], model.env, passing(["12"]))).screen).not.toContain("[your 12]");
    expect(results(model)).toEqual(Array(2).fill(expect.stringMatching(/^SANDBOX_UNAVAILABLE|\b42\b/)));
  });

  test("and a listed host that is this machine is not reached", async () => {
    const docs = await startHttpsServer((_, response) => response.end("private"));
    onTestFinished(docs.close);
    const model = await standIn(calls("http_get", { url: `https://${docs.host}/` }), says("Done."));
    const policy = { version: 1, tools: { http_get: { mode: "allow", hosts: [docs.host] } } };
    await project({}, policy).run(["--mine", "go"], model.env, passing(["13"]));
    expect(results(model)).toEqual([expect.stringMatching(/^ADDRESS_NOT_ALLOWED/)]);
  });
});

describe("the audit log", () => {
  test("holds each call of the model once, and none of the checks on what a lab found", async () => {
    const files = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`src/${n}.txt`, "word\n"]));
    const { run, stateDir } = project(files);
    const model = await standIn(
      calls("search_files", { pattern: "word" }),
      calls("find_evidence", { terms: ["word"] }),
      calls("read_file", { path: "src/3.txt" }),
      says("Done."),
    );
    await run(["--mine", "go"], model.env, passing(["08", "09", "10"]));
    expect(results(model)[0].split("\n")).toHaveLength(12);
    const records = readFileSync(join(stateDir, "audit.ndjson"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const requests = records.filter(({ phase }) => phase === "requested").map(({ tool, input }) => [tool, input.path]);
    expect(requests).toEqual([
      ["read_file", "AGENTS.md"],
      ["lab09_search_files", undefined],
      ["lab10_find_evidence", undefined],
      ["lab08_read_file", "src/3.txt"],
    ]);
  });

  test("so a file that the product last saw before a lab's write can be deleted after reading it again", async () => {
    const model = await standIn(
      calls("read_file", { path: "a.txt", startLine: 1 }),
      calls("write_file", { path: "a.txt", content: "longer\n", overwrite: true }),
      calls("delete_file", { path: "a.txt" }),
      calls("read_file", { path: "a.txt" }),
      calls("delete_file", { path: "a.txt" }),
      says("Done."),
    );
    const { run } = project({ "a.txt": "a\n" }, EDITS_FREELY);
    expect((await run(["--mine", "go"], model.env, passing(["08", "11"]))).screen).toMatch(
      /Tokens:[\s\S]*deleted file/,
    );
  });
});

describe("the copy's diff", () => {
  test("keeps modes, where the system has them", async () => {
    needs("modes");
    const modes = { "run.sh": 0o755, "edited.sh": 0o755, "private.txt": 0o600, "tool.bin": 0o775, "plain.sh": 0o644 };
    const files = Object.fromEntries(Object.keys(modes).map((path) => [path, `${path}\nold\n`]));
    const { start, run, root, read, session } = project({ ...files, "users.sh": "" }, EDITS_FREELY);
    writeFileSync(join(root, "tool.bin"), Buffer.from([0xff, 0, 1]));
    for (const [path, mode] of Object.entries(modes)) chmodSync(join(root, path), mode);
    const moves = Object.keys(modes)
      .slice(0, 4)
      .map((from) => ["move_file", { from, to: `新 bin/${from}` }]);
    const edit = (path) => ["edit_file", { path: `新 bin/${path}`, edits: [{ oldText: "old", newText: "new" }] }];
    const model = await standIn({ calls: [...moves, edit("edited.sh"), edit("private.txt")] }, () => {
      chmodSync(session("copy", "plain.sh"), 0o755);
      chmodSync(join(root, "users.sh"), 0o755);
      return says("Done.");
    });
    const agent = start(["--mine", "go"], model.env, passing([]));
    await agent.answer("Apply this", "y\r");
    expect((await agent.done).screen).not.toContain("Not in this diff");

    const modeOf = (path: string) => statSync(join(root, path)).mode & 0o777;
    expect(["run.sh", "private.txt", "tool.bin"].map((path) => modeOf(`新 bin/${path}`))).toEqual([
      0o755, 0o600, 0o775,
    ]);
    for (const path of ["新 bin/edited.sh", "plain.sh", "users.sh"]) expect(modeOf(path) & 0o100, path).toBe(0o100);
    expect(read("新 bin/private.txt")).toBe("private.txt\nnew\n");
    await run(["--undo"]);
    expect(Object.keys(modes).map(modeOf)).toEqual(Object.values(modes));
  });

  const BEFORE = {
    "crlf.txt": "a\r\nb\r\n",
    "bom.txt": "\ufeffa",
    "gone.txt": "x\n",
    "empty-gone": "",
    "both.txt": "1\n",
  };
  const AFTER = { "crlf.txt": "a\r\nc\r\n", "bom.txt": "\ufeffb", "新 目录/it's.txt": "新\n", empty: "" };

  test("holds new files even if the state folder lies in a repository that ignores it", async () => {
    needs("git");
    const { run, base } = project({}, EDITS_FREELY);
    for (const folder of [base, `${base}/repo`]) execFileSync("git", ["init", "-q"], { cwd: folder });
    writeFiles(base, { ".gitignore": "*\n" });
    const model = await standIn(calls("write_file", { path: "src/new.txt", content: "new\n" }), says("Done."));
    expect((await run(["--mine", "go"], model.env, passing([]))).screen).toMatch(/Tokens:[\s\S]*\+new\n/);
  });

  test("names an ignored file that the agent wrote, and keeps the copy that holds it", async () => {
    const { run, session } = project({ ".gitignore": "local/\n" }, EDITS_FREELY);
    const model = await standIn(calls("write_file", { path: "local/plan.md", content: "work\n" }), says("Done."));
    const { screen } = await run(["--mine", "go"], model.env, passing([]));
    expect(screen).toMatch(/Not in this diff.*ignored.*: local\/plan.md\n[\s\S]*The copy is kept/);
    expect(readFileSync(session("copy", "local", "plan.md"), "utf8")).toBe("work\n");
  });

  test("waits for a yes, survives until --resume, and carries exact bytes but nothing that the user changed", async () => {
    const { run, start, root, read, session } = project(BEFORE, EDITS_FREELY);
    const model = await standIn(calls("delete_file", { path: "gone.txt" }), says("Done."));
    expect((await run(["--mine", "go"], model.env, passing(["05"]))).screen).toMatch(/-x\n[\s\S]*The copy is kept/);
    expect(read("gone.txt")).toBe("x\n");

    // The first release did not record which files are executable.
    const { version, files } = JSON.parse(readFileSync(session("copy.json"), "utf8"));
    writeFileSync(session("copy.json"), JSON.stringify({ version, files }));
    // As a command might have left them.
    writeFiles(session("copy"), { ...AFTER, "both.txt": "agent\n", ".env": "PLANTED=1\n" });
    writeFileSync(session("copy", "blob.bin"), Buffer.from([0xff, 0, 1]));
    rmSync(session("copy", "empty-gone"));
    writeFiles(root, { "both.txt": "user\n" });
    const agent = start(["--resume"], model.env, passing([]));
    await agent.answer("> ", "/exit\r");
    await agent.answer("Apply this", "y\r");
    expect((await agent.done).screen).toMatch(/Not in this diff.*: both.txt, blob.bin/);
    for (const [path, text] of Object.entries(AFTER)) expect(read(path)).toBe(text);
    expect(readdirSync(root).sort()).toEqual(["bom.txt", "both.txt", "crlf.txt", "empty", "新 目录"]);
    expect([read("both.txt"), readFileSync(session("copy", "both.txt"), "utf8")]).toEqual(["user\n", "agent\n"]);
  });
});

test("Ctrl-C, a cut stream and a wrong key are handled by the labs' code too", async () => {
  for (const labs of [passing(), passing(["01", "04"])]) {
    const write = calls("write_file", { path: "a.txt", content: "a" });
    const model = await standIn({ say: "Hm", cut: "reset" }, { say: "Thinking", hang: true }, write, { status: 401 });
    const agent = project().start(["--mine", "go"], model.env, labs);
    for (const moment of ["Thinking", "Allow?"]) {
      await agent.answer(moment, "\x03");
      await agent.answer("Stopped.", "again\r");
    }
    await agent.answer("Check AGENT_MODEL_KEY", "/exit\r");
    expect([(await agent.done).screen, model.refused]).toEqual([expect.stringContaining("No file was changed"), []]);
  }
});
