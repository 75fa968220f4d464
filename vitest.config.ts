import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    maxWorkers: "100%",
    projects: ["packages/*", "examples", "bootcamps/*/agent/test", "bootcamps/*/labs/*/race"],
  },
});
