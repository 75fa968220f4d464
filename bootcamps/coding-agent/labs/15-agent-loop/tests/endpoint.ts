import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { onTestFinished } from "vitest";

function collectGarbage() {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc()");
}

/** Stands in for a model's endpoint, on a free loopback port. It gives `responses` in turn and keeps the requests. */
export async function serveEndpoint(...responses) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, authorization: request.headers.authorization, body: await json(request) });
    const { status = 200, headers, body } = responses[requests.length - 1] ?? { status: 500, body: "no more" };
    // A timeout that nothing refers to would not survive this.
    if (status === "silent") return collectGarbage();
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests };
}
