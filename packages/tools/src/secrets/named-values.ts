// Finds the secrets that have no format of their own, by the name that they stand beside.

import { unescape as percentDecoded } from "node:querystring";
import { findEach, type Span } from "./masks.ts";

/** A secret that was read from a protected file. It is masked wherever it turns up. */
export interface KnownValue {
  value: string;
  what: string;
}

// Names. These three are matched against a name's words in lower case, such as "db_password" for dbPassword.
const SECRET_NAME =
  /pass(?:word|wd|phrase)|secret(?!ar)|token(?!i[sz])|(?:^|_)(?:credentials?|authorization|bearer|(?:api|app|db|access|private)?(?:pass|pwd?|key|pin|salt|auth))(?![a-z])/;
const PASSWORD_NAME = /pass|pw|secret/;
/** TOKEN_TTL and KEY_FILE describe a secret, and hold none. Nor does SORT_KEY. */
const ABOUT_A_SECRET =
  /public|hashed|(?:cache|sort|primary|partition|routing|storage|idempotency|pub|object|row|site)_?key$|(?:page|next|continuation|cancel\w*)_token$|_(?:url|uri|host|domain|path|file|dir|sock|id|name|user|username|type|mode|provider|method|header|prefix|ttl|timeout|length|limits?|alg\w*|expir\w*|enabled|hash|digest|fingerprint|arn)(?:_in)?$/;

function wordsOf(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[.-]/g, "_")
    .toLowerCase();
}

function isSecretName(name: string): boolean {
  const words = wordsOf(name);
  return SECRET_NAME.test(words) && !ABOUT_A_SECRET.test(words);
}

/** Whether a variable of the environment has a secret's name, or holds a URL with a password. */
export function isSecretVariable(name: string, value: string): boolean {
  return isSecretName(name) || /:\/\/[^\s/]*:[^\s/]+@/.test(value);
}

// Values: what tells a random one from a word, a name or a path.
/** Letters and digits that alternate, or letter case that changes faster than in camelCase. */
const MIXED = "[A-Za-z][0-9!#$%^&*@]+[A-Za-z]|[0-9][A-Za-z]+[0-9]|[a-z][A-Z]{2,}[a-z]|[A-Z][a-z][A-Z]";
const IS_MIXED = new RegExp(MIXED);
/** Runs of letters that English words hardly ever have. */
const UNPRONOUNCEABLE = /[^aeiouy]{4}|[aeiouy]{3}|q(?!u)|[jvz][^aeiouy]|[^aeiouy][jxz]|[iuy][hwy]|([ahijkquwxy])\1/i;
const SHORTEST_RANDOM = 12;
const PATH = /^(?:[.~]*\/|[A-Z]:\\)[\w/\\.@-]*$/;

/** Whether a machine made `value` up: under half of it can be read as words, or its digits are scattered all over. */
function looksRandom(value: string): boolean {
  if (value.length < SHORTEST_RANDOM || !IS_MIXED.test(value)) return false;
  const switches = value.match(/\d(?=[a-z])|[a-z](?=\d)/gi)?.length ?? 0;
  const isWord = (run: string) => /[aeiouy]/i.test(run) && !UNPRONOUNCEABLE.test(run);
  const words = (value.match(/[A-Z]?[a-z]{3,}|[A-Z]{4,}(?![a-z])/g) ?? []).filter(isWord);
  // In a name, a new word starts about every five characters. Random text changes case or kind twice as often.
  const pieces = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)?.length ?? 0;
  const characters = value.replace(/[^A-Za-z\d]/g, "").length;
  return words.join("").length < characters / 2 || switches >= Math.max(5, characters / 6) || pieces > characters * 0.4;
}

/** Whether `value` could be an ordinary word, number or name in code, such as `bookshop`, `8080` or `dev-user2`. */
export function looksLikeWord(value: string): boolean {
  if (value.length > 32 || /\p{L}{17}|\d\p{L}+\d/u.test(value)) return false;
  return /^[\p{L}\d]+(?:[-_. ][\p{L}\d]+)*$/u.test(value) && !looksRandom(value);
}

// In any text: a secret's name, then only punctuation, then a random value.
const NAME_PART = "pass|pwd?|secret|token|key|auth|bearer|credential|密码|密钥|令牌";
/** What may stand between a name and its value, as in `"key": "`, `KEY"] = '`, `key: string = "` or `Key" value="`. */
const GAP_MARK = "[ \\t\"'`:=>,(\\]*|?：]";
const GAP_WORD = "value|string|str|default|is|basic";
const GAP = `(?:${GAP_MARK}|\\\\+["']|\\b[br](?=["'])|\\b(?:${GAP_WORD})\\b){1,40}`;
const YAML_BLOCK = ": [|>][-+]?";
/** The value may start the next line: after "=", ":" or ",", under "value:" as in Kubernetes, or in a block of YAML. */
const NEXT_LINE = `(?:[ "']*[:=,(]\\s*?\\n[-+ \\t]*(?=["'])|["',\\r]*\\n[-+ \\t]*(?="?value\\b)|${YAML_BLOCK}\\r?\\n[-+]?)`;
const AFTER_NAME = new RegExp(`[\\w-]{0,40}(?![\\w-])(?<gap>${NEXT_LINE}?${GAP})`, "iy");
const NAME_PARTS = new RegExp(NAME_PART, "gi");
const QUOTED_VALUE = /[!#-&(-[\]-_a-~]{12,4096}/y;
/** Without quotes, a value also ends at a bracket, a comma, a semicolon, or the next parameter of a URL. */
const BARE_VALUE = /(?:[\w!#$%*+./=?@^~-]|&(?![\w.-]+=|&)){12,4096}/y;
/** But a setting's value that fills the rest of its line may hold such marks, as a password generator's often does. */
const LINE_VALUE =
  /(?<=^[-+ \t]{0,40}(?:export )?[\w.-]{1,100}(?:=|: +))(?!\S{0,128};\w+=)[!#-&(-_a-~]{12,128}(?<![;,.(){}[\]])(?=\r?$)/my;
/** A URL, a version, a checksum, a placeholder, or code. */
const NO_VALUE = /:\/\/|^v?\d+\.\d+\.|^sha\d+[-:]|[$#%]\{|\{\{|^[$%<]\w+[%>]?$|^[\w$]+\(.*\)$/;

/** A file that has such a secret matches one of these. They suit both JavaScript and ripgrep. */
export const NAMED_SIGNS: readonly string[] = [
  `(?i:${NAME_PART})[\\w-]*${YAML_BLOCK}`,
  `(?i:(?:${NAME_PART})[a-z0-9_-]*(?:${GAP_MARK}|\\\\|${GAP_WORD})+)[!-~]*(?:${MIXED})`,
  `^[-+ \\t]*(?:["']|"?(?i:value)${GAP_MARK})(?:${GAP_MARK}|(?i:${GAP_WORD}))*[!-~]*(?:${MIXED})`,
];

export function findNamedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  let searchedUpTo = 0;
  for (const { 0: part, index } of text.matchAll(NAME_PARTS)) {
    AFTER_NAME.lastIndex = index + part.length;
    const gap = index < searchedUpTo ? undefined : AFTER_NAME.exec(text)?.groups?.gap;
    if (gap === undefined) continue;
    const start = AFTER_NAME.lastIndex;
    const isQuoted = /["'`]$/.test(gap);
    const valueBy = (pattern: RegExp) => Object.assign(pattern, { lastIndex: start }).exec(text)?.[0];
    const value = (isQuoted ? valueBy(QUOTED_VALUE) : (valueBy(LINE_VALUE) ?? valueBy(BARE_VALUE)))?.replace(/\.$/, "");
    if (!value) continue;
    const end = start + value.length;
    // Otherwise a long run of "key=key=…" would be read again for each name in it.
    if (value.length > 100) searchedUpTo = end;
    if (!looksRandom(value) || NO_VALUE.test(value) || isWordyPath(value)) continue;
    if (!isQuoted && isCode(gap.replace(/^: [|>]/, ""), value, text.charAt(end))) continue;
    const before = text.slice(Math.max(index - 60, 0), start - gap.length);
    if (/\P{ASCII}/u.test(part) || endsInSecretName(before, gap)) spans.push({ start, end, what: "secret" });
  }
  return spans;
}

/** Whether a value with no quotes is an argument, a call or a variable, as in `key = pkcs8P256Key`. */
function isCode(gap: string, value: string, next: string): boolean {
  const isVariable = /^[\w$.]+$/.test(value) && /Key|Token|Secret|Passw|^[a-z][A-Za-z]{3,}\./.test(value);
  return isVariable || /[,(|?]/.test(gap) || /[([]/.test(next);
}

function endsInSecretName(text: string, gap: string): boolean {
  const [, lead, name = ""] = /([^\w-]?)([\w-]*)$/.exec(text) ?? [];
  // The next item of a list belongs to the name only if that is an option, such as "--api-key".
  if (/,\s*\n[^a-z]*$/i.test(gap) && !name.startsWith("-")) return false;
  // A bare "key" is mostly that of a map, except in a URL. After a slash, a name is a file's or a package's.
  return /^keys?$/i.test(name) ? lead === "?" || lead === "&" : isSecretName(name) && lead !== "/";
}

/** Base64 can start with a slash too, but has no long stretch without both cases. */
function isWordyPath(value: string): boolean {
  const isBase64 = (name: string) => looksRandom(name) && /[a-z]/.test(name) && /[A-Z]/.test(name);
  return PATH.test(value) && !value.split(/[/\\]/).some(isBase64);
}

// In a protected file: any value that has a secret's name, and any random value.
const QUOTED = /(?:""(?="))?"(?<double>(?:\\.|[^"\\])*)"|(?:''(?='))?'(?<single>[^']*)'|`(?<backtick>[^`]*)`/.source;
const SETTINGS = [
  // Env files, YAML, TOML, INI and properties; .npmrc puts "//host/:" before a name.
  `^[ \\t]*(?:(?:export|set)[ \\t]+|- |//\\S*:|')?(?<name>[\\w.-]+)'?[ \\t]*[=:][ \\t]*(?:[|>][-+]?\\r?\\n(?!.*(?:=.|: ))|\\[\\s*(?=["']))?(?:${QUOTED}|(?<bare>.*))`,
  // JSON, inline tables, and PHP's define().
  `(?<![\\w.-])(?<name>[\\w.-]+)(?:["'][ \\t]*(?::|=>?)|(?<=\\(\\s?['"]\\w+)["'],|(?<=[{,] ?\\w+) ?[=:])[ \\t]*(?:${QUOTED})`,
  // A URL on a line of its own, as in .git-credentials; XML; and .netrc.
  "^(?<bare>\\w+://\\S+)",
  "<(?<name>\\w+)>(?<bare>[^<\\n]+)</",
  "(?:^|\\blogin \\S+)[ \\t]*(?<name>password)[ \\t]+(?<bare>[^\\s=:]\\S*)",
  // A line of .pgpass, a file that is one word, and a list's item or a line that is one word.
  "^[^\\s:#]+:(?:\\d+|\\*):[^\\s:]+:[^\\s:]+:(?<password>\\S+)",
  "(?<![^])\\s*(?<password>[^\\s=:<]+)\\s*(?![^])",
  "^[ \\t]*(?:- )?[\"']?(?<bare>[\\w+/.-]{16,}=*)[\"']?,?\\r?$",
].map((source) => new RegExp(source, "gm"));
const PEM_BLOCK = /^-----BEGIN [^\n]*\n[\w\s+/=:,-]*?^-----END .*/gm;
/** Masking one of these would only hide parts of the project's own code. */
const EVERYDAY_VALUE =
  /^(?:false|development|production|staging|testing|local(?:host)?|default|example|postgres(?:ql)?|mysql|redis|admin|guest|password|secret|change[-_]?me|123456|\$\{?\w+\}?|\$\(.*)$/i;
const SHORTEST = 5;

/** The secrets in a protected file's text. `development`, `3000` and `https://example.com` are not among them. */
export function secretValuesOf(fileText: string): KnownValue[] {
  // formats.ts finds keys without knowing them, and a certificate is public.
  const text = fileText.replace(/^\uFEFF/, "").replace(PEM_BLOCK, "");
  const known = new Map<string, KnownValue>();
  for (const { groups = {} } of SETTINGS.flatMap((pattern) => [...text.matchAll(pattern)])) {
    const { double, single, backtick, bare = "", password, name = password ? "password" : "" } = groups;
    const unescaped = double?.replace(/\\n/g, "\n").replace(/\\(["\\$])/g, "$1");
    const value = password ?? unescaped ?? single ?? backtick ?? bare.replace(/\s#.*/, "");
    const lines = value.split(/\r?\n/).filter((line) => !line.startsWith("-----"));
    const what = name ? `value of ${name.slice(0, 60)}` : "secret";
    for (const secret of lines.flatMap((line) => secretsIn(name, line.trim()))) {
      // A failing test prints a value in quotes, and a request log prints it in a URL.
      for (const form of [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed())]) {
        if (!known.has(form)) known.set(form, { value: form, what });
      }
    }
  }
  return [...known.values()];
}

function secretsIn(name: string, value: string): string[] {
  if (isWordyPath(value)) return [];
  const isWorthHiding = (text: string) => text.length >= SHORTEST && !EVERYDAY_VALUE.test(text);
  const randomParts = (value.match(/[A-Za-z\d]{16,}/g) ?? []).filter(
    (run) => looksRandom(run) || (/\d{3}/.test(run) && /\D/.test(run)),
  );
  // Of a URL or a connection string, the host and the rest stay readable.
  const passwords = value.matchAll(
    /:\/\/[^\s:/]*:([^\s/]+)@(?!sha256:)|(?:^|[?&;])\w*(?:password|pwd|secret|token|key)=([^&;]+)|(?<=\S) password=(\S+)/gi,
  );
  const inner = [...passwords].flatMap(([, inUrl, inPair, inList]) =>
    // A driver decodes the password of a URL, and its errors may print that form.
    inUrl ? [inUrl, percentDecoded(inUrl)] : (inPair ?? inList ?? ""),
  );
  if (inner.length > 0 || value.includes("://")) return [...inner, ...randomParts].filter(isWorthHiding);
  if (/(?:^|_)(?:sha\d*|commit|revision|version|digest)$/.test(wordsOf(name))) return [];

  const isSecret =
    (isSecretName(name) && canBeSecret(wordsOf(name), value)) || (!/\s/.test(value) && looksRandom(value));
  return [...(isSecret ? [value] : []), ...randomParts].filter(isWorthHiding);
}

/** A password can be anything. A key or a token is never a plain word, an amount, or another secret's name. */
function canBeSecret(name: string, value: string): boolean {
  const lastWord = name.replace(/_?\d+$/, "").replace(/.*_/s, "");
  if (/^\d+$/.test(value)) return SECRET_NAME.test(lastWord) && !name.endsWith("tokens");
  if (PASSWORD_NAME.test(name)) return true;
  return !/^[a-z]{1,11}$/i.test(value) && !/^(?:[a-z]{1,8}_){1,2}(?:token|key)$/.test(wordsOf(value));
}

/** A short value counts only as a whole word, so that a PIN is not hidden inside a longer number. */
export function findKnownValues(text: string, values: readonly KnownValue[]): Span[] {
  const isInWord = ({ start, end }: Span) =>
    end - start < 8 && /[A-Za-z\d]/.test(text.charAt(start - 1) + text.charAt(end));
  return values.flatMap(({ value, what }) => findEach(text, value, what)).filter((span) => !isInWord(span));
}
