// Servers that are untidy, slow, busy or behind a proxy. Each shape comes from a public report about a real one.
import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { askerFor } from "./support/asker.ts";
import { project } from "./support/run.ts";
import { delta, serve, sse } from "./support/wire.ts";

const DONE = { say: "Done." };
const streaming = (...deltas) => ({ events: [...deltas.map((each) => delta(each)), delta({}, "stop")] });

/** The first reply, as it is sent back. */
async function sentBack(...deltas) {
  const model = await serve("chat", streaming(...deltas), DONE);
  const { step } = askerFor(model.env);
  await step();
  await step();
  return model.requests[1].messages[2];
}

describe("a reply", () => {
  test.each([
    ["one index", { index: 0 }, {}],
    ["no index", {}, {}],
    ["the name repeated", { index: 0 }, { name: "read_file" }],
  ])("with a new id on each fragment of a call, and %s, holds one call", async (_, place, repeated) => {
    const fragments = ['{"pa', 'th":{}', "}"].map((text, n) => {
      const called = { ...(n === 0 ? { name: "read_file" } : repeated), arguments: text };
      return { tool_calls: [{ ...place, id: `id${n}`, function: called }] };
    });
    expect((await sentBack(...fragments)).tool_calls).toEqual([
      { id: "id0", type: "function", function: { name: "read_file", arguments: '{"path":{}}' } },
    ]);
  });

  test("has its fragments of reasoning joined, its parts read, and its channel dropped", async () => {
    const detail = (fields) => ({ reasoning_details: [{ type: "reasoning.text", format: "f", index: 0, ...fields }] });
    const encrypted = { type: "reasoning.encrypted", data: "x", index: 0 };
    const thinking = { type: "thinking", thinking: [{ type: "text", text: "hm" }] };
    const message = await sentBack(
      { ...detail({ text: "Let ", signature: "" }), channel: "analysis", unheard_of: 1 },
      detail({ text: "me." }),
      detail({ signature: "sig" }),
      { reasoning_details: [encrypted, encrypted], content: [thinking, { type: "text", text: "Hel" }] },
      { content: "lo" },
    );
    const joined = { type: "reasoning.text", format: "f", index: 0, text: "Let me.", signature: "sig" };
    const reasoning_details = [joined, encrypted, encrypted];
    expect(message).toEqual({ role: "assistant", content: "Hello", unheard_of: 1, reasoning_details });
  });

  test("that is empty is asked for again with a note, which is not kept", async () => {
    const model = await serve("chat", {}, DONE);
    const { step, session } = askerFor(model.env);
    await step();
    expect(model.requests[1].messages.at(-1).content).toMatch(/reply was empty.*read_file/);
    expect(JSON.stringify(session.messages)).not.toContain("empty");
  });

  test("that ends in an error is not mended by a later stop", async () => {
    const model = await serve("chat", { events: [delta({ content: "Half" }, "error"), delta({}, "stop")] });
    await expect(askerFor(model.env).step()).rejects.toThrow("finish_reason error");
  });
});

describe("a server", () => {
  test("that refuses a field of its own is sent it only once, and still gets the others", async () => {
    const refusal = { status: 400, body: `{"error":{"message":"'messages.2' : property 'mood' is unsupported"}}` };
    const reply = streaming({ content: "Hi", mood: "calm", reasoning: "hm" });
    const model = await serve("chat", (body) => (JSON.stringify(body).includes("mood") ? refusal : reply));
    const { step } = askerFor(model.env);
    for (const _ of [1, 2, 3]) await step();
    expect([model.requests.length, model.requests[3].messages[4].reasoning]).toEqual([4, "hm"]);
  });

  test("that wants the roles to take turns gets them so", async () => {
    const model = await serve("chat", ({ messages }) =>
      messages.length > 2 ? { status: 400, body: "alternate" } : DONE,
    );
    const requests = ["one", "two"].map((content) => ({ role: "user", content }));
    await askerFor(model.env, requests).step();
    expect(model.requests[1].messages[1].content).toBe("one\n\ntwo");
  });

  test("that refuses a call's id gets plain ones, and is not taken to be full", async () => {
    const id = "x".repeat(50);
    const refusal = { status: 400, body: "Invalid 'messages[2].tool_calls[0].id': string too long." };
    const call = { calls: [[id, "read_file", "{}"]] };
    const model = await serve("chat", call, (body) => (JSON.stringify(body).includes(id) ? refusal : DONE));
    const { step } = askerFor(model.env);
    await step();
    expect([(await step()).content, model.refused]).toEqual(["Done.", []]);
  });

  test.each([
    "This model's maximum context length is 8192 tokens",
    "request (3732 tokens) exceeds the available context size (2048 tokens), try increasing it",
    "Range of input length should be [1, 30720]",
    "The input token count (9) exceeds the maximum number of tokens allowed (8)",
    "Your request exceeded model token limit: 8",
    "Input is too long for requested model",
    "Please reduce the length of the messages or completion",
  ])("that says %j is taken to be full", async (message) => {
    const model = await serve("chat", { status: 400, body: JSON.stringify([{ error: { message } }]) });
    await expect(askerFor(model.env).step()).rejects.toThrow(`does not fit the model's context: 400 ${message}`);
  });

  test("with a limit per minute is waited for, and an empty account ends with the server's words", async () => {
    const limit = { status: 429, body: '{"error":{"code":"insufficient_quota","message":"Too many tokens"}}' };
    const model = await serve("chat", () => (clock.elapsed < 61_000 ? limit : DONE));
    const { step, clock } = askerFor(model.env);
    expect((await step()).content).toBe("Done.");

    const empty = askerFor((await serve("chat", limit)).env);
    await expect(empty.step()).rejects.toThrow(/429 Too many tokens\n.*empty account/);
    expect([empty.retries.length, empty.clock.elapsed]).toEqual([10, 87_000]);
  });

  test("that cuts off every summary does not stop the session", async () => {
    const model = await serve("chat", ({ tools }) => (tools ? DONE : { say: "So far", finish: "length" }));
    const history = ["task", "x".repeat(30_000), "go"].map((content, n) => ({
      role: n % 2 ? "assistant" : "user",
      content,
    }));
    await askerFor({ ...model.env, AGENT_CONTEXT_TOKENS: "8000" }, history).step();
    expect(model.requests[1].messages[2].content).toContain("So far");
  });

  test.each([
    ["before", () => {}],
    ["during", (_, response) => void response.write(sse([delta({ reasoning_content: "hm" })]))],
  ])("that is silent %s a reply is shown as thinking, and asked again after the set time", async (_, silent) => {
    const model = await serve("chat", silent, DONE);
    const { code, screen } = await project().start(["go"], { ...model.env, AGENT_SILENCE_SECONDS: "1" }).done;
    expect(screen).toMatch(/Thinking… 1 s\r.\[K.*sent nothing for 1 s.*AGENT_SILENCE_SECONDS[\s\S]*Done\./);
    expect(code).toBe(0);
  });
});

describe("a proxy", () => {
  /** It refuses every tunnel and request, and forwards nothing. */
  async function refusingProxy() {
    const asked = [];
    const server = createServer((request, response) => asked.push(request.url) && response.writeHead(403).end("no"));
    server.on("connect", ({ url, headers }, socket) => {
      asked.push(`${url} ${headers["proxy-authorization"]}`);
      socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    return { asked, host: `127.0.0.1:${server.address().port}` };
  }

  test.each([
    ["HTTPS_PROXY", "https", "model.invalid:443 Basic YTpi"],
    ["all_proxy", "https", "model.invalid:443 Basic YTpi"],
    ["http_proxy", "http", "http://model.invalid/chat/completions"],
  ])("in %s is used for %s", async (name, scheme, first) => {
    const { asked, host } = await refusingProxy();
    const env = { AGENT_MODEL: "m", AGENT_MODEL_URL: `${scheme}://model.invalid`, [name]: `a:b@${host}` };
    await expect(askerFor(env).step()).rejects.toThrow("403");
    expect(asked[0]).toBe(first);
  });

  test("is not used for this machine", async () => {
    const { asked, host } = await refusingProxy();
    const model = await serve("chat", DONE);
    await askerFor({ ...model.env, HTTP_PROXY: host }).step();
    expect(asked).toEqual([]);
  });
});

test.each([
  [{ AGENT_MODEL_API: "claude" }, "one of chat, responses, anthropic"],
  [{ AGENT_SILENCE_SECONDS: "5m" }, "AGENT_SILENCE_SECONDS must be a whole number"],
  [{ HTTPS_PROXY: "ftp://user:password@proxy.invalid" }, /^HTTPS_PROXY must be(?!.*password)/],
])("the setting %j is refused", (setting, message) => {
  expect(() => askerFor({ AGENT_MODEL: "m", AGENT_MODEL_URL: "https://model.invalid", ...setting })).toThrow(message);
});
