export * from "./agent.ts";
export * from "./messages.ts";
export * from "./scripted-model.ts";
export * from "./tool.ts";
