import { fileURLToPath } from "node:url";
import type { Scene } from "@coding-agent/agent/scenes/scene";
import { call, inShop, quote } from "./shop.ts";

const SERVER = fileURLToPath(new URL("../../labs/19-mcp-client/tests/sdk-server.mjs", import.meta.url));

export const scene = (): Scene =>
  inShop(
    "Your client talks to a server built on the official SDK. Each call asks first. When the server crashes, nothing hangs.",
    "你的客户端连上了一个用官方 SDK 写的服务器。每次调用都先询问；服务器崩溃时，Agent 不会卡住。",
    "How much tea is in stock?",
    [
      call("mcp__shop__stock_count", { item: "coffee" }),
      call("mcp__shop__stock_count", { item: "tea" }),
      call("mcp__shop__crash"),
      quote("There are 3. Of the last call I was told:"),
    ],
    { servers: () => ({ shop: { command: process.execPath, args: [SERVER] } }), answers: [false, true, true] },
  );

export const shows: RegExp =
  /shop: 2 \/ 2 tools[\s\S]*APPROVAL_DENIED[\s\S]*tea: 3.*\[your 19\][\s\S]*exit code 7[\s\S]*19 .*callTool ×2/;
