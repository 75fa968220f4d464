// A server in memory, which a test plays line by line, and a way to wait that cannot hang.
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { Connection } from "#lab";

/** With `serve`, each request is answered with what it gives. An Error becomes an error reply, and undefined no reply. */
export function fakeServer(serve?: (method: string, params) => unknown) {
  const sent = [];
  let onLine: (line: string) => void;
  let onEnd: (reason: string) => void;
  let crash: (error: unknown) => void;
  const crashed = new Promise<never>((_, reject) => (crash = reject));
  crashed.catch(() => {});
  const say = (message: object) => onLine(JSON.stringify({ jsonrpc: "2.0", ...message }));

  function answer({ id, method, params }): void {
    const result = id === undefined || !method ? undefined : serve?.(method, params);
    if (result instanceof Error) say({ id, error: { code: -32602, message: result.message } });
    else if (result !== undefined) say({ id, result });
  }
  const connection = new Connection({
    send(line) {
      const message = JSON.parse(line);
      sent.push(message);
      // A client that asks without end gets no more replies, so that its test fails and does not hang.
      if (sent.length < 500) Promise.resolve(message).then(answer).catch(crash);
    },
    listen: (...listeners) => void ([onLine, onEnd] = listeners),
    close: async () => {},
  });

  /** As `promise`, but it fails if that is still waiting when the server has nothing more to say. */
  async function soon<T>(promise: Promise<T>): Promise<T> {
    let isSettled = false;
    const racing = Promise.race([promise, crashed]).finally(() => (isSettled = true));
    racing.catch(() => {});
    for (let turn = 0; turn < 20 && !isSettled; turn++) await sleep(0);
    if (!isSettled) throw new Error("it is still waiting (仍在等待)");
    return racing;
  }

  /** Starts `work`, and lets it send. `outcome()` gives its value, or `{ rejected }`. A gap in the starter is thrown on. */
  async function start(work: Promise<unknown>) {
    const caught = work.catch((rejected) => {
      if (String(rejected).includes("EXERCISE_NOT_IMPLEMENTED")) throw rejected;
      return { rejected };
    });
    await Promise.race([caught, sleep(0)]);
    return { sent: sent.at(-1), outcome: () => soon(caught) };
  }

  return {
    connection,
    sent,
    say,
    soon,
    start,
    request: (method: string, params = {}, signal?: AbortSignal) => start(connection.request(method, params, signal)),
    print: (line: string) => onLine(line),
    die: (reason: string) => onEnd(reason),
  };
}

export const tool = (name: string, more = {}) => ({ name, inputSchema: { type: "object" }, ...more });

/** For `toEqual`: a rejection whose message matches. */
export const rejection = (pattern: RegExp) => ({
  rejected: expect.objectContaining({ message: expect.stringMatching(pattern) }),
});
