import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../src/index.ts";
import { PNG, SECRET } from "../support/fixtures.ts";
import { CLIENTS, connect, eventually } from "../support/mcp-clients.ts";

const tree = { "a.txt": "one\n" };
const edit = (oldText = "one", newText = "two") => ({ path: "a.txt", edits: [{ oldText, newText }] });
const never = () => new Promise(() => {});

describe.each(CLIENTS)("with the client %s", (kind) => {
  test("lists what the policy permits, serves it, and records every refusal", async () => {
    const { tools, call, outcomes, records, root, outside } = await connect(kind, {
      tree: { ...tree, ".env": SECRET },
      policy: { tools: { read_file: "allow", edit_file: "ask", delete_file: "deny" } },
      flags: ["--structured"],
    });
    fs.symlinkSync(outside, join(root, "link"), "junction");
    expect(tools).toMatchObject([
      {
        name: "read_file",
        inputSchema: { required: ["path"] },
        outputSchema: { properties: { content: { type: "string" } } },
        annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
      },
      { name: "edit_file", annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: false } },
    ]);

    const read = await call("read_file", { path: "a.txt" });
    expect(read).toMatchObject({ text: "one\n", structuredContent: { path: "a.txt", content: "one\n", bytes: 4 } });
    expect(records()[0]).toMatchObject({ id: read._meta["agent-tools/id"], context: { caller: "mcp" } });

    const refusals = [
      ["read_file", { path: ".env" }, "PROTECTED_PATH"],
      ["read_file", { path: "link/secret.txt" }, "OUTSIDE_WORKSPACE"],
      ["read_file", { path: 7 }, "INVALID_INPUT"],
      ["read_file", undefined, "INVALID_INPUT"],
      ["delete_file", { path: "a.txt" }, "TOOL_DENIED"],
      ["format_disk", {}, "UNKNOWN_TOOL"],
    ];
    for (const [name, input, code] of refusals) {
      const refused = await call(name, input);
      expect(refused).toMatchObject({ isError: true, _meta: { "agent-tools/code": code } });
      expect(refused.text).toMatch(new RegExp(`^${code}: `));
      expect(refused.structuredContent).toBeUndefined();
      expect(JSON.stringify(refused)).not.toContain(SECRET);
    }
    expect(outcomes().slice(1)).toEqual(refusals.map(([name, , code]) => `${name} ${code}`));
    expect((await call("read_file", { path: join(root, "a.txt") })).text).toBe("one\n");
  });

  test("shows the diff, and runs only what was shown and accepted", async () => {
    let answer: () => unknown;
    const { call, questions, read, outcomes, records, root } = await connect(kind, { tree, answer: () => answer() });

    answer = () => "decline";
    expect((await call("edit_file", edit("one", "\u001b[2Jtwo"))).text).toMatch(/^APPROVAL_DENIED.*\nHint: The client/);
    expect(questions[0]).toMatch(
      /^Allow edit_file \(\+1 -1 lines\)\? Change a\.txt.*\n6 lines follow\.\n.*\n-one\n\+\\u001b\[2Jtwo$/s,
    );
    answer = () => "cancel";
    expect((await call("edit_file", edit())).isError).toBe(true);
    answer = () => ({ action: "accept", content: { allow: false } });
    await call("edit_file", edit());
    expect(read("a.txt")).toBe("one\n");

    answer = () => {
      fs.appendFileSync(join(root, "a.txt"), "typed meanwhile\n");
      return "accept";
    };
    await call("edit_file", edit());
    answer = () => "accept";
    expect((await call("edit_file", edit())).text).toContain("+two");
    expect(read("a.txt")).toBe("two\ntyped meanwhile\n");

    await call("edit_file", edit("absent"));
    expect(questions).toHaveLength(5);
    expect(outcomes()).toEqual([
      "edit_file APPROVAL_DENIED mcp-client",
      "edit_file APPROVAL_DENIED nobody",
      "edit_file APPROVAL_DENIED mcp-client",
      "edit_file STALE_CONTENT mcp-client",
      "edit_file completed mcp-client",
      "edit_file NO_MATCH",
    ]);
    expect(records()).toHaveLength(12);
  });

  test("a question left open holds up no other, and answers do not cross", async () => {
    const answer = (message: string) => (/open/.test(message) ? never() : /yes/.test(message) ? "accept" : "decline");
    const { call, questions, root, client, outcomes } = await connect(kind, { answer });
    const write = (path: string) => call("write_file", { path, content: "x" });
    write("open").catch(() => {});
    await eventually(() => expect(questions).toHaveLength(1));
    await Promise.all(["yes-1", "no-1", "yes-2", "no-2"].map(write));
    await client.close();
    await eventually(() => expect(outcomes().at(-1)).toBe("write_file ABORTED"));
    expect(fs.readdirSync(root).sort()).toEqual(["yes-1", "yes-2"]);
  });

  test("a yes that comes after the client gave up changes nothing", async () => {
    const controller = new AbortController();
    const { call, read, outcomes } = await connect(kind, {
      tree,
      // On the newest revision the server is not told, and the question has to expire.
      flags: kind.includes("newest") ? ["--approval-timeout", "0.2"] : [],
      answer() {
        controller.abort();
        return "accept";
      },
    });
    await expect(call("edit_file", edit(), { signal: controller.signal })).rejects.toThrow();
    const ending = kind.includes("newest") ? "APPROVAL_DENIED nobody" : "ABORTED";
    await eventually(() => expect(outcomes()).toEqual([`edit_file ${ending}`]));
    expect(read("a.txt")).toBe("one\n");
  });

  test("shows a command and a URL, cancels a running command, and caps a flood of output", async () => {
    const node = (code: string) => ({
      argv: [process.execPath, "-e", code],
      timeoutMs: 50_000,
      maxOutputBytes: 2 ** 24,
    });
    const actions = {
      wait: node("fs.writeFileSync('pid', String(process.pid)); setInterval(() => {}, 1000)"),
      flood: node("process.stdout.write(Buffer.alloc(2 ** 22, 1))"),
    };
    const { call, tools, questions, read, outcomes } = await connect(kind, {
      policy: { tools: { run_command: { mode: "ask", actions }, http_get: { mode: "ask", hosts: ["docs.invalid"] } } },
      flags: ["--structured"],
      answer: (message) => (message.startsWith("Allow run_command") ? "accept" : "decline"),
    });
    expect(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations]))).toEqual({
      run_command: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
      read_output: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
      http_get: { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
    });

    const controller = new AbortController();
    const waiting = call("run_command", { command: "wait" }, { signal: controller.signal });
    await eventually(() => expect(read("pid")).toMatch(/^\d+$/));
    controller.abort();
    await expect(waiting).rejects.toThrow();
    await eventually(() => expect(outcomes()).toEqual(["run_command ABORTED mcp-client"]));
    expect(() => process.kill(Number(read("pid")), 0)).toThrow("ESRCH");
    expect(questions[0]).toContain("setInterval");

    const flood = await call("run_command", { command: "flood" });
    expect(flood).toMatchObject({ structuredContent: { exitCode: 0 }, _meta: { "agent-tools/cut": true } });
    await call("http_get", { url: "https://docs.invalid/page?q=1" });
    expect(questions.at(-1)).toBe("Allow http_get? GET https://docs.invalid/page?q=1");
  });

  test.each([{}, { elicitation: { url: {} } }])("with capabilities %j, says how to permit", async (capabilities) => {
    const { call, read } = await connect(kind, { tree, capabilities });
    expect((await call("edit_file", edit())).text).toMatch(/^APPROVAL_DENIED.*\nHint: .*--allow edit_file, or/);
    expect(read("a.txt")).toBe("one\n");
  });

  test("no file and no request ends the connection", async () => {
    const large = `${"界".repeat(99)}\n`.repeat(45_000);
    const { call, questions, read } = await connect(kind, {
      tree: { ...tree, "controls.txt": "\u0001".repeat(4_000_000), "image.png": Uint8Array.of(0x89, 0, 0xff) },
      policy: { tools: { read_file: "allow", write_file: "ask" }, files: { maxBytes: LIMITS.maxBytesCeiling } },
      answer: () => "accept",
      flags: ["--structured"],
    });
    const written = await call("write_file", { path: "large.txt", content: large });
    expect(Buffer.byteLength(large)).toBeGreaterThan(12 * 2 ** 20);
    expect(read("large.txt") === large).toBe(true);
    expect(questions[0]).toMatch(
      /^Allow write_file \(\+45000 -0 lines\)\? .*large\.txt.*\n.* WARNING: the last \d+ characters are not shown/,
    );
    expect(written._meta["agent-tools/cut"]).toBe(true);
    expect(written.structuredContent.diff).toMatch(/\n\[Cut: \d+ more characters\]$/);
    expect(written.structuredContent.files).toMatchObject([{ path: "large.txt", bytes: Buffer.byteLength(large) }]);

    for (const path of ["large.txt", "controls.txt"]) {
      const page = await call("read_file", { path });
      expect(page.structuredContent.truncated).toBe(true);
      expect(page._meta["agent-tools/cut"]).toBeUndefined();
    }
    expect((await call("read_file", { path: "image.png" })).text).toMatch(/^(BINARY_FILE|BAD_ENCODING)/);
    const tooLarge = await call("write_file", { path: "b.txt", content: "x".repeat(LIMITS.requestBytes) });
    expect(tooLarge.text).toMatch(/^INVALID_INPUT: The request is larger than/);
    expect((await call("read_file", { path: "a.txt" })).text).toBe("one\n");
  });
});

test("by default a result is only text, with any image beside it", async () => {
  const { call, tools } = await connect("1.x", { tree: { "a.png": PNG } });
  expect(tools.filter((tool) => tool.outputSchema)).toEqual([]);
  const { content, structuredContent } = await call("read_file", { path: "a.png" });
  expect(content).toMatchObject([
    { type: "text" },
    { type: "image", mimeType: "image/png", data: PNG.toString("base64") },
  ]);
  expect(structuredContent).toBeUndefined();
});

describe("--allow", () => {
  test("says yes for the named tools, on the record, but lifts no denial and opens no way round", async () => {
    const { call, tools, read, outcomes } = await connect("1.x", {
      tree,
      policy: {
        tools: { read_file: "allow", edit_file: "ask", apply_patch: "ask", delete_file: "ask", write_file: "deny" },
      },
      flags: ["--allow", "edit_file,write_file", "--allow", "apply_patch"],
    });
    expect(tools.map(({ name }) => name)).not.toContain("write_file");
    await call("edit_file", edit());
    await call("write_file", { path: "b.txt", content: "" });
    const deletion = await call("apply_patch", { patch: "--- a/a.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-two\n" });
    expect(deletion.text).toContain("--allow delete_file, or");
    expect(read("a.txt")).toBe("two\n");
    expect(outcomes()).toEqual([
      "edit_file completed --allow",
      "write_file TOOL_DENIED",
      "apply_patch APPROVAL_DENIED nobody",
    ]);
  });

  test("keeps all of several edits sent at once", async () => {
    const words = ["one", "two", "three", "four"];
    const { call, read } = await connect("1.x", { tree: { "a.txt": words.join(" ") }, flags: ["--allow=edit_file"] });
    await Promise.all(words.map((word) => call("edit_file", edit(word, word.toUpperCase()))));
    expect(read("a.txt")).toBe("ONE TWO THREE FOUR");
  });
});

test("on the old revision a question expires too", async () => {
  const { call, outcomes } = await connect("1.x", { tree, answer: never, flags: ["--approval-timeout", "0.2"] });
  expect((await call("edit_file", edit())).text).toContain("not answered in time");
  expect(outcomes()).toEqual(["edit_file APPROVAL_DENIED nobody"]);
});

test("progress keeps coming while a person decides", async () => {
  let accept: (action: string) => void;
  const answer = new Promise((resolve) => (accept = resolve));
  const { call, read } = await connect("1.x", { tree, answer: () => answer });
  await call("edit_file", edit(), { onprogress: () => accept("accept") });
  expect(read("a.txt")).toBe("two\n");
});
