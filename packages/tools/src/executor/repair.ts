// Repairs mistakes in a model's input that have only one meaning, such as "5" for 5. It works from any tool's schema.

import { isAbsolute } from "node:path";
import type * as z from "zod";
import { unlessFailing } from "../core/errors.ts";
import { pathInside } from "../core/paths.ts";
import { realPathOf } from "../system/files.ts";
import { hostPathFields } from "../tool-parts.ts";

type Schema = z.core.$ZodTypes;
export type ToRelative = (path: string) => string;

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

function repairFields(shape: z.core.$ZodShape, fields: Record<string, unknown>, toRelative: ToRelative): unknown {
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
export function unwrap(schema: z.core.$ZodType): Schema {
  const { def } = (schema as Schema)._zod;
  if (def.type === "pipe") return unwrap(def.in);
  return "innerType" in def ? unwrap(def.innerType) : (schema as Schema);
}

export function accepts(schema: z.core.$ZodType, value: unknown): boolean {
  return (schema as z.ZodType).safeParse(value).success;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function fromJsonText(value: unknown, opening: "[" | "{"): unknown {
  if (typeof value !== "string" || !value.trimStart().startsWith(opening)) return value;
  // It may not be JSON after all, like the file name "[id].tsx".
  return unlessFailing(() => JSON.parse(value)) ?? value;
}
