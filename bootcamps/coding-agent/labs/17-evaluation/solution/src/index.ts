export * from "./run-task.ts";
export * from "./suite.ts";
export * from "./task.ts";
