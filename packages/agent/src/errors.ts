// The errors that a user is meant to read, each in both languages.

export type Language = "en" | "zh";
export type Text = Record<Language, string>;

export class AgentError extends Error {
  readonly text: Text;

  constructor(en: string, zh: string) {
    super(en === zh ? en : `${en} (${zh})`);
    this.text = { en, zh };
  }
}

/** The model gave no reply that can be used. */
export class ModelError extends AgentError {}

/** The model's reply was stopped at a length limit or by a content filter. */
export class CutOffError extends ModelError {}

/** The request is larger than the model's context window. */
export class OverflowError extends ModelError {}

/** The time for all attempts together has run out. */
export class DeadlineError extends ModelError {
  constructor() {
    super(
      "The model did not answer in time. To allow more, raise AGENT_SILENCE_SECONDS.",
      "已超过截止时间，模型仍未答完。要多等一会儿，请调高 AGENT_SILENCE_SECONDS。",
    );
  }
}

/** A request failed. Its status tells whether another attempt could succeed. */
export class RequestError extends ModelError {
  /** The HTTP status. There is none if the connection failed or the stream broke. */
  readonly status?: number;
  /** The Retry-After header, as it came. */
  readonly retryAfter?: string | null;

  constructor(text: string | Text, details: { status?: number; retryAfter?: string | null } = {}) {
    const { en, zh } = typeof text === "string" ? { en: text, zh: text } : text;
    super(en, zh);
    this.status = details.status;
    this.retryAfter = details.retryAfter;
  }
}

/** Anything that was thrown, as text. The tools' own errors carry a Chinese label already. */
export function textOf(error: unknown): Text {
  if (error instanceof AgentError) return error.text;
  const message = error instanceof Error ? error.message : String(error);
  return { en: message, zh: message };
}
