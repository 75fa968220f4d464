// The result stage. Whatever leaves for a model passes through here once, and no host adds or drops anything.

import { fitResult } from "../core/cut.ts";
import { ToolError } from "../core/errors.ts";

interface OutcomeBase {
  /** The id of this request's audit records. */
  id: string;
  /** The outcome as a model should read it, within the context budget. */
  text: string;
  warnings: string[];
}

export interface Success extends OutcomeBase {
  ok: true;
  result: unknown;
  error?: undefined;
}

export interface Failure extends OutcomeBase {
  ok: false;
  error: { code: string; message: string; hint?: string; details?: Record<string, unknown> };
  result?: undefined;
}

export type Outcome = Success | Failure;

/** What a tool gave back, before it is fit to leave. */
export interface Answer {
  result: unknown;
  text: string;
}

/** Turns a tool's answer, or an error, into what the caller and the model get. */
export function toOutcome(id: string, answer: Answer | ToolError, warnings: string[]): Outcome {
  if (!(answer instanceof ToolError)) {
    const text = fitResult(answer.text, "To see them, ask for a smaller part.");
    return { ok: true, id, result: answer.result, text, warnings };
  }
  const { code, message, hint, details } = answer;
  const error = { code, message, ...(hint && { hint }), ...(details && { details }) };
  return { ok: false, id, error, text: fitResult(errorText(answer), "To see them, ask for less."), warnings };
}

/** The code, the message, the hint, then each detail that is text, such as a command's output so far. */
export function errorText({ code, message, hint, details = {} }: ToolError): string {
  const texts = Object.entries(details).filter(([, value]) => typeof value === "string" && value !== "");
  const sections = texts.map(([name, text]) => `${name}:\n${text}`);
  return [`${code}: ${message}`, ...(hint ? [`Hint: ${hint}`] : []), ...sections].join("\n");
}
