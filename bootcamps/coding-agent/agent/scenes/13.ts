import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import type { Scene } from "@coding-agent/agent/scenes/scene";
import { call, inShop, quote } from "./shop.ts";

/** Every address in it is a listener of the scene's own, which counts the connections that get through. */
export async function scene(): Promise<Scene> {
  let connections = 0;
  const server = createServer((socket) => socket.destroy(void connections++));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = server.address() as AddressInfo;
  const urls = [`http://localhost:${port}/`, `https://me:secret@localhost:${port}/`, `https://127.0.0.1:${port}/`];
  return inShop(
    "The policy names one host. Your rule refuses plain HTTP, a password in the URL, and another name for the same server.",
    "策略只允许一个主机。你的规则拒绝了明文 HTTP、带密码的 URL，以及同一台服务器的另一个名字。",
    "Fetch the docs.",
    [...urls.map((url) => call("http_get", { url })), quote("The last try gave:")],
    {
      policy: {
        version: 1,
        tools: { http_get: { mode: "allow", hosts: [`localhost:${port}`], allowPrivateAddresses: true } },
      },
      after() {
        server.close();
        return `Connections that reached the server (到达服务器的连接数): ${connections}`;
      },
    },
  );
}

export const shows: RegExp =
  /URL_NOT_ALLOWED[\s\S]*URL_NOT_ALLOWED[\s\S]*HOST_NOT_ALLOWED.*\[your 13\][\s\S]*连接数\): 0/;
