import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { verifyLab } from "../../src/gate/verify-lab.ts";
import { toJson, writeText } from "../../src/lab/files.ts";
import { loadLab, sourceDir } from "../../src/lab/lab.ts";
import { LAB, makeCheckout, PATIENT, snapshot } from "../support/checkout.ts";

test("a new lab passes the gate as it is", PATIENT, async () => {
  const { run, courseDir } = makeCheckout();
  expect((await run(["new", "16-some-topic"])).code).toBe(0);
  const { dir, manifest } = loadLab(courseDir, "16-some-topic");
  writeText(join(dir, "lab.json"), toJson({ ...manifest, timeoutMs: PATIENT.timeout }));

  expect(await verifyLab(courseDir, "16-some-topic")).toMatchObject({ problems: [], title: { en: "Some topic" } });
  expect(Object.values(snapshot(dir)).join()).not.toContain("{{");
});

test.each([
  ["08-again", "already has that number"],
  ["../16-out", "cannot name a lab"],
])("new refuses %s", PATIENT, async (name, message) => {
  const { run, courseDir } = makeCheckout();
  expect(await run(["new", name])).toMatchObject({ code: 1, output: expect.stringContaining(message) });
  expect(readdirSync(join(courseDir, "labs"))).toEqual([LAB]);
});

test("sync follows the solution, but never writes over a student's work", PATIENT, async () => {
  const { run, lab, src, edit } = makeCheckout();
  const revise = (text: string) => writeText(join(sourceDir(lab, "solution"), "notes.ts"), text);
  revise("// first\n");
  expect((await run(["sync"])).code).toBe(0);
  expect(readFileSync(join(src, "notes.ts"), "utf8")).toBe("// first\n");

  edit("workspace-path.ts", () => "// mine\n");
  revise("// second\n");
  const work = snapshot(src);
  expect(await run(["sync", "08"])).toMatchObject({ code: 1, output: expect.stringContaining("was edited") });
  expect(snapshot(src)).toEqual(work);
});
