import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { askerFor } from "./support/asker.ts";
import { EDITS_FREELY, project } from "./support/run.ts";
import { KEY } from "./support/stand-in.ts";
import { APIS, EVENTS, STREAM_ERROR, serve } from "./support/wire.ts";

const READ = { think: "first", say: "我看看", calls: [["c1", "read_file", '{"path":"a.txt"}']] };
const WRITE = { say: "Half", calls: [["c1", "write_file", '{"path":"new.txt","content":""}']] };

describe.each(APIS)("over %s", (api) => {
  test("a turn outlives a broken call and a reply that failed, whose write never runs", async () => {
    const { run, root } = project({ "a.txt": "the word" }, EDITS_FREELY);
    const failed = { events: [...EVENTS[api](WRITE).slice(0, api === "anthropic" ? -2 : -1), STREAM_ERROR[api](KEY)] };
    const broken = { calls: [["c1", "read_file", '{"path": "a.t']] };
    const model = await serve(api, broken, failed, READ, { say: "Done." });
    const { code, screen } = await run(["go"], model.env);

    expect([code, model.refused, existsSync(join(root, "new.txt"))]).toEqual([0, [], false]);
    expect(screen).toMatch(/INVALID_INPUT[\s\S]*broke off: \[key\][\s\S]*我看看[\s\S]*Done\.[\s\S]*300 in, 21 out/);
    expect(JSON.stringify(model.requests.at(-1))).toMatch(/not valid JSON.*Call the tool again.*the word/);
  });

  test.each([
    ["an unknown reason", "whatever", "broke off"],
    ["a length limit", { chat: "length", responses: "max_output_tokens", anthropic: "max_tokens" }[api], "half way"],
  ])("a reply that ends with %s is not used", async (_, finish, message) => {
    const model = await serve(api, { ...WRITE, finish });
    await expect(askerFor(model.env).step()).rejects.toThrow(message);
  });

  test.each([
    ["a status", () => ({ status: 400, body: '{"error":{"message":"prompt is too long: 9 tokens > 8 maximum"}}' })],
    ["an event", () => ({ events: [STREAM_ERROR[api]("Your input exceeds the context window of this model.")] })],
  ])("an overflow that comes as %s is compacted, also when the summary's request overflows", async (_, overflow) => {
    const model = await serve(api, (body) => (JSON.stringify(body).length > 9000 ? overflow() : { say: "Short." }));
    const talk = (n) => [
      { role: "assistant", content: "words ".repeat(400) },
      { role: "user", content: `request ${n}` },
    ];
    const { step } = askerFor(model.env, [
      { role: "user", content: "the task" },
      ...[1, 2, 3, 4, 5, 6, 7].flatMap(talk),
    ]);
    await step();
    expect(JSON.stringify(model.requests.at(-1))).toMatch(/the task.*Summary of the earlier.*request 7/);
    expect(model.refused).toEqual([]);
  });

  test("sends no key that was not set for it", async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"]) vi.stubEnv(name, "private");
    const model = await serve(api, { say: "Hi." });
    await askerFor({ ...model.env, AGENT_MODEL_KEY: "" }).step();
    expect(JSON.stringify(model.headers)).not.toMatch(/private|authorization|api-key/);
  });
});

test("responses: nothing is stored, tools are not strict, and encrypted reasoning goes back before its call", async () => {
  const model = await serve("responses", READ, { say: "Done." });
  const { step } = askerFor(model.env);
  await step();
  await step();
  expect(model.headers[1].authorization).toBe(`Bearer ${KEY}`);
  expect(model.requests[1]).toMatchObject({
    store: false,
    include: ["reasoning.encrypted_content"],
    tools: [{ type: "function", name: "read_file", strict: false }],
    input: [
      { role: "system" },
      { role: "user" },
      { type: "reasoning", encrypted_content: "signed first" },
      { type: "message", role: "assistant", phase: "commentary", content: [{ text: "我看看" }] },
      { type: "function_call", call_id: "c1" },
      { type: "function_call_output", call_id: "c1" },
    ],
  });
});

test("responses: llama.cpp's events, which lack several fields, are read", async () => {
  const item = { type: "function_call", call_id: "fc_1", name: "read_file", arguments: "" };
  const reasoning = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "" };
  const events = [
    { type: "response.created", response: { id: "resp_1", status: "in_progress" } },
    ...[reasoning, item].map((item) => ({ type: "response.output_item.added", item })),
    { type: "response.function_call_arguments.delta", delta: "{}", item_id: "fc_1" },
    { type: "response.output_item.done", item: reasoning },
    { type: "response.output_item.done", item: { ...item, status: "completed", arguments: "{}" } },
    { type: "response.completed", response: { status: "completed" } },
  ];
  const model = await serve("responses", { events });
  const { step } = askerFor(model.env);
  expect((await step()).tool_calls).toMatchObject([{ id: "fc_1", function: { name: "read_file", arguments: "{}" } }]);
  await step();
  expect(model.refused).toEqual([]);
});

test("anthropic: the prompt is marked for the cache, and signed thinking goes back in its order", async () => {
  const model = await serve("anthropic", READ, { say: "Done." });
  const { step } = askerFor({ ...model.env, AGENT_MODEL_URL: model.origin });
  await step();
  await step();
  const cache_control = { type: "ephemeral" };
  const thinking = { type: "thinking", thinking: "first", signature: "signed first" };
  expect(model.headers[1]).toMatchObject({ "x-api-key": KEY, "anthropic-version": "2023-06-01" });
  expect(model.requests[1]).toMatchObject({
    system: [{ text: "Work.", cache_control }],
    messages: [
      { role: "user", content: [{ text: "go", cache_control }] },
      { content: [thinking, { type: "redacted_thinking", data: "opaque" }, { text: "我看看" }, { type: "tool_use" }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "c1", cache_control }] },
    ],
  });
});

test("a session goes on over each other protocol, and reasoning goes only to the one that it came from", async () => {
  const { run } = project({ "a.txt": "a" });
  for (const [n, api] of ["anthropic", "responses", "chat", "anthropic"].entries()) {
    const model = await serve(api, { ...READ, think: api }, { think: api, say: "Done." });
    const { code } = await run(n > 0 ? ["--resume", "more"] : ["go"], model.env);
    const signed = new Set(JSON.stringify(model.requests[0]).match(/signed \w+/g));
    expect([code, model.refused, [...signed]]).toEqual([0, [], n === 3 ? ["signed anthropic"] : []]);
  }
});

test("a signature that the server no longer accepts is left out", async () => {
  const refuseSigned = (body) =>
    JSON.stringify(body).includes("signed") ? { status: 400, body: "Invalid signature in thinking block" } : READ;
  const { step } = askerFor((await serve("anthropic", refuseSigned)).env);
  await step();
  expect((await step()).content).toBe("我看看");
});
