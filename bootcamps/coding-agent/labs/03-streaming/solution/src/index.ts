export * from "./chunk.ts";
export * from "./events.ts";
export * from "./messages.ts";
export * from "./reply.ts";
