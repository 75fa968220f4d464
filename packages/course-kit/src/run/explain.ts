// Puts a run's failures in a student's terms, and recognises known pitfalls.
import { existsSync } from "node:fs";
import { join, normalize } from "node:path";
import { readText } from "../lab/files.ts";
import type { Lab } from "../lab/lab.ts";
import { GAP_MARKER, type Localized, type Pitfall, type Suite } from "../lab/manifest.ts";
import { isOwnLine, placeOfExercise, type Work } from "./own-code.ts";
import { clip, locationAt, type Problem, type SourceLocation, STARTER_SOURCE } from "./problem.ts";
import { type Failure, type Fault, failsWith, type RunResult } from "./report.ts";

/** A finished run, and what it ran. */
export interface Attempt extends Work {
  lab: Lab;
  suite: Suite;
  run: RunResult;
  timeoutMs: number;
}

const NOT_WRITTEN: Localized = {
  en: `This part is not written yet (${GAP_MARKER}). Replace its throw with your code.`,
  zh: `这部分还没有写（${GAP_MARKER}）。请把那一行 throw 换成你的代码。`,
};

/** A failure in the student's terms: their own file names, and not those of the scratch copy. */
export function explainFailure(failure: Failure, attempt: Attempt, exercise?: string): Problem {
  const places = placesOf(failure, attempt, exercise);
  if (`${failure.message}${failure.diff}`.includes(GAP_MARKER)) return { message: NOT_WRITTEN, places };
  const tidy = (text: string) => clip(nameInvisible(text).replaceAll(attempt.run.ranFrom, STARTER_SOURCE).trim(), 1000);
  const message = tidy(failure.message);
  // Such a message already quotes the value, and its diff is against a made-up error.
  const diff = /instead of rejecting/.test(message) ? undefined : failure.diff;
  return { message: { en: message, zh: message }, diff: diff && tidy(diff), places };
}

/** As <U+001B>, which no one takes for the six characters \u001b that a correct answer may have to produce. */
function nameInvisible(text: string): string {
  const nameOf = (character: string) => `<U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}>`;
  return text.replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, nameOf);
}

export function explainFault(fault: Fault, attempt: Attempt): Problem {
  const { message, places } = explainFailure(fault, attempt);
  const seconds = attempt.timeoutMs / 1000;
  const messages: Record<Fault["kind"], Localized> = {
    load: { en: `The code could not be loaded: ${message.en}`, zh: `代码无法加载：${message.zh}` },
    unhandled: {
      en: `An error was thrown outside any test. Is an await missing? ${message.en}`,
      zh: `有错误在测试之外抛出，是不是漏了 await？${message.zh}`,
    },
    timeout: {
      en: `Stopped after ${seconds} s. Look for an endless loop, or a promise that never settles.`,
      zh: `运行 ${seconds} 秒后被终止。请检查有没有死循环，或永远不结束的 Promise。`,
    },
    overflow: {
      en: "Stopped for printing too much. Is there a console.log in a loop?",
      zh: "输出太多，已被终止。循环里是不是有 console.log？",
    },
    tampered: {
      en: "The code changes how the tests are run or judged. Leave vitest's state and the built-in prototypes alone.",
      zh: "代码改动了测试的运行或判定方式。请不要改动 vitest 的状态或内置对象的原型。",
    },
    crash: {
      en: `The test process ended early. Does the code exit, or run out of memory?\n${message.en}`,
      zh: `测试进程提前结束。代码是不是主动退出了，或耗尽了内存？\n${message.zh}`,
    },
  };
  // Vitest reports the death of its worker as an unhandled error.
  return { message: messages[fault.message.startsWith("[vitest-pool]") ? "crash" : fault.kind], places };
}

/** A line of the student's own, and the line of the test. Supplied code, such as a helper that builds errors, is passed over. */
function placesOf({ frames }: Failure, attempt: Attempt, exercise = ""): SourceLocation[] {
  const { lab, suite, files, run } = attempt;
  const [own] = frames.flatMap(({ file, line }) =>
    [...files]
      .filter(([path]) => join(run.ranFrom, path) === normalize(file) && isOwnLine(attempt, path, line))
      .map(([path, text]) => locationAt(`${STARTER_SOURCE}/${path}`, text, line)),
  );
  const testFile = `tests/${suite}.test.ts`;
  const inTest = frames.filter(({ file }) => normalize(file) === join(lab.dir, testFile) && existsSync(file));
  const [innermost] = inTest;
  const text = innermost ? readText(innermost.file) : "";
  const [here = [], ...earlier] = callsBackFrom(text, inTest.at(-1)?.line ?? 0);
  // A fault outside any test, such as a crash, is about no function in particular.
  const place =
    own ?? (innermost || exercise ? placeOfExercise(attempt, [...here, exercise, ...earlier.flat()]) : undefined);
  return [place, innermost && locationAt(testFile, text, innermost.line)].filter((each) => each !== undefined);
}

/** The names that each line of a test calls, from `line` back to the start of that test. */
function callsBackFrom(testFile: string, line: number): string[][] {
  const lines = testFile.split("\n").slice(0, line);
  const start = lines.findLastIndex((each) => each.startsWith("test("));
  return lines
    .slice(start)
    .reverse()
    .map((each) => each.match(/\w+(?=\()/g) ?? []);
}

/** The pitfalls that these failures look like. Those that explain every failure go before those that explain some. */
export function likelyPitfalls({ lab, suite, run }: Attempt): Pitfall[] {
  if (suite !== "lab") return [];
  const failed = run.tests.filter((test) => test.outcome === "failed" && !failsWith(test, lab.manifest.marker));
  const fitting = lab.manifest.pitfalls.filter(({ fails, symptom }) => {
    const own = failed.filter(({ id }) => fails.includes(id));
    return own.length === fails.length && (!symptom || own.some((test) => failsWith(test, symptom)));
  });
  // Evidence that fits two pitfalls in the same tests tells neither from the other.
  const where = ({ fails }: Pitfall) => String(fails.toSorted());
  const shown = fitting.filter((pitfall) =>
    fitting.every((other) => other === pitfall || where(other) !== where(pitfall)),
  );
  const exact = shown.filter(({ fails }) => fails.length === failed.length);
  if (exact.length > 0) return exact;
  // Code that fails everything shows many symptoms by chance.
  const somePass = run.tests.some(({ outcome }) => outcome === "passed");
  return somePass ? shown.filter(({ symptom }) => symptom) : [];
}
