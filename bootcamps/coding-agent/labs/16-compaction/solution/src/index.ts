export * from "./budget.ts";
export * from "./compact.ts";
export * from "./messages.ts";
export * from "./plan.ts";
