// The model client that lab 15 supplies. It is no part of the exercise, so it is tested here and not marked.
import { expect, test } from "vitest";
import { endpointModel } from "../../../bootcamps/coding-agent/labs/15-agent-loop/solution/src/endpoint.ts";
import { serveEndpoint } from "../../../bootcamps/coding-agent/labs/15-agent-loop/tests/endpoint.ts";

const completion = (message, finish_reason = "stop") => ({ body: { choices: [{ message, finish_reason }] } });
const settings = (AGENT_MODEL_URL?, AGENT_MODEL_KEY?) => ({ AGENT_MODEL: "m", AGENT_MODEL_URL, AGENT_MODEL_KEY });
const empty = { messages: [], tools: [] };

test("sends back the fields that a provider wants back, also after the reply was saved as JSON", async () => {
  const call = (id) => ({ id, type: "function", function: { name: "read_file", arguments: "{}" } });
  const extra_content = { google: { thought_signature: "c2ln" } };
  const turns = [
    {
      role: "assistant",
      content: "",
      reasoning_content: "先读",
      tool_calls: [{ ...call("a"), extra_content }, call("b")],
    },
    { role: "assistant", content: "Done.", reasoning_content: "", extra_content },
  ];
  const plain = { role: "assistant", content: "Plain." };
  const answers = [...turns, { ...plain, reasoning_content: null, refusal: null }, plain];
  const { url, requests } = await serveEndpoint(...answers.map((message) => completion(message)));
  const model = endpointModel(settings(url));

  const replies = [await model(empty), await model(empty), await model(empty)];
  await model({ messages: JSON.parse(JSON.stringify(replies)), tools: [] });

  expect(requests[3].body.messages).toEqual([...turns, plain]);
});

test("accepts calls with no id, and arguments as an object or left out", async () => {
  const tool_calls = [
    { function: { name: "read_file", arguments: { path: "a.txt" } } },
    { id: "", function: { name: "list_files" } },
  ];
  const { url } = await serveEndpoint(completion({ tool_calls }), completion({ tool_calls }));
  const model = endpointModel(settings(url));

  const calls = [...(await model(empty)).calls, ...(await model(empty)).calls];

  expect(calls.slice(0, 2)).toMatchObject([{ arguments: '{"path":"a.txt"}' }, { arguments: "{}" }]);
  expect(new Set(calls.map(({ id }) => id)).size).toBe(4);
});

test.each([
  [{ status: 401, body: "Unknown key test-key" }, "401: Unknown key [key]"],
  [{ status: 307, headers: { location: "/elsewhere" }, body: "" }, "answered 307"],
  [{ body: "<html>" }, "not JSON"],
  [{ body: { choices: [] } }, "not a chat completion"],
  [completion({ content: "I will now" }, "length"), "cut off"],
  [completion({ content: "I will now" }, "error"), "did not end well"],
])("explains the response %j", async (response, reason) => {
  const { url } = await serveEndpoint(response);
  await expect(endpointModel(settings(url, "test-key"))(empty)).rejects.toThrow(reason);
});

test("gives up on an endpoint that stays silent", async () => {
  const { url } = await serveEndpoint({ status: "silent" });
  await expect(endpointModel(settings(url), 300)(empty)).rejects.toThrow("waited 300 ms");
});

test("refuses wrong settings before any request", () => {
  expect(() => endpointModel(settings())).toThrow("Set AGENT_MODEL_URL");
  expect(() => endpointModel(settings("localhost:8000"))).toThrow("must be an http or https URL");
  expect(() => endpointModel(settings("http://model.invalid", "key"))).toThrow("only over https");
  expect(() => endpointModel(settings("https://model.invalid", "two\nlines"))).toThrow("AGENT_MODEL_KEY holds");
});
