export * from "./conversation.ts";
export * from "./messages.ts";
export * from "./prompt.ts";
export * from "./wording.ts";
