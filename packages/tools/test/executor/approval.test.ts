import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import type { ApprovalRequest, Approver } from "../../src/index.ts";
import { executorOn, plant, snapshot } from "../support/fixtures.ts";

const write = (path: string, content = "") => ({ tool: "write_file", input: { path, content } });

test.each<[string, unknown]>([
  ["false", () => false],
  ["a truthy word", () => "yes"],
  ["a truthy decision", () => ({ approved: 1 })],
  ["null", () => null],
  ["a rejection", () => Promise.reject(new Error("no screen"))],
  ["no approver", undefined],
])("%s is a no", async (_, approve) => {
  const { executor, root } = await executorOn({}, { approve: approve as Approver });
  expect((await executor.execute(write("a"))).error?.code).toBe("APPROVAL_DENIED");
  expect(snapshot(root)).toEqual({});
});

test("no one is asked about a request that is invalid or forbidden", async () => {
  const asked: ApprovalRequest[] = [];
  const policy = {
    version: 1,
    tools: { read_file: "ask", list_files: "ask", search_files: "ask", edit_file: "ask" },
  } as const;
  const { call } = await executorOn({ a: "a", ".env": "" }, { policy, approve: (request) => asked.push(request) > 0 });
  const refused = await Promise.all([
    call("read_file", { path: ".env" }),
    call("read_file", { path: "." }),
    call("list_files", { path: "missing" }),
    call("search_files", { pattern: "a", path: ".." }),
    call("edit_file", { path: "b", edits: [{ oldText: "b", newText: "c" }] }),
    call("delete_file", { path: "a" }),
  ]);
  const codes = ["PROTECTED_PATH", "NOT_A_FILE", "NOT_FOUND", "PARENT_SEGMENT", "NOT_FOUND", "TOOL_DENIED"];
  expect([refused.map(({ error }) => error?.code), asked]).toEqual([codes, []]);
});

test("questions come one at a time, and one that is withdrawn holds up no other", async () => {
  const events: string[] = [];
  const controller = new AbortController();
  const approve: Approver = async ({ summary }) => {
    events.push(summary);
    if (summary === "Create never") return new Promise(() => controller.abort());
    await setTimeout(20);
    return events.push("answered") > 0;
  };
  const { executor, root } = await executorOn({}, { approve });
  expect((await executor.execute(write("never"), { signal: controller.signal })).error?.code).toBe("ABORTED");
  await Promise.all(["a", "b"].map((path) => executor.execute(write(path))));
  expect(events.map((event) => event.split(" ")[0])).toEqual(["Create", "Create", "answered", "Create", "answered"]);
  expect(Object.keys(snapshot(root))).toEqual(["a", "b"]);
});

test("what a person sees cannot move the cursor or hide text", async () => {
  const asked: ApprovalRequest[] = [];
  const { executor } = await executorOn({}, { approve: (request) => asked.push(request) === 0 });
  await executor.execute(write("a\u202Eb", "\u001b[2Jhidden\rshown\n"));
  expect(asked[0]?.summary).toBe('Create "a\\u202eb"');
  expect(asked[0]?.preview).toContain("+\\u001b[2Jhidden\\rshown\n");
  expect(asked[0]?.preview).not.toContain("\u202E");
});

test("what was approved is what runs", async () => {
  const { executor, root, read } = await executorOn({ a: "one two" });
  const request = write("new", "shown");
  const tamper: Approver = ({ input }) => {
    Object.assign(input as object, { content: "by the approver" });
    request.input.content = "by the caller";
    return true;
  };
  await executor.execute(request, { approve: tamper });
  expect(read("new")).toBe("shown");

  const meanwhile: Approver = () => {
    plant(root, { a: "one two three", late: "theirs" });
    return true;
  };
  const edit = { tool: "edit_file", input: { path: "a", edits: [{ oldText: "one", newText: "1" }] } };
  const outcomes = await Promise.all(
    [edit, write("late")].map((each) =>
      executor.execute(each, { approve: async (asked) => (await setTimeout(50, meanwhile))(asked) }),
    ),
  );
  expect(outcomes.map(({ error }) => error?.code)).toEqual(["STALE_CONTENT", "STALE_CONTENT"]);
  expect([read("a"), read("late")]).toEqual(["one two three", "theirs"]);
});
