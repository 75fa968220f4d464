// `lab desk`: serves the marking desk on this machine until the process is ended.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { CourseError } from "../../lab/files.ts";
import type { Language } from "../../lab/manifest.ts";
import type { Context } from "../../ui/ui.ts";
import { deskApp } from "./app.ts";
import { Desk } from "./desk.ts";

export async function serveDesk({ ui, courseDir }: Context, dir: string, port: number): Promise<void> {
  const { server, url } = await startDesk(dir, courseDir, ui.language, port);
  ui.say(
    `The marking desk is at this address. It holds the key, so keep it to yourself.\n\n  ${url}\n\nEach mark is saved as you give it. Stop with Ctrl+C.`,
    `评分台的地址如下。地址里带有密钥，请不要发给别人。\n\n  ${url}\n\n每个分数都会立即保存。按 Ctrl+C 停止。`,
  );
  await once(server, "close");
}

/** @example const { server, url } = await startDesk("../class", courseDir, "en"); */
export async function startDesk(
  dir: string,
  courseDir: string,
  language: Language,
  port = 0,
): Promise<{ server: Server; url: string }> {
  const desk = new Desk(dir, courseDir);
  // Reading the class now reports a damaged file in the terminal, and makes the first page as quick as the rest.
  desk.term();
  const server = createServer().listen(port, "127.0.0.1");
  await once(server, "listening").catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== "EADDRINUSE") throw cause;
    throw new CourseError({
      en: `Port ${port} is in use. Leave --port out.`,
      zh: `端口 ${port} 已被占用。请去掉 --port。`,
    });
  });
  const address = { port: (server.address() as AddressInfo).port, token: randomBytes(16).toString("hex") };
  server.on("request", getRequestListener(deskApp(desk, address, language).fetch, { overrideGlobalObjects: false }));
  return { server, url: `http://127.0.0.1:${address.port}/${address.token}/` };
}
