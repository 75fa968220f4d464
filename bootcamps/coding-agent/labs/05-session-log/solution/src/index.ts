export * from "./format.ts";
export * from "./messages.ts";
export * from "./records.ts";
export * from "./repair.ts";
export * from "./session.ts";
