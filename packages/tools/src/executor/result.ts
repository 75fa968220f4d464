// The result stage. Whatever leaves for a model passes through here once, and no host adds or drops anything.

import { cutText, fitResult, less, RESULT_BUDGET, sizeOf, WARNINGS_ROOM } from "../core/cut.ts";
import { escapeLine, ToolError } from "../core/errors.ts";
import type { Masker } from "../secrets/masker.ts";
import type { ToolImage } from "../tool.ts";

interface OutcomeBase {
  /** The id of this request's audit records. */
  id: string;
  /** All that a model needs to read, warnings included, within the budget. */
  text: string;
  warnings: string[];
}

export interface Success<Result = unknown> extends OutcomeBase {
  ok: true;
  result: Result;
  /** For a host that can show them to its model. */
  images?: ToolImage[];
  error?: undefined;
}

export interface Failure extends OutcomeBase {
  ok: false;
  error: { code: string; message: string; hint?: string; details?: Record<string, unknown> };
  result?: undefined;
  images?: undefined;
}

export type Outcome<Result = unknown> = Success<Result> | Failure;

/** What a tool returned, before it is masked and cut. */
export interface Answer {
  result: unknown;
  text: string;
  images?: ToolImage[];
}

/** Room for the "[Warning: …]" around each warning, and for its share of the "And N more" line. */
const MARKS_BYTES = 20;

/** `toOutcome`, with secrets masked first. The result is masked already, since its text was made from it. */
export async function toMaskedOutcome(
  id: string,
  answer: Answer | ToolError,
  warnings: string[],
  masker?: Masker,
): Promise<Outcome> {
  if (!masker) return toOutcome(id, answer, warnings);
  try {
    const shown = await masker.maskAll(warnings);
    if (!(answer instanceof ToolError))
      return toOutcome(id, { ...answer, text: await masker.mask(answer.text) }, shown);
    const [reason, hint, details] = await masker.maskAll([answer.reason, answer.hint, answer.details] as const);
    return toOutcome(id, new ToolError(answer.code, reason, { hint, details }), shown);
  } catch {
    const reason = "The outcome could not be checked for secrets, and is withheld";
    return toOutcome(id, new ToolError("TOOL_FAILED", reason), []);
  }
}

/** Turns a tool's answer, or an error, into what the caller and the model get. */
export function toOutcome(id: string, answer: Answer | ToolError, warnings: string[]): Outcome {
  if (!(answer instanceof ToolError)) {
    const { result, text, images = [] } = answer;
    return { ok: true, id, result, text: textFor(text, warnings), warnings, ...(images.length > 0 && { images }) };
  }
  const { code, message, hint, details } = answer;
  const error = { code, message, ...(hint && { hint }), ...(details && { details }) };
  return { ok: false, id, error, text: textFor(errorText(answer), warnings), warnings };
}

/** The text, then the warnings. If both do not fit, the text is cut, so that no warning is lost. */
function textFor(text: string, warnings: readonly string[]): string {
  const advice = "To see them, ask for a smaller part.";
  if (warnings.length === 0) return fitResult(text, advice, RESULT_BUDGET);
  const ending = showWarnings([...new Set(warnings)]);
  const start = fitResult(text, advice, less(RESULT_BUDGET, sizeOf(`\n${ending}`)));
  return `${start}${start === "" || start.endsWith("\n") ? "" : "\n"}${ending}`;
}

/** One line each. They share their room equally, so a long one cannot push out the next. */
function showWarnings(warnings: string[]): string {
  const shown = warnings.slice(0, WARNINGS_ROOM.lines - 2);
  const share = Math.floor(WARNINGS_ROOM.bytes / shown.length) - MARKS_BYTES;
  const lines = shown.map(escapeLine).map((warning) => {
    const start = cutText(warning, { lines: 1, bytes: share });
    return `[Warning: ${start}${start === warning ? "" : "…"}]`;
  });
  if (shown.length < warnings.length) lines.push(`[And ${warnings.length - shown.length} more warnings]`);
  return lines.join("\n");
}

/** The code, the message, the hint, then each detail that is text, such as a command's output so far. */
export function errorText({ code, message, hint, details = {} }: ToolError): string {
  const texts = Object.entries(details).filter(([, value]) => typeof value === "string" && value !== "");
  const sections = texts.map(([name, text]) => `${name}:\n${text}`);
  return [`${code}: ${message}`, ...(hint ? [`Hint: ${hint}`] : []), ...sections].join("\n");
}
