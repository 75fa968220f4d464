// Masks the secrets in whatever leaves for a model: private keys, tokens, passwords in URLs, random values beside a
// secret's name, and the values of protected files.

import { countLineFeeds } from "../core/cut.ts";
import { findPrivateKeys, TOKEN_SIGNS, tokenFinder } from "./formats.ts";
import { applyMasks, MASK, type Span, tidySpans } from "./masks.ts";
import { findKnownValues, findNamedSecrets, type KnownValue, NAMED_SIGNS, secretValuesOf } from "./named-values.ts";

/** Longer than any private key. */
const KEY_CHARACTERS = 32 * 1024;
const KEY_LINES = 500;
/** How long one reading of the protected files is used. */
const FRESH_MS = 10;
/** A secret's name can stand this far before its value. */
const NAME_DISTANCE = 1024;
/** A line that is longer than this is masked in parts. */
const LONGEST_HELD = 1024 * 1024;

/** What a masker needs to know about its workspace. workspace-secrets.ts provides it. */
export interface Knowledge {
  /** The secrets that the protected files hold now. */
  values(): readonly KnownValue[];
  /** Finds out whatever `isPublic` needs in order to answer for these values. */
  lookUp?(values: readonly string[]): Promise<void>;
  /** Whether the model has this value already, so that a mask would only get in its way. */
  isPublic?(value: string): boolean;
}

/** Whether a settings file, such as .env or .npmrc, holds anything that would be masked. */
export async function holdsSecret(text: string): Promise<boolean> {
  return secretValuesOf(text).length > 0 || (await new Masker({ values: () => [] }).mask(text)) !== text;
}

/** A file's text with all that would be masked cut out. */
export async function withoutSecrets(text: string): Promise<string> {
  const masked = await new Masker({ values: () => [] }).maskFile(text);
  return masked === text ? text : masked.replace(MASK, "");
}

/** One for each request. A tool that cuts or matches text must mask it first, since half a secret cannot be recognised. */
export class Masker {
  readonly #knowledge: Knowledge;
  readonly #request: unknown;
  #values: { list: readonly KnownValue[]; readAt: number } | undefined;
  /** The last file that held no secret. A read's result and its text both hold it, and it need not be searched again. */
  #cleanFile: string | undefined;
  #sawWholeFiles = false;

  constructor(knowledge: Knowledge, request?: unknown) {
    this.#knowledge = knowledge;
    this.#request = request;
  }

  /** Masks text of any origin, which may start or end inside a key. */
  async mask(text: string): Promise<string> {
    return text === this.#cleanFile ? text : this.#maskAfter("", text);
  }

  /** `before` has been shown already. It is searched too, since it may hold the name that marks a value as a secret. */
  async #maskAfter(before: string, text: string): Promise<string> {
    if (text === "") return text;
    const both = before + text;
    const found = (await this.#candidateFinder(both, !this.#sawWholeFiles))(both);
    if (found.length === 0) return text;
    await this.#knowledge.lookUp?.(valuesAt(both, found));
    const spans = this.#secretsAmong(found, both).filter(({ end }) => end > before.length);
    const inText = spans.map((span) => ({ ...span, start: Math.max(span.start, before.length) }));
    return applyMasks(both, inText).slice(before.length);
  }

  /** Masks every string in a result. A result that holds no secret is given back as it is. */
  async maskAll<T>(value: T): Promise<T> {
    const strings = stringsIn(value).filter((text) => text !== this.#cleanFile);
    // A listing has thousands of strings and seldom a secret, so first search them all in one go.
    const together = strings.join("\n");
    if (strings.length > 1 && (await this.mask(together)) === together && !together.includes("-----")) return value;
    const masked = new Map<string, string>();
    for (const text of new Set(strings)) {
      const shown = await this.mask(text);
      if (shown !== text) masked.set(text, shown);
    }
    return masked.size > 0 ? (replaceStrings(value, masked) as T) : value;
  }

  /** `maskAll` with no exception for what the model has already, since other people read the audit log. */
  maskForLog<T>(value: T): Promise<T> {
    return new Masker({ values: () => this.#currentValues() }).maskAll(value);
  }

  /** Masks a file's whole text. From then on, base64 with no marker around it is known not to be part of a key. */
  async maskFile(text: string): Promise<string> {
    this.#sawWholeFiles = true;
    const shown = await this.mask(text);
    if (shown === text) this.#cleanFile = text;
    return shown;
  }

  /** Masks a file as it is read. Text far above `firstLine` passes unmasked, since the caller will skip it. */
  async *maskChunks(chunks: Iterable<string> | AsyncIterable<string>, firstLine = 1): AsyncGenerator<string> {
    let linesToSkip = firstLine - KEY_LINES;
    let [before, held] = ["", ""];
    this.#sawWholeFiles = true;
    for await (const chunk of chunks) {
      if (linesToSkip > 0) linesToSkip -= countLineFeeds(chunk);
      if (linesToSkip > 0) {
        yield chunk;
        continue;
      }
      const piece = held.slice(0, safeCut(held));
      if (piece !== "") yield await this.#maskAfter(before, piece);
      before = (before + piece.slice(-NAME_DISTANCE)).slice(-NAME_DISTANCE);
      held = held.slice(piece.length) + chunk;
    }
    yield await this.#maskAfter(before, held);
  }

  /** Gives a function that finds the secrets in a whole file. An edit needs one that does not wait. */
  async finder(): Promise<(text: string) => Span[]> {
    const find = await this.#candidateFinder();
    // That function cannot ask git. So ask now about the known values, and about what the edit itself quotes.
    const quoted = stringsIn(this.#request).join("\n");
    const passwords = quoted.match(/(?<=:)[^\s:/@]{4,32}(?=@)/g) ?? [];
    const known = this.#currentValues().map(({ value }) => value);
    await this.#knowledge.lookUp?.([...known, ...valuesAt(quoted, find(quoted)), ...passwords]);
    return (text) => this.#secretsAmong(find(text), text);
  }

  async #candidateFinder(onlyFor?: string, mayStartInside = false): Promise<(text: string) => Span[]> {
    const findTokens = await tokenFinder(onlyFor);
    const values = this.#currentValues();
    // Where two find the same span, the earlier one names the mask.
    return (text) => [
      ...findKnownValues(text, values),
      ...findPrivateKeys(text, mayStartInside),
      ...findTokens(text),
      ...findNamedSecrets(text),
    ];
  }

  #secretsAmong(candidates: Span[], text: string): Span[] {
    return tidySpans(candidates.filter(({ start, end }) => !this.#knowledge.isPublic?.(text.slice(start, end))));
  }

  /** A request may wait or run for minutes, and the user may save a protected file meanwhile. */
  #currentValues(): readonly KnownValue[] {
    if (!this.#values || performance.now() - this.#values.readAt > FRESH_MS) {
      this.#values = { list: this.#knowledge.values(), readAt: performance.now() };
    }
    return this.#values.list;
  }

  /** Patterns for ripgrep, one of which matches in every file that has a secret. They hold no whole secret. */
  get signs(): string[] {
    const escaped = (character: string) => `\\x{${character.codePointAt(0)?.toString(16)}}`;
    const startOf = (value: string) => [...value].slice(0, Math.min(value.length / 2, 4)).join("");
    const starts = this.#currentValues().map(({ value }) => startOf(value).replace(/\W/gu, escaped));
    return ["PRIVATE KEY", "PuTTY-User-Key", ...TOKEN_SIGNS, ...NAMED_SIGNS, ...new Set(starts)];
  }
}

function valuesAt(text: string, spans: readonly Span[]): string[] {
  return [...new Set(spans.map(({ start, end }) => text.slice(start, end)))];
}

/** Where text can be cut without cutting a secret: at a line's end, before any key that is still open. */
function safeCut(text: string): number {
  const lastOf = (pem: string, putty: string) => Math.max(text.lastIndexOf(pem), text.lastIndexOf(putty));
  const begin = lastOf("-----BEGIN", "PuTTY-User-Key-File");
  const isOpen = begin > lastOf("-----END", "Private-MAC") && text.length - begin < KEY_CHARACTERS;
  const lineEnd = text.lastIndexOf("\n", isOpen ? begin : text.length) + 1;
  if (lineEnd > 0 || text.length < LONGEST_HELD) return lineEnd;
  const limit = isOpen ? begin : text.length;
  return Math.max(text.lastIndexOf('"', limit), text.lastIndexOf(" ", limit), 0) || limit;
}

export function stringsIn(value: unknown, found: string[] = []): string[] {
  if (typeof value === "string") found.push(value);
  else if (Array.isArray(value)) for (const item of value) stringsIn(item, found);
  else if (isRecord(value)) for (const entry of Object.entries(value)) stringsIn(entry, found);
  return found;
}

function replaceStrings(value: unknown, masked: ReadonlyMap<string, string>): unknown {
  const replace = (item: unknown) => replaceStrings(item, masked);
  if (typeof value === "string") return masked.get(value) ?? value;
  if (Array.isArray(value)) return value.map(replace);
  return isRecord(value) ? Object.fromEntries(Object.entries(value).map((entry) => entry.map(replace))) : value;
}

function isRecord(value: unknown): value is object {
  return Object.prototype.toString.call(value) === "[object Object]";
}
