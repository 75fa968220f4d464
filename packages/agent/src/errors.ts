// The errors that a user is meant to read, each in both languages.

export type Language = "en" | "zh";
export type Text = Record<Language, string>;

export class AgentError extends Error {
  readonly text: Text;

  constructor(en: string, zh: string) {
    super(en);
    this.text = { en, zh };
  }
}

/** A request to the model failed. */
export class ModelError extends AgentError {
  /** Whether the very same request could succeed later. */
  readonly temporary: boolean;
  /** The Retry-After header, as it came. */
  readonly retryAfter?: string | null;
  readonly status?: number;
  /** The provider stopped the reply at a limit. */
  readonly cutOff?: boolean;

  constructor(en: string, zh: string, details: Partial<Omit<ModelError, keyof AgentError>> = {}) {
    super(en, zh);
    this.temporary = details.temporary ?? false;
    this.retryAfter = details.retryAfter;
    this.status = details.status;
    this.cutOff = details.cutOff;
  }
}

/** Anything that was thrown, as text. The tools' own errors carry a Chinese label already. */
export function textOf(error: unknown): Text {
  if (error instanceof AgentError) return error.text;
  const message = error instanceof Error ? error.message : String(error);
  return { en: message, zh: message };
}
