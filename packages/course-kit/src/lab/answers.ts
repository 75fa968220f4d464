// Separates what a student wrote in ANSWERS.md from the questions, which may have been reworded since they got the file.

export interface Question {
  /** The number in its heading, such as `2` for `## 2`. */
  number: string;
  text: string;
}

const HEADING = /^#{2,3} *(\d+)[.、]? *$/m;
const ASKS = /[?？]/;
/** Two wordings of one paragraph share at least this much of their words. */
const SAME_PARAGRAPH = 0.6;

/** The numbered questions of a blank ANSWERS.md. A file without numbers counts as one question. */
export function questionsIn(blank: string): Question[] {
  const numbered = [...sectionsOf(blank)].filter(([number]) => number !== "");
  return (numbered.length > 0 ? numbered : [["1", blank] as const]).map(([number, text]) => ({
    number,
    text: text.trim(),
  }));
}

/**
 * The answer to each question, by its number. Text under no known heading counts for each question that has no answer.
 * @example answersIn("## 1\n\nWhy?\n\nBecause.", "## 1\n\nWhy?"); // { 1: "Because." }
 */
export function answersIn(written: string, blank: string): Record<string, string> {
  const asked = sectionsOf(blank);
  const anyQuestion = asked.get("1") ?? "";
  const own = new Map(
    [...sectionsOf(written)].map(([number, text]) => [number, withoutQuestion(text, asked.get(number) ?? anyQuestion)]),
  );
  const stray = [...own].flatMap(([number, text]) => (text && (number === "" || !asked.has(number)) ? text : []));
  const questions = questionsIn(blank);
  const isAllAnswered = questions.every(({ number }) => asked.has(number) && own.get(number));
  const answers = questions.map(({ number }, index) => {
    const direct = asked.has(number) ? own.get(number) : "";
    // Stray text is never dropped: when every question has an answer, it goes with the last.
    const extra = !direct || (isAllAnswered && index === questions.length - 1) ? stray : [];
    return [number, [direct, ...extra].filter(Boolean).join("\n\n")] as const;
  });
  return Object.fromEntries(answers.filter(([, text]) => text));
}

export function isAnswered(written: string, blank: string): boolean {
  return Object.keys(answersIn(written, blank)).length > 0;
}

/** The text under each numbered heading. What comes before the first has the key "", and loses its title. */
function sectionsOf(text: string): Map<string, string> {
  const [opening = "", ...rest] = text.replace(/\r\n?/g, "\n").split(HEADING);
  const sections = new Map([["", opening.replace(/^\s*# .*(written answers|书面).*/i, "")]]);
  for (let at = 0; at < rest.length; at += 2) {
    const number = String(Number(rest[at]));
    sections.set(number, `${sections.get(number) ?? ""}${rest[at + 1]}`);
  }
  return sections;
}

function withoutQuestion(text: string, question: string): string {
  const [own, given] = [paragraphsOf(text), paragraphsOf(question)];
  const reworded = startsWithOlderWording(own, given) ? given : [];
  const rest = own.map((paragraph, index) => {
    const [exact] = given.flatMap((each) => afterExactly(paragraph, each) ?? []);
    return exact ?? (reworded[index] ? afterOlderWording(paragraph, reworded[index]) : paragraph);
  });
  return rest.filter(Boolean).join("\n\n").trim();
}

/** What follows `question` in the same paragraph, however the lines are wrapped. Undefined if it starts otherwise. */
function afterExactly(paragraph: string, question: string): string | undefined {
  if (!flat(paragraph).startsWith(flat(question))) return undefined;
  const rest = paragraph.replace(new RegExp(`^(\\s*\\S){${flat(question).length}}`), "").trim();
  // One more question is a part that the course has since removed.
  return /^[^.。\n]*[?？]$/.test(rest) ? "" : rest;
}

/**
 * Whether the first paragraphs are the question in some wording. They must be in the question's languages, in order.
 * An answer that replaced the question is in one language, so it is not mistaken for a question asked in two.
 */
function startsWithOlderWording(own: string[], given: string[]): boolean {
  const languages = given.map(languageOf);
  if (given.length === 0 || String(own.slice(0, given.length).map(languageOf)) !== String(languages)) return false;
  const likeness = given.map((paragraph, index) => overlap(paragraph, own[index] ?? ""));
  const isAllReworded = likeness.every((each) => each < 1) && new Set(languages).size > 1;
  // An answer may repeat the question's words, but it asks nothing.
  const stillAsks = ASKS.test(own[given.length - 1] ?? "") || !ASKS.test(given.at(-1) ?? "");
  return isAllReworded || (stillAsks && (likeness.at(-1) ?? 0) >= SAME_PARAGRAPH);
}

/** What was typed straight after an older wording of `question`, with no blank line between. */
function afterOlderWording(paragraph: string, question: string): string {
  const sentences = (text: string) =>
    text.match(/.*?(?:[.?!](?=\s|$)|[。？！]|$)/gs)?.filter((each) => each.trim()) ?? [];
  const extra = sentences(paragraph).slice(sentences(question).length);
  const known = new Set(wordsOf(question));
  const isAsked = (text: string) => {
    const words = wordsOf(text);
    return /[?？]$/.test(text) || words.filter((word) => known.has(word)).length === words.length;
  };
  return extra
    .slice(extra.findLastIndex(isAsked) + 1)
    .join("")
    .trim();
}

function overlap(a: string, b: string): number {
  const [one, other] = [new Set(wordsOf(a)), new Set(wordsOf(b))];
  return [...one].filter((word) => other.has(word)).length / (one.size || 1);
}

const paragraphsOf = (text: string) =>
  text.split(/\n[ \t]*\n/).flatMap((each) => (each.trim() ? each.replace(/^\n+/, "").trimEnd() : []));
const wordsOf = (text: string) => text.toLowerCase().match(/\p{Script=Han}|[a-z\d]+/gu) ?? [];
const languageOf = (text: string) => (/\p{Script=Han}/u.test(text) ? "zh" : "en");
const flat = (text: string) => text.replace(/\s+/g, "");
