import type { RequestListener } from "node:http";
import { ToolError } from "@coding-agent/tools";
import { expect } from "vitest";
import { httpGet } from "#lab";
import { serveHttps } from "../../../test-support/https-server.ts";

/** A loopback server, and `get`, which calls your `httpGet` with a policy that allows that server. */
export async function site(respond?: RequestListener) {
  const server = await serveHttps(respond);
  const policy = {
    hosts: [server.host],
    ca: server.ca,
    maxBytes: 1024,
    timeoutMs: 15_000,
    allowPrivateAddresses: true,
  };
  const get = (url: string, changes = {}) => httpGet(url, { ...policy, ...changes });
  const openConnections = () => server.sockets.filter((socket) => !socket.closed).length;
  const expectHangUp = () => expect.poll(openConnections, { timeout: 10_000, message: "open connections" }).toBe(0);
  return { ...server, get, expectHangUp };
}

/** The ToolError that `attempt` throws, or the code "NOT_REFUSED". Any other error fails the test as itself. */
export async function refusalOf(attempt: () => unknown) {
  try {
    await attempt();
    return new ToolError("NOT_REFUSED", "It was not refused");
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    // The wording is yours, but there must be some.
    expect(error.message, "a refusal gives a reason").not.toBe(new ToolError(error.code, "").message);
    return error;
  }
}

export const codeOf = async (attempt: () => unknown) => (await refusalOf(attempt)).code;
