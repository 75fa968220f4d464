export * from "./channel.ts";
export * from "./client.ts";
export * from "./connection.ts";
export * from "./offer.ts";
export * from "./protocol.ts";
