import { equal, ok } from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { getHeapCodeStatistics } from "node:v8";
import { createExecutor, type Policy, readAuditLog } from "@coding-agent/tools";
import { startHttpsServer } from "../../packages/tools/test/support/https-server.ts";
import { plant } from "../../packages/tools/test/support/trees.ts";

const REQUESTS = Number(process.env.REQUESTS ?? 100_000);
const HEAP_SLACK_MB = 3;

/** What this process holds once it is idle. It reads /proc, so this part runs on Linux only. */
async function holdings() {
  await setTimeout(500);
  gc?.();
  const { heapUsed, external } = process.memoryUsage();
  // V8 goes on compiling hot code, which counts as heap but is no leak.
  const code = getHeapCodeStatistics();
  const compiled = code.code_and_metadata_size + code.bytecode_and_metadata_size;
  return {
    descriptors: readdirSync("/proc/self/fd").length,
    children: readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").split(" ").length - 1,
    megabytes: Number(((heapUsed + external - compiled) / 2 ** 20).toFixed(1)),
  };
}

/** Of every 100 requests: how many, the request, and the outcome that it must have. */
function mixOf(origin: string): [number, unknown, string][] {
  const request = (tool: string, input: object) => ({ tool, input });
  return [
    [50, request("read_file", { path: "src/a.ts" }), "ok"],
    [15, request("list_files", { glob: "*.ts" }), "ok"],
    [10, request("read_file", { path: "out/x" }), "OUTSIDE_WORKSPACE"],
    [6, request("read_file", { path: "missing" }), "NOT_FOUND"],
    [6, '{"tool":', "INVALID_INPUT"],
    [5, request("delete_file", { path: "src/a.ts" }), "APPROVAL_DENIED"],
    [1, request("edit_file", { path: "src/a.ts", edits: [{ oldText: "one", newText: "two" }] }), "ok"],
    [1, request("write_file", { path: "src/a.ts", content: "one\n", overwrite: true }), "ok"],
    [1, request("search_files", { pattern: "one" }), "ok"],
    [1, request("run_command", { command: "true" }), "ok"],
    [1, request("run_command", { command: "boxed" }), "ok"],
    [1, request("run_command", { command: "hang" }), "COMMAND_TIMEOUT"],
    [1, request("http_get", { url: `${origin}/` }), "ok"],
    [1, request("http_get", { url: `${origin}/moved` }), "REDIRECT_REFUSED"],
  ];
}

export async function soak(root: string, stateDir: string): Promise<string> {
  plant(root, { "src/a.ts": "one\n", out: { link: ".." } });
  const server = await startHttpsServer(({ url }, response) => {
    response.writeHead(url === "/" ? 200 : 302, { location: "/", "content-type": "text/plain" }).end("text");
    // The server's own notes would count as our growth.
    server.requests.length = server.sockets.length = 0;
  });
  const actions = {
    true: { argv: ["true"] },
    boxed: { argv: ["true"], sandbox: true },
    hang: { argv: ["sleep", "9"], timeoutMs: 5 },
  };
  const allowed = ["read_file", "list_files", "search_files", "edit_file", "write_file"].map((tool) => [tool, "allow"]);
  const tools: Policy["tools"] = {
    ...Object.fromEntries(allowed),
    delete_file: "ask",
    run_command: { mode: "allow", actions },
    http_get: { mode: "allow", hosts: [server.host], allowPrivateAddresses: true, caFile: server.caFile },
  };
  const executor = await createExecutor({ root, stateDir, policy: { version: 1, tools }, approve: () => false });
  const { signal } = new AbortController();
  const send = async (requests: number) => {
    for (let sent = 0; sent < requests; sent += 100) {
      for (const [count, request, expected] of mixOf(server.origin)) {
        for (let repeat = 0; repeat < count; repeat++) {
          const { error, text } = await executor.execute(request, { signal });
          equal(error?.code ?? "ok", expected, text);
        }
      }
    }
    return holdings();
  };
  const [warm, last] = [await send(REQUESTS * 0.1), await send(REQUESTS * 0.9)];
  await executor.close();
  await server.close();

  const report = `after a tenth ${JSON.stringify(warm)}, at the end ${JSON.stringify(last)}`;
  ok(last.descriptors <= warm.descriptors && last.children <= warm.children, report);
  ok(last.megabytes < warm.megabytes + HEAP_SLACK_MB, report);
  const log = join(stateDir, "audit.ndjson");
  let paired = 0;
  for await (const { requested, outcome } of readAuditLog(log)) if (requested && outcome) paired++;
  equal(paired, REQUESTS);
  equal(readFileSync(log, "utf8").split("\n").length - 1, 2 * REQUESTS);
  return `soak: ${REQUESTS} mixed requests, two audit records each; ${report}`;
}
