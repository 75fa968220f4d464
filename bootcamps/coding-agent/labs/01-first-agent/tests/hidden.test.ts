import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answerCall, EMPTY_FOLDER, listFolderTool, runAgent } from "#lab";
import { makeWorkspace } from "../../../test-support/workspace.ts";
import { call, calling, echo, lines, playing, question, result, tool } from "./support.ts";

test("other-folders: lists a large folder, an empty subfolder, and what is left after a removal", async () => {
  const names = Array.from({ length: 250 }, (_, n) => `page, ${n}`).sort();
  const { root } = makeWorkspace(Object.fromEntries(names.map((name) => [name, ""])));
  const list = listFolderTool(root);
  expect(lines(await list.run(""))).toEqual(names);

  for (const name of names) rmSync(join(root, name));
  expect(await list.run("null")).toBe(EMPTY_FOLDER);
  mkdirSync(join(root, "empty.d"));
  expect(lines(await list.run('{"path":"empty.d","dir":"..","name":"x"}'))).toEqual(["empty.d/"]);
});

test("other-calls: answers whatever a call names, and whatever its tool does", async () => {
  const tools = [tool("Get", async () => "upper"), tool("get", async (args) => `Error: ${args}`)];
  expect(await answerCall(tools, call("7", "Get"))).toEqual(result("7", "upper"));
  expect(await answerCall(tools, call("", "get", " [1,\n2] "))).toEqual(result("", "Error:  [1,\n2] "));
  expect(await answerCall([], call("x", "toString"))).toEqual(
    result("x", expect.stringMatching(/^Error: .*toString/s)),
  );

  const strict = tool("strict", async () => {
    throw new RangeError("第 9 行不存在");
  });
  expect(await answerCall([strict], call("y", "strict"))).toEqual(
    result("y", expect.stringMatching(/^Error: .*第 9 行不存在/s)),
  );
});

test("other-runs: goes on after failed calls, and stops at each limit", async () => {
  const broken = tool("broken", () => Promise.reject(new Error("no")));
  const turn = (n) => ({ ...calling(call("0", "broken"), call("1", "echo", String(n))), content: "Done.", step: n });
  const answer = { role: "assistant", content: "Error: I give up.", refusal: null };
  const steps = [0, 1, 2, 3].map((n) => [
    turn(n),
    result("0", expect.stringMatching(/^Error: /)),
    result("1", `got ${n}`),
  ]);

  for (const maxSteps of [0, 2, 4, 5, 50]) {
    const { model, requests } = playing(turn(0), turn(1), turn(2), turn(3), answer);
    const told = [];
    const onMessage = (message) => told.push(message);
    const run = await runAgent({ model, tools: [echo, broken], messages: [question], maxSteps, onMessage });

    const added = [...steps, [answer]].slice(0, maxSteps).flat();
    expect(run).toEqual({ stop: maxSteps < 5 ? "step-limit" : "answered", messages: [question, ...added] });
    expect(told).toEqual(added);
    expect(requests).toEqual(
      Array.from({ length: Math.min(maxSteps, 5) }, (_, n) => ({
        messages: [question, ...steps.slice(0, n).flat()],
        tools: [echo, broken],
      })),
    );
  }
});
