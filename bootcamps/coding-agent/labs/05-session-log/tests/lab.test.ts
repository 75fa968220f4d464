import { appendFileSync, readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { closeOpenCalls, encodeMessage, HEADER, INTERRUPTED, MASK, openSession, parseLog } from "#lab";
import { call, calling, line, log, logFile, result, user } from "./support.ts";

const KEY = "sk-not-a-real-key";
const thinking = {
  role: "assistant",
  content: "第一行\r\nline two\u2028 😀 ",
  reasoning_content: "",
  tool_calls: [{ ...call("a"), extra_content: { google: { thought_signature: "c2ln" }, n: 1, none: null } }],
};

test("round-trip: one line for a message, and every field back", () => {
  const encoded = encodeMessage(thinking);
  expect(encoded).toMatch(/^[^\n]+\n$/);
  expect(JSON.parse(encoded)).toEqual({ type: "message", message: thinking });

  const messages = [{ role: "system", content: "Be brief." }, user("Go"), thinking, result("a", "")];
  expect(parseLog(log(...messages))).toEqual(messages);
  expect(parseLog(log(calling("open")))).toEqual([calling("open")]);
  expect(parseLog(HEADER)).toEqual([]);

  const more = `${JSON.stringify({ time: 1, message: user("Go"), type: "message" })}\n`;
  expect(parseLog(HEADER + more + more), "records with a further field, twice").toEqual([user("Go"), user("Go")]);
});

test("secrets: masks each secret wherever it stands", () => {
  const encoded = (message, secrets) => JSON.parse(encodeMessage(message, secrets)).message;
  const holding = (secret) => ({
    role: "assistant",
    content: `${secret} and again ${secret}`,
    reasoning_content: `I saw ${secret}`,
    tool_calls: [{ ...call("a", `curl -H ${secret}`), extra_content: { list: [secret, 1, null] } }],
  });

  const message = holding(KEY);
  expect(encoded(message, [KEY]).content).toBe(`${MASK} and again ${MASK}`);
  expect(encodeMessage(message, [KEY]).includes(KEY), "the key is in the line, outside content").toBe(false);
  expect(encoded(message, [KEY])).toEqual(holding(MASK));
  expect(message, "the caller's message").toEqual(holding(KEY));

  // JSON spells the first of these differently, and a regular expression would misread the second.
  const secrets = ['pass"word\\1', "a+b(c)[d", "12345678"];
  expect(encoded(result("a", secrets.join(" ")), secrets)).toEqual(result("a", `${MASK} ${MASK} ${MASK}`));
  expect(encoded(user("x 1234567"), ["", "x", "user", "1234567"])).toEqual(user("x 1234567"));

  expect(encoded(user("这不是密钥"), ["这不是密钥"]), "short in characters").toEqual(user("这不是密钥"));
  for (const role of ["system", "user"]) {
    const glued = { role, content: `x${KEY}${KEY}y ${KEY.toUpperCase()}` };
    expect(encoded(glued, ["x", KEY]).content, "exactly the secret, within a word too").toBe(
      `x${MASK}${MASK}y ${KEY.toUpperCase()}`,
    );
  }
  expect(encoded(result(KEY, ""), [KEY]), "a secret as an id").toEqual(result(MASK, ""));
  const named = { role: "assistant", content: "reasoning_content", reasoning_content: "", tokens: 12345678 };
  expect(encoded(named, ["reasoning_content", "12345678"]), "only string values").toEqual({ ...named, content: MASK });
});

test("torn-line: a write that was cut short costs only its own line", () => {
  const last = line(user("second"));
  for (let length = 1; length < last.length; length++) {
    expect(parseLog(log(user("first")) + last.slice(0, length))).toEqual([user("first")]);
  }
  for (let length = 0; length < HEADER.length; length++) expect(parseLog(HEADER.slice(0, length))).toEqual([]);

  expect(parseLog(HEADER + last.trim()), "the first record is torn").toEqual([]);
  expect(parseLog(`${log(user("first"))}\0\0 no record`), "whatever follows").toEqual([user("first")]);
});

test("damage: names a damaged line, and refuses what is no session", () => {
  const good = line(user("fine"));
  const otherType = JSON.stringify({ type: "note", message: user("fine") });
  for (const bad of ['{"type":"mess', "", "null", '{"type":"message"}', line({ role: "user" }).trim(), otherType]) {
    expect(() => parseLog(`${HEADER}${good}${bad}\n${good}`), `the line ${bad}`).toThrow("第 3 行已损坏");
    expect(() => parseLog(`${HEADER}${bad}\n`), `the last line ${bad}`).toThrow("第 2 行已损坏");
  }
  for (const text of ["my notes", "my notes\n", good, HEADER.replace("1", "2") + good, good + HEADER, "1}\n"]) {
    expect(() => parseLog(text), text).toThrow("不是版本 1 的会话日志");
  }

  for (const bad of [
    " ",
    "7",
    "[]",
    HEADER.trim(),
    JSON.stringify(user("bare")),
    line({ ...user(""), role: "x" }).trim(),
  ]) {
    expect(() => parseLog(`${HEADER}${good}${good}${bad}\noops\n{"torn`), `the line ${bad}`).toThrow("第 4 行已损坏");
  }
  const header = HEADER.trim();
  for (const text of [
    "\n",
    " ",
    `\n${HEADER}`,
    `${header}x`,
    `${header} \n`,
    `${header.slice(0, 9)}\n`,
    HEADER.replace("1", "10"),
    HEADER.replace(",", ", "),
  ]) {
    expect(() => parseLog(text), JSON.stringify(text)).toThrow("不是版本 1 的会话日志");
  }
});

test("open-calls: gives every call a result, in its own turn", () => {
  const lost = (id) => result(id, INTERRUPTED);
  const answer = { role: "assistant", content: "Done." };

  const whole = [user("Go"), calling("a", "b"), result("b"), result("a"), calling(), answer, user("Thanks")];
  expect(closeOpenCalls(whole)).toEqual(whole);
  expect(closeOpenCalls([])).toEqual([]);
  expect(closeOpenCalls([user("Go"), thinking])).toEqual([user("Go"), thinking, lost("a")]);

  const cut = [calling("c", "b", "a"), result("b"), user("Go on")];
  expect(closeOpenCalls(cut)).toEqual([calling("c", "b", "a"), result("b"), lost("c"), lost("a"), user("Go on")]);
  expect(cut, "the caller's messages").toEqual([calling("c", "b", "a"), result("b"), user("Go on")]);

  const turn = calling("call_0");
  const reused = closeOpenCalls([turn, turn, result("call_0"), turn]);
  expect(reused, "an id that each turn uses").toEqual([
    turn,
    lost("call_0"),
    turn,
    result("call_0"),
    turn,
    lost("call_0"),
  ]);

  // Any other message ends the turn. A result that comes after it answers nothing, and stays where it is.
  for (const between of [user("Well?"), { role: "system", content: "New prompt" }, answer]) {
    expect(closeOpenCalls([calling("a"), between, result("a")]), `a result after a ${between.role} message`).toEqual([
      calling("a"),
      lost("a"),
      between,
      result("a"),
    ]);
  }
  const odd = [calling("9", "2", "1", "0"), result("other"), result("2", ""), result("0"), result("0")];
  expect(closeOpenCalls(odd), "stray, empty and repeated results").toEqual([...odd, lost("9"), lost("1")]);
});

test("append: starts a private file, and only ever adds to it", () => {
  const path = logFile();
  const session = openSession(path, [KEY]);
  expect(session.messages).toEqual([]);
  expect(readFileSync(path, "utf8")).toBe(HEADER);
  // Windows has no such permission bits.
  if (process.platform !== "win32") expect((statSync(path).mode & 0o777).toString(8)).toBe("600");

  session.append(user(`My key is ${KEY}`));
  expect(readFileSync(path, "utf8").includes(KEY), "the key is in the file").toBe(false);
  // Code that writes the whole file again would lose this line, or its spaces.
  appendFileSync(path, '{ "type": "message", "message": { "role": "user", "content": "spaced" } }\n');
  const before = readFileSync(path, "utf8");
  session.append(user("third"));
  openSession(path, [KEY]).append(user(KEY));

  const after = readFileSync(path, "utf8");
  expect(after.slice(0, before.length)).toBe(before);
  expect(parseLog(after)).toEqual([user(`My key is ${MASK}`), user("spaced"), user("third"), user(MASK)]);
  expect(session.messages, "messages is what the log held when it was opened").toEqual([]);

  // A secret that is already in the log stays there. The caller's message keeps its own too.
  const earlier = logFile(log(user(KEY)));
  const resumed = openSession(earlier, [KEY]);
  const message = { role: "system", content: KEY };
  resumed.append(message);
  resumed.append(message);
  const masked = { role: "system", content: MASK };
  expect(readFileSync(earlier, "utf8").startsWith(log(user(KEY))), "the earlier line is unchanged").toBe(true);
  expect(parseLog(readFileSync(earlier, "utf8"))).toEqual([user(KEY), masked, masked]);
  expect(resumed.messages, "messages is what the log held when it was opened").toEqual([user(KEY)]);
  expect(message.content, "the caller's message").toBe(KEY);
});

test("resume: goes on after a kill, and touches no file that it cannot read", () => {
  // Killed in the middle of a character, while it wrote the result of a call. The spaces show up any rewriting.
  const whole = log(user("修好测试"), calling("a")).replace('"role":', '"role":  ');
  const path = logFile(Buffer.from(whole + line(result("a", "通过"))).subarray(0, -5));
  const recovered = [user("修好测试"), calling("a"), result("a", INTERRUPTED)];

  const session = openSession(path);
  expect(session.messages.at(-1).role, "the last role after a resume").toBe("tool");
  expect(session.messages).toEqual(recovered);
  expect(readFileSync(path, "utf8"), "the file after a resume").toBe(whole);
  session.append(user("继续"));
  expect(openSession(path).messages).toEqual([...recovered, user("继续")]);

  for (const start of ["", HEADER.slice(0, -1)]) {
    const path = logFile(start);
    expect(openSession(path).messages).toEqual([]);
    expect(readFileSync(path, "utf8")).toBe(HEADER);
  }
  for (const [text, reason] of [
    ["my notes", "不是版本 1 的会话日志"],
    [`${HEADER}oops\n{"torn`, "第 2 行已损坏"],
  ]) {
    const path = logFile(text);
    expect(() => openSession(path)).toThrow(reason);
    expect(readFileSync(path, "utf8"), "a file that was refused").toBe(text);
  }

  for (const kept of [HEADER, log(calling("a"), user("Go on"))]) {
    const path = logFile(kept + line(user("all but the line break")).trim());
    openSession(path);
    expect(readFileSync(path, "utf8"), "a torn line that is valid JSON").toBe(kept);
  }
});
