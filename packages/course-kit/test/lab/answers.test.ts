import { expect, test } from "vitest";
import { answersIn, questionsIn } from "../../src/lab/answers.ts";

const EN =
  "A run takes 10 steps. How many times is the question sent to the model, and what does that mean\nfor the cost?";
const ZH = "一次运行走了 10 步。问题一共被发给模型几次？";
const sheet = (first = `${EN}\n\n${ZH}`, second = "Who chooses the path?\n\n路径由谁决定？") =>
  `# 01 Written answers (书面题)\n\nWrite a few sentences. 写几句话。\n\n## 1\n\n${first}\n\n## 2\n\n${second}\n`;
const BLANK = sheet();
const REWORDED = `${EN.replace("sent to", "shown to")}\n\n${ZH.replace("发给", "交给")}`;

test.each([
  ["as it ships", BLANK],
  ["saved on Windows", BLANK.replaceAll("\n", "\r\n")],
  ["wrapped anew", sheet(`${EN.replace("\n", " ")}\n\n${ZH}`)],
  ["with a few other words", sheet(REWORDED).replace("a few sentences", "two lines")],
  ["with other English", sheet(`Count the requests of a long task.\n\n${ZH}`)],
  ["with another question", sheet("Count the requests of a long task.\n\n数一数长任务有多少请求。")],
  ["with a question since removed", `${BLANK}\n## 3\n\nName a tool.\n\n举一个工具。\n`],
  ["with a sentence since removed", sheet(`${EN}\n\n${ZH}这对费用意味着什么？`)],
])("a blank sheet %s has no answers", (_, text) => expect(answersIn(text, BLANK)).toEqual({}));

test.each([
  ["under the question", `${EN}\n\n${ZH}\n\nTen.\n\n    for (;;)`, "Ten.\n\n    for (;;)"],
  ["on the next line", `${EN}\n\n${ZH}\n十次。`, "十次。"],
  ["on the same line", `${EN}\n\n${ZH}十次。`, "十次。"],
  ["between the languages", `${EN}\n\nTen.\n\n${ZH}`, "Ten."],
  ["straight after the English", `${EN}\nTen.\n\n${ZH}`, "Ten."],
  ["under an older wording", `${REWORDED}\n\nTen.`, "Ten."],
  ["straight after an older wording", `${REWORDED}\nTen.`, "Ten."],
  [
    "in the question's place, and in its words",
    "The question is sent to the model 10 times.",
    "The question is sent to the model 10 times.",
  ],
  ["in the place of the Chinese", `${EN}\n\n问题一共被发给模型 10 次。`, "问题一共被发给模型 10 次。"],
])("finds an answer %s", (_, first, answer) => expect(answersIn(sheet(first), BLANK)).toEqual({ 1: answer }));

test("text under no heading counts for each question", () => {
  expect(answersIn("Ten, and the model.", BLANK)).toEqual({ 1: "Ten, and the model.", 2: "Ten, and the model." });
  expect(answersIn("1. Why?\nBecause.\n", "1. Why?\n")).toEqual({ 1: "Because." });
  expect(questionsIn(BLANK).map(({ number }) => number)).toEqual(["1", "2"]);
});
