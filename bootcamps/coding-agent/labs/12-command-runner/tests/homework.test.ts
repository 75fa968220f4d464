import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import * as lab from "#lab";
import { linkFolder } from "../../../test-support/workspace.ts";
import { ECHO, NOT_ALLOWED, program } from "./program.ts";

test("pattern-slot: a regular expression must match the whole argument", async () => {
  const { run } = program(ECHO, { slots: [/unit|e2e|e2e-slow|-v/] });

  expect((await run("go", "e2e")).stdout).toBe('["e2e"]\n');
  expect((await run("go", "e2e-slow")).stdout, "a later choice that is longer").toBe('["e2e-slow"]\n');
  for (const arg of ["unit; x", "my-e2e", "unit\n", "", "-v"]) {
    await expect(run("go", arg), JSON.stringify(arg)).rejects.toThrow(NOT_ALLOWED);
  }
});

test("trusted-path: the workspace cannot supply a program", async () => {
  const { run, root, sibling, outside } = program("console.log(process.env.PATH)");
  linkFolder(join(outside, "alias"), join(root, "src"));
  const untrusted = ["", ".", "src", root, join(root, "src"), join(outside, "alias"), join(root, "not-yet")];
  vi.stubEnv("PATH", [sibling, ...untrusted, outside].join(delimiter));
  onTestFinished(() => void vi.unstubAllEnvs());

  expect((await run()).stdout.trimEnd().split(delimiter)).toEqual([sibling, outside]);
});

test("keep-ends: a long log loses its middle, and says so", () => {
  expect(lab.keepEnds("1\n2\n3\n4\n5\n6\n7\n", 2)).toBe("1\n2\n[3 lines cut]\n6\n7\n");
  expect(lab.keepEnds("1\n2\n3\n4", 1)).toBe("1\n[2 lines cut]\n4");
  expect(lab.keepEnds("1\n2\n3\n4\n", 2)).toBe("1\n2\n3\n4\n");
  expect(lab.keepEnds("", 2)).toBe("");
  expect(lab.keepEnds("1\n\n\n\n5\n", 1), "empty lines count").toBe("1\n[3 lines cut]\n5\n");
  expect(lab.keepEnds("1\n2\n3\n4\n5\n", 2), "one line too many").toMatch(/^1\n2\n\[1 lines? cut\]\n4\n5\n$/);
});
