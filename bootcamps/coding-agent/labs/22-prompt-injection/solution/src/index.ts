export * from "./guard.ts";
export * from "./injection.ts";
