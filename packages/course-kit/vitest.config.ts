import { mergeConfig } from "vitest/config";
import { sharedConfig } from "../../vitest.shared.ts";

// The kit keeps no state in its modules, so a worker loads them once for all its test files.
export default mergeConfig(sharedConfig, { test: { isolate: false } });
