// Masks the secrets in whatever leaves for a model: private keys, tokens, passwords in URLs, and env files' values.

import { countLineFeeds } from "../core/cut.ts";
import { envFilesOf } from "../workspace/workspace.ts";
import { type EnvValue, findEnvValues, secretValuesOf } from "./env-values.ts";
import { findPrivateKeys } from "./private-keys.ts";
import { applyMasks, type Span, tidySpans } from "./span.ts";
import { TOKEN_SIGNS, tokenFinder } from "./tokens.ts";

/** Longer than any private key. */
const KEY_CHARACTERS = 32 * 1024;
const FRESH_MS = 10;
const KEY_LINES = 500;
const LONGEST_HELD = 1024 * 1024;

/** One for each request. A tool that cuts text, or matches it, masks it first: half a secret cannot be recognised. */
export class Masker {
  readonly #envValues: () => readonly EnvValue[];
  #values: { list: readonly EnvValue[]; readAt: number } | undefined;
  /** The last file that held no secret. A read gives it back twice, and it need not be searched again. */
  #cleanFile: string | undefined;
  #sawWholeFiles = false;

  constructor(envValues: () => readonly EnvValue[]) {
    this.#envValues = envValues;
  }

  /** Text of any origin, which may start or end inside a key. */
  async mask(text: string): Promise<string> {
    if (text === this.#cleanFile || text === "") return text;
    const spans = (await this.finder(text, !this.#sawWholeFiles))(text);
    return spans.length > 0 ? applyMasks(text, spans) : text;
  }

  /** Every string in a result. What holds no secret is given back as it is. */
  async maskAll<T>(value: T): Promise<T> {
    const strings = stringsIn(value, []).filter((text) => text !== this.#cleanFile);
    // One look at them all together clears a listing of thousands.
    const together = strings.join("\n");
    if (strings.length > 1 && (await this.mask(together)) === together && !together.includes("-----")) return value;
    const masked = new Map<string, string>();
    for (const text of new Set(strings)) {
      const shown = await this.mask(text);
      if (shown !== text) masked.set(text, shown);
    }
    return masked.size > 0 ? (replaceStrings(value, masked) as T) : value;
  }

  /** A file's whole text. The result stage then need not guess whether a window of base64 lay in a key. */
  async maskFile(text: string): Promise<string> {
    this.#sawWholeFiles = true;
    const shown = await this.mask(text);
    if (shown === text) this.#cleanFile = text;
    return shown;
  }

  /** A file's text as it is read. Whatever lies well before `firstLine` is not wanted, and passes as it is. */
  async *maskChunks(chunks: Iterable<string> | AsyncIterable<string>, firstLine = 1): AsyncGenerator<string> {
    let linesToSkip = firstLine - KEY_LINES;
    let held = "";
    for await (const chunk of chunks) {
      if (linesToSkip > 0) linesToSkip -= countLineFeeds(chunk);
      if (linesToSkip > 0) {
        yield chunk;
        continue;
      }
      const end = safeCut(held);
      if (end > 0) yield await this.maskFile(held.slice(0, end));
      held = held.slice(end) + chunk;
    }
    yield await this.maskFile(held);
  }

  /** Gives a function that finds the secrets in `text`, or without it in any text. */
  async finder(text?: string, mayStartInside = false): Promise<(text: string) => Span[]> {
    const findTokens = await tokenFinder(text);
    const values = this.#currentValues();
    return (text) =>
      tidySpans([...findEnvValues(text, values), ...findPrivateKeys(text, mayStartInside), ...findTokens(text)]);
  }

  /** A request may wait or run for minutes, and the user may change an env file meanwhile. */
  #currentValues(): readonly EnvValue[] {
    const now = performance.now();
    if (!this.#values || now - this.#values.readAt > FRESH_MS) this.#values = { list: this.#envValues(), readAt: now };
    return this.#values.list;
  }

  /** Regular expressions, one of which matches in every file that has a secret. They hold no whole secret. */
  get signs(): string[] {
    const values = this.#currentValues();
    const hex = (character: string) => `\\x{${character.codePointAt(0)?.toString(16)}}`;
    const starts = values.map(({ value }) =>
      [...value]
        .slice(0, Math.min(value.length / 2, 4))
        .map(hex)
        .join(""),
    );
    return ["PRIVATE KEY", "PuTTY-User-Key", ...TOKEN_SIGNS, ...new Set(starts)];
  }
}

/** Gives a function for the secret values of the env files that `isProtected`, as they are at each call. */
export function envValuesOf(root: string, isProtected: () => (path: string) => boolean): () => EnvValue[] {
  let known = { versions: "", values: [] as EnvValue[] };
  return () => {
    const files = envFilesOf(root);
    const versions = files.map(({ path, version }) => `${path} ${version}`).join("\n");
    if (versions === known.versions) return known.values;
    const covers = isProtected();
    known = { versions, values: files.flatMap((file) => (covers(file.path) ? secretValuesOf(file.read()) : [])) };
    return known.values;
  };
}

/** Where text can be cut without cutting a secret: at a line's end, before any key that is still open. */
function safeCut(text: string): number {
  const begin = text.lastIndexOf("-----BEGIN");
  const isOpen = begin > text.lastIndexOf("-----END") && text.length - begin < KEY_CHARACTERS;
  const lineEnd = text.lastIndexOf("\n", isOpen ? begin : text.length) + 1;
  if (lineEnd > 0 || text.length < LONGEST_HELD) return lineEnd;
  const limit = isOpen ? begin : text.length;
  return Math.max(text.lastIndexOf('"', limit), text.lastIndexOf(" ", limit), 0) || limit;
}

function stringsIn(value: unknown, found: string[]): string[] {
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

/** Whether a settings file, such as .env or .npmrc, holds anything that would be masked. */
export async function holdsSecret(text: string): Promise<boolean> {
  return secretValuesOf(text).length > 0 || (await new Masker(() => []).mask(text)) !== text;
}
