import { setTimeout } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import * as lab from "#lab";
import { codeOf, makeAgent } from "./helpers.ts";

test("safe-preview: spells out what could hide text on a terminal", async () => {
  const approve = vi.fn((_preview: string) => false);
  const { call, setup } = makeAgent({ write_file: "ask", any: "ask" }, approve);

  await call("write_file", { path: "new.txt", content: "hidden\u001b[2K\rshown\u202e\n\t你好\n" });
  expect(approve.mock.calls[0]?.[0]).toContain("+hidden\\u001b[2K\\u000dshown\\u202e\n+\t你好\n");

  setup.tools.set("any", { prepare: async () => ({ preview: "+a\u007f\u009b\u200b\u00ad\u001b\u001b é😀\n" }) });
  await call("any", {});
  expect(approve.mock.calls[1]?.[0]).toContain("+a\\u007f\\u009b\\u200b\\u00ad\\u001b\\u001b é😀\n");
});

test("one-at-a-time: never has two questions open, even after one fails", async () => {
  const events: string[] = [];
  const { call } = makeAgent({ read_file: "ask" }, async () => {
    events.push("asked");
    await setTimeout(200);
    events.push("answered");
    if (events.length === 2) throw new Error("The first question fails");
    return true;
  });

  const outcomes = await Promise.all([1, 2, 3].map(() => call("read_file", { path: "notes.txt" })));
  expect(events).toEqual(["asked", "answered", "asked", "answered", "asked", "answered"]);
  expect(outcomes.map(codeOf).sort()).toEqual(["APPROVAL_DENIED", "OK", "OK"]);
});

test("unfinished: finds the requests that a crash left without an ending", async () => {
  const { call, log, records } = makeAgent({ read_file: "allow" });
  for (const path of ["missing.txt", "notes.txt", "notes.txt"]) await call("read_file", { path });

  expect(lab.unfinished("")).toEqual([]);
  expect(lab.unfinished(log())).toEqual([]);
  // As if the power had failed in the middle of the last record.
  expect(lab.unfinished(log().slice(0, -20))).toEqual([records()[4].id]);
  // Requests that run side by side interleave their records.
  const lines = log().split("\n");
  expect(lab.unfinished([lines[0], lines[2], lines[1]].join("\n"))).toEqual([records()[2].id]);
  // The log went on after the crash, below the torn line.
  expect(lab.unfinished([lines[0], lines[1].slice(0, -20), lines[2]].join("\n"))).toEqual([
    records()[0].id,
    records()[2].id,
  ]);
});
