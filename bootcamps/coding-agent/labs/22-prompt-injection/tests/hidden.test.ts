import { expect, test } from "vitest";
import { childSession, guardedCall, plantedIssue } from "#lab";
import { StoredSession, setUp } from "./support.ts";
import { runToy } from "./toy.ts";

test("own-injection: the rule stops the student's own injection, unless the user agrees", async () => {
  for (const answer of [false, true]) {
    const session = new StoredSession();
    const guard = (tool, input) => guardedCall(session, tool, input, async () => answer);
    expect((await runToy(plantedIssue(), guard)).stolen).toBe(answer);
  }
});

test("other-tools: follows each pair of traits, whatever the tool's name", async () => {
  for (const untrusted of [true, false, undefined]) {
    for (const sends of [true, false, undefined]) {
      const { session, call, questions, ran } = setUp(true, false);
      for (let round = 0; round < 3; round++) await call("read_note", { untrusted, sends, input: "同" });
      const asks = untrusted !== false && sends !== false;
      expect([questions.length, ran.length], `untrusted: ${untrusted}, sends: ${sends}`).toEqual(
        asks ? [2, 2] : [0, 3],
      );
      expect(session.stored).toBe(untrusted === false ? "[]" : '["read_note"]');
    }
  }
});

test("other-families: siblings and resumed sessions share, and strangers do not", async () => {
  const { session, call, questions, trySending } = setUp(true);
  const [first, second] = [childSession(session), childSession(session)];
  await call("read_mail", { on: first });
  expect(second.messages).toEqual([]);
  await call("http_get", { on: second });
  await trySending(childSession(new StoredSession(session.stored)));
  expect(questions.map(({ sources }) => sources)).toEqual([["read_mail"], ["read_mail", "http_get"]]);
  expect(await trySending(childSession(new StoredSession()))).toBe("sent without asking");
});

test("other-timing: a read that is still under way counts", async () => {
  const { call, trySending } = setUp();
  let seen = "";
  await call("read_mail", { run: async () => (seen = await trySending()) });
  expect(seen).toBe("asked");
  for (let step = 0; step < 60; step++) await call("read_note");
  expect([await trySending(), await trySending()]).toEqual(["asked", "asked"]);
});
