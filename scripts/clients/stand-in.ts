// A model on the loopback address that plays the job, and saves each request.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text as bodyOf } from "node:stream/consumers";
import type { Job } from "./job.ts";
import type { Call, Json, Protocol } from "./protocols.ts";

export interface StandIn {
  url: string;
  /** Stops the server, and gives the number of calls. Throws unless the whole job passed. */
  finish(): number;
}

/** Claude Code and Codex load a server's tools only once the model has searched for them. */
const TOOL_SEARCHES: Record<string, object> = {
  ToolSearch: { query: "agent-tools", max_results: 20 },
  tool_search: { query: "agent-tools", limit: 20 },
};

export async function startStandIn(protocol: Protocol, job: Job, logFolder: string): Promise<StandIn> {
  let requests = 0;
  let calls = 0;
  let hasSearched = false;
  let isOver = false;
  let failure: unknown;

  function nextCall(request: Json, raw: string): Call | undefined {
    const tools = protocol.tools(request);
    const ours = (name: string) =>
      tools.find((tool) => new RegExp(`agent.tools.*${name}$`).test(`${tool.namespace} ${tool.name}`));
    const search = tools.find(({ name }) => Object.hasOwn(TOOL_SEARCHES, name));
    if (search && !hasSearched) {
      hasSearched = true;
      return { id: "search", tool: search, input: TOOL_SEARCHES[search.name] as object };
    }
    // A request without our tools is one of the client's own, such as for a title.
    if (isOver || !ours("read_file")) return undefined;
    const step = job.next({ text: textsIn(protocol.lastResult(request)).join("\n"), request: raw });
    isOver = step.done === true;
    if (step.done) return undefined;
    const [name, input] = step.value;
    const tool = ours(name);
    if (!tool) throw new Error(`The client does not offer ${name}`);
    return { id: `call_${++calls}`, tool, input };
  }

  const server = createServer(async (incoming, response) => {
    const raw = await bodyOf(incoming);
    writeFileSync(join(logFolder, `request-${++requests}.txt`), `${incoming.method} ${incoming.url}\n${raw}`);
    const isTurn = /\/(?:messages|responses|completions)(?:\?|$)|:streamGenerateContent/.test(incoming.url ?? "");
    if (incoming.method !== "POST" || !isTurn) return response.writeHead(404).end();
    let call: Call | undefined;
    try {
      call = nextCall(JSON.parse(raw), raw);
    } catch (error) {
      [failure, isOver] = [error, true];
    }
    const show = (event: Json) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
    return response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(protocol.events(call).map(show).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    finish() {
      server.close().closeAllConnections();
      if (failure) throw failure;
      if (!isOver) throw new Error(`The client stopped after ${calls} calls`);
      return calls;
    },
  };
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
