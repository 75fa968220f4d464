export * from "./host.ts";
export * from "./scope.ts";
export * from "./subagent.ts";
export * from "./texts.ts";
