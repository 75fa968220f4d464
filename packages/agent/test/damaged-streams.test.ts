import { expect, test } from "vitest";
import { ModelError } from "../src/errors.ts";
import { encodeMessage, HEADER, parseLog } from "../src/session-log.ts";
import { askerFor } from "./support/asker.ts";
import { APIS, EVENTS, objection, STREAM_ERROR, sse } from "./support/wire.ts";

// For a longer search: SEED=7 ROUNDS=500
const SEED = Number(process.env.SEED ?? 26);
const ROUNDS = Number(process.env.ROUNDS ?? 25);
const IDS = ["a", "a", "b", "", "functions.read_file:0"];
const NAMES = ["read_file", "read_file", "", "read file<|channel|>", "x".repeat(80)];
const ARGUMENTS = ['{"path":"文😀"}', "", '{"path":', "[]", "null", '"{}"', '{"a":"\\ud83d"}', '{"a":1e999}'];
const JUNK = [null, -1.5, "", "\ud83d", [], [[]], {}, true];

test.each(APIS)("over %s, no cut, repeat or damage counts as whole or spoils a later request", async (api) => {
  let seed = SEED;
  const below = (limit: number) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const pick = (list) => list[below(list.length)];
  function withJunk(value) {
    if (typeof value !== "object" || value === null || below(8) === 0) return pick(JUNK);
    const key = pick([...Object.keys(value), "extra"]);
    return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: withJunk(value[key]) });
  }

  /** The bytes of a reply that says "doomed" if it must be refused. */
  function damaged(): Buffer {
    const kind = below(8);
    const calls = Array.from({ length: below(4) }, () => [pick(IDS), pick(NAMES), pick(ARGUMENTS)]);
    const events = EVENTS[api]({ say: kind < 2 ? "doomed" : pick(["", " ", "好😀", "half \ud83d"]), calls });
    const at = below(events.length - 1);
    if (kind === 1) events.splice(at, 0, STREAM_ERROR[api]("overloaded"));
    if (kind === 2) events.splice(at, 0, ...events.slice(at, at + 1 + below(4)));
    if (kind === 3) events.splice(at, 1);
    if (kind === 4 || kind === 5) events[at + (kind % 2)] = withJunk(events[at + (kind % 2)]);
    const bytes = Buffer.from(sse(events));
    if (kind === 6) bytes[below(bytes.length)] = below(256);
    return kind === 0 ? bytes.subarray(0, below(bytes.length - 2)) : bytes;
  }

  const refused = [];
  let isHealthy = false;
  async function fetch(_url, { body }) {
    refused.push(objection(api, JSON.parse(body)) ?? []);
    const bytes = isHealthy ? Buffer.from(sse(EVENTS[api]({ say: "Well." }))) : damaged();
    const cut = below(bytes.length + 1);
    return new Response(ReadableStream.from([bytes.subarray(0, cut), bytes.subarray(cut)]));
  }

  let [used, retried] = [0, 0];
  for (let round = 0; round < ROUNDS; round++) {
    const env = { AGENT_MODEL_API: api, AGENT_MODEL: "m", AGENT_MODEL_URL: "http://127.0.0.1" };
    const { step, session, retries } = askerFor(env, undefined, { fetch });
    isHealthy = false;
    for (const _ of [1, 2, 3]) {
      const reply = await step().catch((error) => (error instanceof ModelError ? undefined : Promise.reject(error)));
      expect(reply?.content ?? "").not.toContain("doomed");
      used += Number(reply !== undefined);
    }
    // As after --resume.
    session.messages = parseLog(HEADER + session.messages.map((message) => encodeMessage(message)).join(""));
    isHealthy = true;
    expect([(await step()).content, refused.flat()], `round ${round}`).toEqual(["Well.", []]);
    expect(Object.values(session.state.usage).map(Number).every(Number.isFinite)).toBe(true);
    retried += retries.length;
  }
  expect([used > ROUNDS, retried > ROUNDS / 2]).toEqual([true, true]);
});
