import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import type { Policy } from "../../src/index.ts";
import { commandsOn } from "../support/commands.ts";
import { codeOf, executorOn, plant, SECRET, snapshot } from "../support/fixtures.ts";
import { CLIENTS, connect } from "../support/mcp-clients.ts";
import { describeInSandbox, shell, shellOn } from "../support/sandbox.ts";

test("the shell is denied unless a policy names it, and no policy takes it out of the sandbox", async () => {
  expect((await (await executorOn()).call("run_shell", { script: "true" })).error?.code).toBe("TOOL_DENIED");
  const policy: Policy = { version: 1, tools: { run_shell: { mode: "allow", sandbox: false } } };
  expect(await codeOf(executorOn({}, { policy }))).toBe("INVALID_POLICY");
});

describeInSandbox("run_shell", () => {
  test("runs bash in a folder of the workspace, and logs no word of the script", async () => {
    const { sh, root, log } = await shellOn(
      { "sub/a": "", out: { link: "../repo-secret" }, "bin/tool": "#!/bin/sh\necho own" },
      { tools: { run_shell: { mode: "allow", path: ["bin"] } } },
    );
    fs.chmodSync(join(root, "bin/tool"), 0o755);
    expect(await sh("words=(alpha beta); echo $words; ls; tool; exit 3", { cwd: join(root, "sub") })).toMatchObject({
      exitCode: 3,
      stdout: "alpha\na\nown\n",
    });
    expect(log()).not.toContain("alpha");
    expect((await sh("ls", { cwd: "out" })).error?.code).toBe("OUTSIDE_WORKSPACE");
    expect((await sh("x".repeat(130_000))).error?.code).toBe("INVALID_INPUT");
  });

  test("sees only what read_file may read, and asks or is denied as that is", async () => {
    const tree = { "src/a.ts": "code\n", "src/b.csv": SECRET, "private/c.ts": SECRET };
    const limited = await shellOn(tree, {
      tools: { read_file: { mode: "allow", paths: ["src"], extensions: [".ts"] } },
    });
    const before = snapshot(limited.root);
    const { stdout, text } = await limited.sh("grep -rh . .; echo x >> src/b.csv; rm -r private");
    expect([stdout, snapshot(limited.root)]).toEqual(["code\n", before]);
    expect(text).toContain('"src/b.csv" is withheld from commands');
    expect((await (await shellOn(tree, { tools: { read_file: "deny" } })).sh("true")).error?.code).toBe("TOOL_DENIED");
    expect((await (await shellOn(tree, { tools: { read_file: "ask" } })).sh("true")).error?.code).toBe(
      "APPROVAL_DENIED",
    );
  });

  test("each write needs the permission of its kind, ignored ones too", async () => {
    const tools = { write_file: { mode: "allow", paths: ["src"] }, delete_file: "deny" } as const;
    const tree = { ".gitignore": "dist\n", a: "old\n", b: "kept\n", "src/": "" };
    const { sh, root } = await shellOn(tree, { tools });
    expect((await sh("echo new > a; rm b")).text).toContain('"b" also needs "delete_file", which the policy denies');
    expect((await sh("echo new > a; mkdir dist; echo 3 > dist/e")).text).toMatch(
      /"dist(\/e)?" is not among the allowed/,
    );
    expect(snapshot(root)).toEqual(tree);
    await sh("echo new > a; echo 1 > src/c");
    expect(snapshot(root)).toEqual({ ...tree, a: "new\n", "src/c": "1\n" });
  });

  test.each([true, false])("under ask, a person sees the diff that it really made (approves: %s)", async (answer) => {
    const seen: unknown[] = [];
    const approve = ({ preview, askedBy }) => {
      seen.push(askedBy, preview, place.read("a"));
      return answer;
    };
    const place = await shellOn({ a: "one\n", b: "b\n" }, { tools: { edit_file: "ask" }, approve });
    expect((await place.sh("cat a; touch a; echo new > c")).changeId).toBeTruthy();
    expect(seen).toEqual([]);
    const { text, stdout } = await place.sh("sed -i s/one/two/ a; rm b; echo ran");
    expect(seen).toEqual([["edit_file"], expect.stringContaining("-one\n+two\n"), "one\n"]);
    expect(snapshot(place.root)).toEqual(answer ? { a: "two\n", c: "new\n" } : { a: "one\n", b: "b\n", c: "new\n" });
    expect([stdout, text.includes("APPROVAL_DENIED")]).toEqual(["ran\n", !answer]);
  });

  test("endless output is cut in the middle, and the script runs on", async () => {
    const { sh } = await shellOn({}, { tools: { run_shell: { mode: "allow", maxOutputBytes: 4_000 } } });
    const { stdout, exitCode } = await sh("seq 500000");
    expect([exitCode, stdout.length < 300_000]).toEqual([0, true]);
    expect(stdout).toMatch(/^1\n2\n[\d\n]+\[\d+ bytes of output were not kept\]\n\d{6}\n[\d\n]+\n500000\n$/);
  });

  test("an action's writes need no file tool's permission", async () => {
    const approve = vi.fn(() => true);
    const { run, root } = await commandsOn({ a: "" }, { sh: { ...shell(), mode: "allow" } }, { approve });
    plant(root, { b: "" });
    await run("sh", "echo 1 > a; mv b c");
    expect([snapshot(root), approve.mock.calls]).toEqual([{ a: "1\n", c: "" }, []]);
  });
});

describeInSandbox("run_shell over MCP", () => {
  test.each(CLIENTS)("the client %s is asked twice: about the script, then about what it wrote", async (kind) => {
    const policy = { tools: { read_file: "allow", write_file: "ask", run_shell: "ask" } };
    const { call, questions, read, outcomes } = await connect(kind, { policy, answer: () => "accept" });
    expect((await call("run_shell", { script: "echo made > a" })).text).toContain("changeId");
    expect(questions).toEqual([expect.stringContaining("echo made > a"), expect.stringContaining("+made")]);
    expect([read("a"), outcomes().length]).toEqual(["made\n", 1]);
  });
});
