// Deals with mistakes in a model's input, working from any tool's schema. One that has a single meaning, such as "5" for
// 5, is repaired. For any other, the call that would work is only suggested, because that rests on a guess.

import { isAbsolute } from "node:path";
import type * as z from "zod";
import { escapeLine, quote, unlessFailing } from "../core/errors.ts";
import { pathInside } from "../core/paths.ts";
import { realPathOf } from "../system/files.ts";
import type { ToolDefinition } from "../tool.ts";
import { hostPathFields } from "../tool-parts.ts";

type Schema = z.core.$ZodTypes;
type Shape = z.core.$ZodShape;
type Fields = Record<string, unknown>;
type ToRelative = (path: string) => string;

/** A custom tool cannot mark its fields, so these names mean a workspace path in any tool. */
const PATH_KEYS = new Set(["path", "paths", "cwd"]);
const DECIMAL = /^\s*-?\d{1,15}(?:\.\d+)?\s*$/;

/**
 * Gives a function that turns an absolute path inside `root` into the relative one, and leaves all else as it is.
 * Only text is compared. The result still has to cross the boundary, like any other path.
 */
export function relativeTo(root: string): ToRelative {
  return (path) => {
    // After a link, ".." does not lead where the text says.
    if (!isAbsolute(path) || /(?:^|[/\\])\.\.(?:[/\\]|$)/.test(path)) return path;
    const inside = pathInside(root, path) ?? pathInside(realPathOf(root) ?? root, path);
    if (inside === undefined) return path;
    return inside === "" ? "." : inside + (/[/\\]$/.test(path) ? "/" : "");
  };
}

/** `value` with its mistakes repaired. What already fits the schema is unchanged, except for absolute paths. */
export function repair(given: z.core.$ZodType, value: unknown, toRelative: ToRelative, key = ""): unknown {
  const schema = unwrap(given);
  const { def } = schema._zod;
  switch (def.type) {
    case "string":
      return typeof value === "string" ? repairPath(schema, key, value, toRelative) : value;
    case "number":
      return typeof value === "string" && DECIMAL.test(value) ? Number(value) : value;
    case "boolean":
      return typeof value === "string" && /^(?:true|false)$/i.test(value) ? /^t/i.test(value) : value;
    case "array": {
      const parsed = fromJsonText(value, "[");
      if (parsed === null || parsed === undefined) return parsed;
      return (Array.isArray(parsed) ? parsed : [parsed]).map((item) => repair(def.element, item, toRelative, key));
    }
    case "object": {
      const parsed = fromJsonText(value, "{");
      return isRecord(parsed) ? repairFields(def.shape, parsed, toRelative) : value;
    }
    case "union": {
      const asSent = def.options.find((option) => accepts(option, value));
      if (asSent) return repair(asSent, value, toRelative, key);
      const meanings = def.options.map((option) => repair(option, value, toRelative, key));
      const fitting = meanings.filter((meaning) => accepts(schema, meaning));
      return fitting.length === 1 ? fitting[0] : value;
    }
    default:
      return value;
  }
}

function repairFields(shape: Shape, fields: Fields, toRelative: ToRelative): unknown {
  const repaired = Object.entries(fields).flatMap(([key, value]) => {
    const field = Object.hasOwn(shape, key) ? shape[key] : undefined;
    if (!field) return [[key, value]];
    // A model that must fill in every field sends these for "not given". Drop them, unless the schema accepts them.
    const isBlank = value === null || value === "";
    if (isBlank && accepts(field, undefined) && (!accepts(field, value) || PATH_KEYS.has(key))) return [];
    return [[key, repair(field, value, toRelative, key)]];
  });
  return Object.fromEntries(repaired);
}

function repairPath(schema: Schema, key: string, value: string, toRelative: ToRelative): string {
  const kind = hostPathFields.get(schema)?.kind ?? (PATH_KEYS.has(key) && "path");
  const relative = kind ? toRelative(value) : value;
  // "/root/*.ts" means the root's own files, and "*.ts" would mean those at any depth.
  return kind === "glob" && relative !== value ? `./${relative}` : relative;
}

/** The schema inside `optional`, `default` and the like: the one that a given value meets. */
function unwrap(schema: z.core.$ZodType): Schema {
  const { def } = (schema as Schema)._zod;
  if (def.type === "pipe") return unwrap(def.in);
  return "innerType" in def ? unwrap(def.innerType) : (schema as Schema);
}

function accepts(schema: z.core.$ZodType, value: unknown): boolean {
  return (schema as z.ZodType).safeParse(value).success;
}

function isRecord(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function fromJsonText(value: unknown, opening: "[" | "{"): unknown {
  if (typeof value !== "string" || !value.trimStart().startsWith(opening)) return value;
  // It may not be JSON after all, like the file name "[id].tsx".
  return unlessFailing(() => JSON.parse(value)) ?? value;
}

/** Our keys, and what other agents' tools call them, in lower case with no "_" or "-". */
const OTHER_NAMES: Record<string, string> = {
  path: "filepath file filename targetfile absolutepath relativepath dir directory dirpath targetdirectory folder",
  startLine: "offset start line fromline linestart",
  lineCount: "limit lines numlines maxlines",
  maxEntries: "limit maxresults",
  maxMatches: "limit maxresults headlimit maxcount",
  maxDepth: "depth",
  pattern: "query regex search",
  glob: "pattern include includepattern filepattern globpattern",
  exclude: "ignore excludepattern excludepatterns",
  ignoreCase: "i caseinsensitive",
  literal: "fixedstrings",
  context: "c a b contextlines",
  lineNumbers: "n",
  mode: "outputmode",
  content: "contents text filetext",
  oldText: "oldstring oldstr old search find",
  newText: "newstring newstr new replace replacement",
  patch: "input diff patchtext",
  from: "source src oldpath sourcepath path",
  to: "destination dest newpath destinationpath target",
  command: "cmd action script",
  args: "arguments argv",
  cwd: "workdir directory dirpath workingdirectory",
  changeId: "id",
};
const SHOWN_CHARACTERS = 200;
const SHOWN_KEYS = 20;

const plain = (key: string) => key.toLowerCase().replace(/[_-]/g, "");

/** A hint for refused input: the same call with our names in it if that is valid, and otherwise the tool's keys. */
export function workingCall({ name, input, effect }: ToolDefinition, sent: unknown, toRelative: ToRelative): string {
  const usage = () => `${name} takes ${signature(input.shape)}.`;
  if (!isRecord(sent) || Object.keys(sent).length > SHOWN_KEYS) return usage();
  const leftOut: string[] = [];
  const guess = repair(input, translate(input.shape, withLineCount(sent), leftOut), toRelative) as Fields;
  // Only a read may lose invalid fields. A change without its "dryRun" or its hash would do more than was meant.
  if (effect === "read") dropMisfits(input.shape, guess, leftOut);
  if (!accepts(input, guess)) return usage();
  const call = escapeLine(JSON.stringify(guess, shorten));
  const elided = call.includes('"…"') ? ' Put your own text in place of "…".' : "";
  const lost = leftOut.length > 0 ? ` That leaves out ${leftOut.map(quote).join(", ")}: ${usage()}` : "";
  return call.length < 10 * SHOWN_CHARACTERS ? `Send ${call}${elided}${lost}` : usage();
}

/** Such as `{path, edits: [{oldText, newText}], dryRun?}`. */
function signature(shape: Shape): string {
  const keys = Object.entries(shape).map(([key, field]) => {
    const item = itemShape(field);
    return `${key}${accepts(field, undefined) ? "?" : ""}${item ? `: [${signature(item)}]` : ""}`;
  });
  return `{${keys.join(", ")}}`;
}

function translate(shape: Shape, sent: Fields, leftOut: string[]): Fields {
  const fields: Fields = {};
  const strays: Fields = Object.create(null);
  for (const [key, value] of Object.entries(sent)) {
    const ours = ourName(shape, key);
    if (ours === undefined || (ours !== key && Object.hasOwn(sent, ours))) strays[key] = value;
    else {
      const field = shape[ours] as z.core.$ZodType;
      const item = itemShape(field);
      const translateItem = (one: unknown) => (item && isRecord(one) ? translate(item, one, leftOut) : one);
      fields[ours] = Array.isArray(value) ? value.map(translateItem) : ourChoice(field, value);
    }
  }
  // Keys such as "old_string" belong in the one item of a list that was left out.
  for (const [key, field] of Object.entries(shape)) {
    const item = itemShape(field);
    if (item && !Object.hasOwn(fields, key)) return { ...fields, [key]: [translate(item, strays, leftOut)] };
  }
  leftOut.push(...Object.keys(strays));
  return fields;
}

/** Removes the optional fields whose values do not fit, such as a `startLine` of 0, and adds their keys to `leftOut`. */
function dropMisfits(shape: Shape, fields: Fields, leftOut: string[]): void {
  for (const [key, field] of Object.entries(shape)) {
    if (!accepts(field, undefined) || accepts(field, fields[key])) continue;
    delete fields[key];
    leftOut.push(key);
  }
}

/** Such as "files" for "files_with_matches". */
function ourChoice(field: z.core.$ZodType, value: unknown): unknown {
  if (typeof value !== "string" || accepts(field, value)) return value;
  const { def } = unwrap(field)._zod;
  const choices = def.type === "enum" ? Object.values(def.entries) : [];
  return choices.find((choice) => plain(value).startsWith(plain(String(choice)))) ?? value;
}

function ourName(shape: Shape, key: string): string | undefined {
  const keys = Object.keys(shape);
  return (
    keys.find((ours) => plain(ours) === plain(key)) ??
    keys.find((ours) => Object.hasOwn(OTHER_NAMES, ours) && OTHER_NAMES[ours]?.split(" ").includes(plain(key)))
  );
}

/** Other tools name a window's last line, and ours counts its lines. */
function withLineCount(sent: Fields): Fields {
  const keyFor = (...names: string[]) => Object.keys(sent).find((key) => names.includes(plain(key))) ?? "";
  const [range, start, end] = [keyFor("viewrange"), keyFor("startline"), keyFor("endline")];
  if (!range && !end) return sent;
  const [first = 1, last] = Array.isArray(sent[range]) ? sent[range] : [sent[start], sent[end]];
  const rest = Object.entries(sent).filter(([key]) => ![range, start, end].includes(key));
  return { ...Object.fromEntries(rest), startLine: first, ...(last >= first && { lineCount: last - first + 1 }) };
}

function itemShape(field: z.core.$ZodType): Shape | undefined {
  const list = unwrap(field)._zod.def;
  const item = list.type === "array" ? unwrap(list.element)._zod.def : undefined;
  return item?.type === "object" ? item.shape : undefined;
}

/** Long text is not sent back, and neither is a host path. */
function shorten(_: string, value: unknown): unknown {
  return typeof value === "string" && (value.length > SHOWN_CHARACTERS || isAbsolute(value)) ? "…" : value;
}
