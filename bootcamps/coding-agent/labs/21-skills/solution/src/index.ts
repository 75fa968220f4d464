export * from "./skills.ts";
