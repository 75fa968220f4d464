// Finds the secrets that have a well-known format: tokens, with secretlint's rules; passwords in URLs; and private keys.

import { findEach, type Span } from "./masks.ts";

/** How the formats start. This cheap test comes first: most text has none, and then the library is never loaded. */
const STARTS =
  "gh[pousr]_|github_pat_|glpat-|glc_|glsa_|npm_|xox[a-z]-|xapp-|https://hooks\\.slack|gsk_|hf_|lin_api_|ntn_|SG\\.|" +
  "shp[a-z]{2}_|ops_ey|hv[sbr]\\.|vc[a-z]_|dapi|dckr_pat_|figd_|AKIA|ASIA|" +
  "sk-|[sr]k_(?:live|test)_|whsec_|AIza|GOCSPX-|ya29\\.|pypi-|AGE-SECRET-KEY-|eyJ";
const AWS_SECRET = "(?:SECRET|[Ss]ecret)_?(?:ACCESS|[Aa]ccess)_?(?:KEY|[Kk]ey)[\"']? *(?::|=>?) *[\"']?";
const CANDIDATE = `(?:${STARTS}|${AWS_SECRET})[A-Za-z0-9_+/=.-]{16}`;
/** Not a port before a query, as in "//host:80?to=a@b", and not an image's tag before its digest. */
const URL_PASSWORD = '://([^\\s:/"\'`<>]{0,200}):(?!\\d{2,5}[?#])([^\\s/"`<>]{4,200})@(?!sha\\d+:)';

/** Text that matches none of these holds no token and no password. They suit both JavaScript and ripgrep. */
export const TOKEN_SIGNS: readonly string[] = [CANDIDATE, "://[^ /]*:[^ /]+@"];

const SHORTEST = 16;
const HAS_CANDIDATE = new RegExp(CANDIDATE);
/** Every candidate has one of these near its start. Searching for them first is many times quicker. */
const PREFILTER = /[-_.][\w+/=.-]{16}|A[KSI][Iz][Aa]|eyJ|dapi|ecret|ECRET/g;
const CANDIDATES = new RegExp(`${CANDIDATE}[\\w+/=.-]{0,8192}`, "g");
const URL_PASSWORDS = new RegExp(URL_PASSWORD, "g");
/** A token must start a word. The last letter of a "\n" in a string, of a colour code or of "%3D" is not part of a word. */
const IN_WORD = /(?<!\\|\[[\d;]{0,12}|%[\dA-F])[A-Za-z]$/;
const PLACEHOLDER =
  /^(?:\$\w+|.*[{}].*|\$\(.*|%\(?\w+\)?[%s]?(?<!%[\dA-F]{2}\w*)|\[.*|[*.x…]+|(?:my|your)?[-_]?(?:pass(?:word|wd)?|pwd?))$/i;

/** Formats that secretlint lacks. Model providers' "sk-" keys come in more lengths than it knows, some with dots. */
const OTHER_FORMATS: Record<string, RegExp> = {
  "API key":
    /(?<![a-z\d])sk-(?=[\w.-]{0,200}?[a-z\d]{20}|[\w.-]{0,200}?(?:[a-z]\d+[a-z][\w.-]{0,12}?){3})[\w.-]{31,}[\w-]/gi,
  "aws token": /(?<=secret_?access_?key[^\w+/]{1,9})[a-z\d+/]{40}/gi,
  "Stripe key": /(?<![a-z])(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{24,}/g,
  "Google key": /(?<![A-Za-z\d])(?:AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w-]{50,})/g,
  "PyPI token": /pypi-AgE[\w-]{50,}/g,
  "age key": /AGE-SECRET-KEY-1[A-Z\d]{58}/g,
  "JSON web token": /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{5,}\.[\w-]{20,}/g,
};
/** Our own code finds keys and URLs, even cut ones. And "filter-comments" would let a comment turn masking off. */
const RULES_LEFT_OUT = /-(?:gcp|privatekey|basicauth|database-connection-string|filter-comments)$/;

type TokenFinder = (text: string) => Span[];

let library: Promise<TokenFinder> | undefined;

/** Gives a function that finds tokens. If `text` is given, it is only for that text, and may skip loading secretlint. */
export async function tokenFinder(text?: string): Promise<TokenFinder> {
  if (text !== undefined && !hasCandidate(text)) return urlPasswords;
  library ??= loadLibrary();
  const tokensIn = await library;
  return (text) => [...urlPasswords(text), ...(hasCandidate(text) ? candidatesIn(text, tokensIn) : [])];
}

function hasCandidate(text: string): boolean {
  for (const { index } of text.matchAll(PREFILTER)) {
    if (HAS_CANDIDATE.test(text.slice(Math.max(index - 16, 0), index + 100))) return true;
  }
  return false;
}

function candidatesIn(text: string, tokensIn: TokenFinder): Span[] {
  return [...text.matchAll(CANDIDATES)].flatMap(({ 0: word, index }) => {
    // "task-list/ghp_…" matches at "sk-". Passing on the letter before it lets the rules reject that and still find "ghp_".
    const from = IN_WORD.test(text.slice(Math.max(index - 16, 0), index)) ? index - 1 : index;
    const tokens = tokensIn(text.slice(from, index + word.length));
    return tokens.map(({ start, end, what }) => ({ start: from + start, end: from + end, what }));
  });
}

function urlPasswords(text: string): Span[] {
  if (!text.includes("://")) return [];
  return [...text.matchAll(URL_PASSWORDS)].flatMap(({ 0: whole, 1: user, 2: password = "", index }) => {
    const end = index + whole.length - "@".length;
    if (password === user || PLACEHOLDER.test(password)) return [];
    return { start: end - password.length, end, what: "password" };
  });
}

/** The part of secretlint's rule interface that these rules use. Its own runner costs more than a whole read. */
interface Rule {
  meta: { id: string };
  create(context: object, options: object): { file(source: { content: string; filePath: string }): void };
}

async function loadLibrary(): Promise<TokenFinder> {
  const preset = await import("@secretlint/secretlint-rule-preset-recommend");
  let reports: { what: string; secret: string }[] = [];
  const rules = (preset.rules as unknown as Rule[]).filter(({ meta }) => !RULES_LEFT_OUT.test(meta.id));
  const scanners = rules.map(({ meta, create }) => {
    const what = `${meta.id.replace(/.*-rule-/, "")} token`;
    const context = {
      // A message's values hold the secret itself.
      createTranslator: () => (_id: string, values: Record<string, string>) => Object.values(values),
      report: ({ message }: { message: string[] }) => reports.push(...message.map((secret) => ({ what, secret }))),
    };
    return create(context, { enableIDScanRule: true });
  });
  return (word) => {
    reports = [];
    for (const scanner of scanners) scanner.file({ content: word, filePath: "" });
    const known = reports.flatMap(({ what, secret }) => (secret.length < SHORTEST ? [] : findEach(word, secret, what)));
    const others = Object.entries(OTHER_FORMATS).flatMap(([what, format]) => findMatches(word, format, what));
    return [...known, ...others];
  };
}

/** A line of a key is 64 characters wide, or 70 from OpenSSH. */
const WIDTHS = [64, 70];
const FULL_LINE = /[A-Za-z\d+/]{64}/;
/** A marker, or the end of a line: a real one, or a "\n" in a string. */
const BREAK = /-----(BEGIN|END) ([A-Z\d ]{1,40})-----|\n|(?:\\{1,4}r)?\\{1,4}n|$/g;
/** What may stand before a line of a key: "path:12:", a line number or a hunk's header; then diff, comment and quote marks. */
const LEAD = /^(?:.*[:-]\d+[:-]| *\d+[\t:|→]|@@.*@@)?[-+\s>#*/"'`]*$/;
const HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): /;
const LEAD_CHARACTERS = 300;
const LONG_RUN = /(?<!^(?=\+))[A-Za-z\d+/]{40,}=*/g;

interface Line extends Span {
  /** Whether nothing but marks stands before its base64. */
  standsAlone: boolean;
}

/**
 * Goes line by line, since a key may stand in a diff, a string or a log.
 * @param mayStartInside The text may be cut from the middle of a key, so lines of a key's width count without a marker.
 */
export function findPrivateKeys(text: string, mayStartInside: boolean): Span[] {
  const spans = text.includes("PuTTY-User-Key-File") ? puttyKeys(text) : [];
  if (!text.includes("PRIVATE KEY") && !(mayStartInside && FULL_LINE.test(text))) return spans;

  let block: "private" | "public" | undefined;
  // `row` collects consecutive lines of base64, and `previous` is the last line that did not join it. Both are held
  // back, because an END marker further on may show that they belong to a key, or to a certificate.
  let row: Span[] = [];
  let previous: Line | undefined;
  const endRow = (isKey: boolean) => {
    if (isKey) for (const line of row) spans.push(line);
    row = [];
  };
  let nextStart = 0;
  for (const { 0: found, 1: edge, 2: label = "", index } of text.matchAll(BREAK)) {
    const start = nextStart;
    nextStart = index + found.length;
    const content = text.slice(start, index);
    if (content === "" && !edge) continue;
    const line = base64AtEnd(content, start);
    // The shell's `echo $KEY` turns line feeds into spaces, and a test runner may cut a line short.
    if (block === "private") for (const run of findMatches(content, LONG_RUN, "private key", start)) spans.push(run);
    if (block !== "public" && continues(row.at(-1), line, text, block === "private")) {
      row.push(line);
      previous = undefined;
    } else if (!(content.length < LEAD_CHARACTERS && LEAD.test(content)) && !HEADER.test(content)) {
      endRow(block === "private" || mayStartInside);
      previous = line;
      if (block === "private" && !line.standsAlone) block = undefined;
    }
    if (edge) {
      const isPrivate = label.includes("PRIVATE KEY");
      if (edge === "END" && isPrivate && previous?.standsAlone) row.push(previous);
      endRow(block === "private" || (edge === "END" ? isPrivate : mayStartInside));
      previous = undefined;
      block = edge === "END" ? undefined : isPrivate ? "private" : "public";
    }
  }
  endRow(block === "private" || mayStartInside);
  return spans;
}

/** Whether `line` can be a line of a key, after the line `above`. */
function continues(above: Span | undefined, line: Line, text: string, isInKey: boolean): boolean {
  const body = text.slice(line.start, line.end);
  // The last line of a key is shorter than the others.
  const canBeLast = above !== undefined && body !== "" && body.length % 2 === 0 && above.end - above.start >= 60;
  if (isInKey) {
    const followsFullLine = FULL_LINE.test(text.slice(Math.max(line.start - 65, 0), line.start));
    if (canBeLast || body.length >= 40 || (followsFullLine && body !== "")) return true;
    return line.standsAlone && (above !== undefined || body.length >= 16);
  }
  return line.standsAlone && (canBeLast || (WIDTHS.includes(body.length) && /[a-z]/.test(body) && /[G-Z]/.test(body)));
}

/** Each match of `pattern`. `offset` is where `text` starts in a longer one. */
function findMatches(text: string, pattern: RegExp, what: string, offset = 0): Span[] {
  const matches = [...text.matchAll(pattern)];
  return matches.map(({ 0: found, index }) => ({ start: offset + index, end: offset + index + found.length, what }));
}

/** The base64 that ends a line, before any closing quote. It is empty if there is none. */
function base64AtEnd(line: string, offset: number): Line {
  let end = line.length;
  // A "+" after a quote or a space joins strings; any other is base64.
  while (end > 0 && (/[\s"'`,;)\\]/.test(line.charAt(end - 1)) || /^[\s"'`]\+$/.test(line.slice(end - 2, end)))) end--;
  let start = end;
  while (start > 0 && line[start - 1] === "=") start--;
  while (start > 0 && /[A-Za-z\d+/]/.test(line.charAt(start - 1))) start--;
  // PGP ends in a checksum such as "=AbCd", and a diff puts a "+" before each line.
  if (line[start - 1] === "=" && end - start === 4) start--;
  if (start === 0 && line[0] === "+" && ((end - start) % 2 === 1 || line[1] === "=")) start++;
  const standsAlone = end > start && start < LEAD_CHARACTERS && LEAD.test(line.slice(0, start));
  return { start: offset + start, end: offset + end, what: "private key", standsAlone };
}

function puttyKeys(text: string): Span[] {
  const bodies = text.matchAll(/(?<=Private-Lines: \d+\s)[A-Za-z\d+/=\s]+(?=Private-MAC|$)/g);
  return [...bodies].flatMap((body) => findMatches(body[0], /\S+/g, "private key", body.index));
}
