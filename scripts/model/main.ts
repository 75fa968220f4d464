// Runs the agent against llama.cpp's server on loopback, with a real model, over each protocol.
// Usage: pnpm verify:model [--model FILE|FOLDER|HUB-NAME] [--template FILE] [--eval] [chat responses anthropic]
import { mkdtempSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { agentMain } from "@coding-agent/agent";
import { writeFiles } from "@coding-agent/agent/files";
import type { Message } from "@coding-agent/agent/messages";
import { APIS } from "@coding-agent/agent/model/settings";
import { openSession } from "@coding-agent/agent/session-log";
import { freePort, serve } from "./programs.ts";
import { weightsOf } from "./weights.ts";

const SMOLLM2_TEMPLATE = fileURLToPath(new URL("../../examples/models/smollm2.jinja", import.meta.url));
const WORDS = ["marmalade", "lighthouse", "saxophone", "porcupine", "avalanche"];

const { values, positionals } = parseArgs({
  args: process.argv.slice(2).filter((arg) => arg !== "--"),
  options: {
    model: { type: "string", default: "HuggingFaceTB/SmolLM2-1.7B-Instruct" },
    template: { type: "string" },
    eval: { type: "boolean" },
  },
  allowPositionals: true,
});
const typed = (path: string) => resolve(process.env.INIT_CWD ?? ".", path);
const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "verify-model-")));
const port = await freePort();
const results: [passed: boolean, text: string][] = [];

// Leaving through `exit` stops the server too.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));

try {
  const apis = positionals.length > 0 ? positionals : APIS;
  if (!apis.every((api) => APIS.some((known) => known === api)))
    throw new Error(`The protocols are: ${APIS.join(" ")}`);
  // The checks use a small window, so that a real overflow is cheap to bring about.
  const stop = await startServer(values.eval ? 8192 : 2048);
  try {
    if (!values.eval) for (const api of apis) await check(api);
    else results.push([(await agent(apis[0] as string, "eval", ["eval"])) === 0, "the evaluation gave a score"]);
  } finally {
    await stop();
  }
} catch (error) {
  results.push([false, (error as Error).message]);
}
console.log(`\n${results.map(([passed, text]) => `${passed ? "✓" : "✗"} ${text}`).join("\n")}`);
console.log(`The transcripts and the server's log are in ${scratch}`);
process.exitCode = results.every(([passed]) => passed) ? 0 : 1;

async function startServer(contextTokens: number): Promise<() => Promise<unknown>> {
  const isSmolLm2 = /smollm2/i.test(values.model);
  const template = values.template ? typed(values.template) : isSmolLm2 && SMOLLM2_TEMPLATE;
  const args = [
    ...(await weightsOf(values.model, typed(values.model))),
    ...(template ? ["--chat-template-file", template] : []),
    // Ollama's converter does not know how this model splits text into words.
    ...(isSmolLm2 ? ["--override-kv", "tokenizer.ggml.pre=str:smollm"] : []),
    ...["--jinja", "--host", "127.0.0.1", "--port", String(port), "--ctx-size", String(contextTokens)],
    // One slot keeps the prompt cached from one request to the next. Temperature 0 takes the likeliest token.
    ...["--parallel", "1", "--temp", "0", "--reasoning-budget", "0", "--n-predict", "300"],
  ];
  return serve("llama-server", args, { url: `http://127.0.0.1:${port}/health`, log: join(scratch, "server.log") });
}

function agent(api: string, name: string, args: string[]): Promise<number> {
  const env = {
    AGENT_MODEL_API: api,
    AGENT_MODEL_URL: `http://127.0.0.1:${port}/v1`,
    AGENT_MODEL: values.model,
    AGENT_STATE_DIR: join(scratch, name, "state"),
  };
  return agentMain({ args: [...args, "--lang", "en"], env, input: Readable.from([]), output: process.stdout });
}

async function check(api: string): Promise<void> {
  const dir = join(scratch, api);
  const word = WORDS[Math.floor(Math.random() * WORDS.length)] as string;
  writeFiles(dir, {
    "project/note.txt": `${word}\n`,
    "policy.json": '{"version":1,"tools":{"read_file":"allow","delegate":"deny"}}',
  });
  const flags = ["--root", join(dir, "project"), "--policy", join(dir, "policy.json")];
  function currentLog() {
    const [name = ""] = readdirSync(join(dir, "state", "sessions"));
    const session = join(dir, "state", "sessions", name);
    const { log } = JSON.parse(readFileSync(join(session, "session.json"), "utf8"));
    return { number: log, ...openSession(join(session, `log-${log}.jsonl`)) };
  }

  console.log(`\n${api}: a turn with a call`);
  const code = await agent(api, api, [...flags, "Read note.txt, then tell me which word is in it."]);
  const { messages, append } = currentLog();
  const hasRead = messages.some(({ role, content }) => role === "tool" && content.includes(word));
  const hasAnswered = code === 0 && messages.at(-1)?.content.toLowerCase().includes(word) === true;
  results.push([hasRead && hasAnswered, `${api}: the model read a file, and answered with the word in it`]);

  // The server parses earlier calls, and its window is smaller than the agent believes.
  console.log(`\n${api}: a broken call and an overflow`);
  const call = (id: string, args: string): Message => ({
    role: "assistant",
    content: "",
    tool_calls: [{ id, type: "function", function: { name: "read_file", arguments: args } }],
  });
  append({ role: "user", content: "Read build.log, then tell me in one sentence whether the build passed." });
  append(call("same", '{"path": "build.log'));
  append({ role: "tool", tool_call_id: "same", content: "INVALID_INPUT: The arguments are not valid JSON." });
  append(call("same", '{"path": "build.log"}'));
  append({ role: "tool", tool_call_id: "same", content: `${"compiling a file\n".repeat(600)}The build passed.` });
  const resumed = await agent(api, api, [...flags, "--resume"]);
  results.push([resumed === 0 && currentLog().number > 1, `${api}: it went on after a broken call and an overflow`]);
}
