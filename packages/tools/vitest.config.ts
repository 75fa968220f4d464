import { fileURLToPath } from "node:url";
import { mergeConfig } from "vitest/config";
import { sharedConfig } from "../../vitest.shared.ts";

export default mergeConfig(sharedConfig, {
  test: { globalSetup: "test/support/bundle.ts" },
  // A lab's tests import the code under test as "#lab". Here that is the package: see test/read/lab-08.test.ts.
  resolve: { alias: { "#lab": fileURLToPath(new URL("src/index.ts", import.meta.url)) } },
});
