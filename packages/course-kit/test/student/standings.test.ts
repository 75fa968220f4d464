import { expect, test } from "vitest";
import { copyFolder } from "../../../tools/test/support/copy-folder.ts";
import { labStandings } from "../../src/cli/standings.ts";
import { sourceDir } from "../../src/lab/lab.ts";
import { makeCheckout, PATIENT } from "../support/checkout.ts";

test("a lab passes only as its code stands now, and is tested only when that is not known", PATIENT, async () => {
  const { root, lab, src, edit } = makeCheckout();
  let checks = 0;
  const standing = async () => [(await labStandings(root, () => checks++))[0].passes, checks];
  expect(await standing()).toEqual([false, 0]);
  copyFolder(sourceDir(lab, "solution"), src);
  expect(await standing()).toEqual([true, 1]);
  expect(await standing()).toEqual([true, 1]);
  edit("file-tools.ts", (text) => text.replace("stats.size > maxBytes", "true"));
  expect(await standing()).toEqual([false, 2]);
});
