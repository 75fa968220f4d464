import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { closeOpenCalls, encodeMessage, HEADER, INTERRUPTED, MASK, openSession, parseLog } from "#lab";
import { calling, line, log, logFile, result, user } from "./support.ts";

const lost = (id) => result(id, INTERRUPTED);

test("other-secrets: masks other secrets in other places", () => {
  const secrets = ["tiny", "two\nlines here", "密钥密钥密钥密钥", " $&.*^$ ", "tool_call_id"];
  const holding = (words) => ({ ...result(words[0], words.join("")), extra: [[{ deep: words }], true, 0, "tiny"] });
  const encoded = encodeMessage(holding(secrets.slice(1)), secrets);

  expect(encoded).toMatch(/^[^\n]+\n$/);
  expect(parseLog(HEADER + encoded)).toEqual([holding([MASK, MASK, MASK, MASK])]);
});

test("other-damage: names the first damaged line of a long log", () => {
  const good = line(user("one\ntwo\u2029three"));
  expect(parseLog(HEADER + good.repeat(40))).toHaveLength(40);
  for (const bad of ['"text"', good.trim() + good.trim(), line({ role: "tool", content: "no id" }).trim(), "\t"]) {
    expect(() => parseLog(`${HEADER}${good.repeat(10)}${bad}\n${good}${bad}\n`), bad).toThrow("第 12 行已损坏");
  }
  for (const text of ['{"version":1,"type":"session"}\n', HEADER.slice(1), HEADER.replace("}", ',"a":1}')]) {
    expect(() => parseLog(text), text).toThrow("不是版本 1 的会话日志");
  }
});

test("other-turns: closes the calls of several turns, and a second pass changes nothing", () => {
  const turns = [
    [[result("x")], []],
    [
      [calling("3", "constructor", "1", "2"), result("1")],
      ["3", "constructor", "2"],
    ],
    [[calling("x", "y"), result("3"), result("y", "")], ["x"]],
    [[user("Go on"), result("x")], []],
    [[calling("y")], ["y"]],
  ];
  const messages = turns.flatMap(([turn]) => turn);
  const copy = structuredClone(messages);
  const repaired = turns.flatMap(([turn, open]) => [...turn, ...open.map(lost)]);

  expect(closeOpenCalls(messages)).toEqual(repaired);
  expect(messages).toEqual(copy);
  expect(closeOpenCalls(repaired)).toEqual(repaired);
});

test("other-kills: resumes a log that was cut at any of many bytes", () => {
  const messages = [user("😀 改"), calling("a"), result("a", "好")];
  const whole = [0, 1, 2, 3].map((count) => log(...messages.slice(0, count)));
  const bytes = Buffer.from(whole[3]);
  const ends = whole.map((text) => Buffer.byteLength(text));

  for (const length of [1, ...ends.flatMap((end) => [end - 9, end - 5, end - 1, end])]) {
    const count = Math.max(
      ends.findLastIndex((end) => end <= length),
      0,
    );
    const held = [...messages.slice(0, count), ...(count === 2 ? [lost("a")] : [])];
    const path = logFile(bytes.subarray(0, length));

    const session = openSession(path);
    expect(readFileSync(path, "utf8"), `cut at byte ${length}`).toBe(whole[count]);
    session.append(user("继续"));
    expect(session.messages).toEqual(held);
    expect(openSession(path).messages).toEqual([...held, user("继续")]);
  }
});
