import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { encodeMessage, forkSession, MASK, openSession } from "#lab";
import { calling, log, logFile, result, user } from "./support.ts";

test("longest-first: a secret that holds another is masked whole", () => {
  const secrets = Object.freeze(["password", "password-of-the-database"]);
  const { message } = JSON.parse(encodeMessage(user("password-of-the-database, password"), secrets));
  expect(message).toEqual(user(`${MASK}, ${MASK}`));
});

test("fork: starts a new log from the first turns of another", () => {
  const messages = [user("one"), calling("a"), result("a"), user("two"), user("three")];
  const from = logFile(log(...messages));

  for (const [turns, kept] of [
    [0, 0],
    [1, 3],
    [2, 4],
    [9, 5],
  ]) {
    const to = logFile();
    forkSession(from, to, turns);
    expect(openSession(to).messages, `${turns} turns`).toEqual(messages.slice(0, kept));
  }
});

test("fork-safely: changes neither the source nor a file that exists", () => {
  const torn = `${log(user("one"))}{"type":"mess`;
  const [from, taken] = [logFile(torn), logFile(log(user("other work")))];

  forkSession(from, logFile(), 1);
  expect(() => forkSession(from, taken, 1)).toThrow("EEXIST");
  expect(readFileSync(from, "utf8")).toBe(torn);
  expect(readFileSync(taken, "utf8")).toBe(log(user("other work")));
});
