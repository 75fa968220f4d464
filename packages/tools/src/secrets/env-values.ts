// Picks the values of an env file that look secret, and finds them in text.

import { findEach, type Span } from "./span.ts";

export interface EnvValue {
  value: string;
  what: string;
}

const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*[=:][ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|`([^`]*)`|(.*))/gm;
const SECRET_NAME =
  /(?:pass(?:word|wd|phrase)|secret|token|credentials?|(?:^|[_.-]|api|db|access|private|secret)(?:pass|pwd?|key|pin|salt|auth))(?:$|[_.\d-])/i;
/** TOKEN_TTL and KEY_FILE tell about a secret, and are none. Nor is SORT_KEY. */
const ABOUT_A_SECRET =
  /(?:cache|sort|primary|partition|routing|storage)_key$|[_.-](?:url|uri|host|domain|path|file|dir|name|user|username|type|mode|provider|method|header|prefix|ttl|timeout|length|limit|alg\w*|expir\w*|enabled)(?:[_.-]in)?$/i;
/** Masking one of these would only blot out the project's own code. */
const EVERYDAY_VALUE =
  /^(?:false|development|production|staging|testing|local(?:host)?|default|example|postgres(?:ql)?|mysql|redis|admin|guest|password|secret|change[-_]?me|123456|\$\{?\w+\}?|\$\(.*|[.~]*\/[\w/.-]*\.\w+)$/i;
const SHORTEST = 5;
const LONG_RUN = /[A-Za-z\d]{16,}/g;

/** `development`, `3000` and `https://example.com` are not among them. */
export function secretValuesOf(envFile: string): EnvValue[] {
  return [...envFile.matchAll(ASSIGNMENT)].flatMap(([, name = "", double, single, backtick, bare = ""]) => {
    const value =
      double?.replace(/\\n/g, "\n").replace(/\\(["\\$])/g, "$1") ?? single ?? backtick ?? bare.replace(/\s#.*/, "");
    const lines = value.split(/\r?\n/).filter((line) => !line.startsWith("-----"));
    const secrets = lines.flatMap((line) => secretsIn(name, line.trim()));
    // A failing test prints a value in quotes, and a request log in a URL.
    const forms = secrets.flatMap((each) => [
      each,
      JSON.stringify(each).slice(1, -1),
      encodeURIComponent(each.toWellFormed()),
    ]);
    return [...new Set(forms)].map((form) => ({ value: form, what: `value of ${name.slice(0, 60)}` }));
  });
}

function secretsIn(name: string, value: string): string[] {
  const isWorthHiding = (text: string) => text.length >= SHORTEST && !EVERYDAY_VALUE.test(text);
  const randomParts = (value.match(LONG_RUN) ?? []).filter((run) => /\d/.test(run) && /\D/.test(run));
  // Of a URL or a connection string, the host and the rest stay readable.
  const passwords = value.matchAll(
    /:\/\/[^\s:/]*:([^\s/]+)@|(?:^|[?&;])\w*(?:password|pwd|secret|token|key)=([^&;]+)/gi,
  );
  const inner = [...passwords].map(([, inUrl, inPair]) => inUrl ?? inPair ?? "");
  if (inner.length > 0 || value.includes("://")) return [...inner, ...randomParts].filter(isWorthHiding);

  // A plain word may be a password, but it is no key or token.
  const isMereWord = /^[a-z]{1,11}$/i.test(value) && !/pass|pw|secret/i.test(name);
  const isNamedSecret = SECRET_NAME.test(name) && !ABOUT_A_SECRET.test(name) && !isMereWord;
  const switches = value.match(/\d(?=[a-z])|[a-z](?=\d)/gi)?.length ?? 0;
  const looksRandom = randomParts.length > 0 || (value.length >= 12 && switches >= 5);
  return isNamedSecret || looksRandom ? [value, ...randomParts].filter(isWorthHiding) : [];
}

/** A short value counts only as a whole word: a PIN is not hidden inside a longer number. */
export function findEnvValues(text: string, values: readonly EnvValue[]): Span[] {
  const isInWord = ({ start, end }: Span) =>
    end - start < 8 && /[A-Za-z\d]/.test(text.charAt(start - 1) + text.charAt(end));
  return values.flatMap(({ value, what }) => findEach(text, value, what)).filter((span) => !isInWord(span));
}
