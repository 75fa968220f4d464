import { expect, test } from "vitest";
import { cannotDelete } from "../../src/system/files.ts";

test("only the versions of Node that cannot delete on Windows are refused, and only there", () => {
  const faulty = ["23.0.0", "23.11.1", "24.0.0", "24.12.5", "24.13.0", "25.0.0", "25.3.9"];
  const sound = ["20.19.0", "22.24.0", "24.13.1", "24.14.0", "25.4.0", "26.0.0"];
  const refusedOn = (platform) => [...faulty, ...sound].filter((version) => cannotDelete(version, platform));
  expect(["win32", "linux", "darwin"].map(refusedOn)).toEqual([faulty, [], []]);
});
