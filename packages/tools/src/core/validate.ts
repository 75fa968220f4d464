// Checks a value against a zod schema, with errors that name the wrong key.

import * as z from "zod";
import { quote, ToolError } from "./errors.ts";

const ISSUES_SHOWN = 5;

export const signalSchema: z.ZodOptional<z.ZodType<AbortSignal>> = z.instanceof(AbortSignal).optional();

/** Parses `value`, or throws an error that names each wrong key and what was expected there. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  subject: string,
  code: "INVALID_INPUT" | "INVALID_POLICY" = "INVALID_INPUT",
  keyPrefix: readonly PropertyKey[] = [],
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, ISSUES_SHOWN).flatMap((issue) => describeIssue(issue, keyPrefix));
  throw new ToolError(code, `Invalid ${subject}: ${problems.join("; ")}`);
}

function describeIssue(issue: z.core.$ZodIssue, prefix: readonly PropertyKey[]): string[] {
  const path = [...prefix, ...issue.path];
  if (issue.code === "unrecognized_keys") {
    return issue.keys.slice(0, ISSUES_SHOWN).map((key) => `unknown key ${keyName([...path, key])}`);
  }
  if (issue.code === "invalid_key") return issue.issues.flatMap((inner) => describeIssue(inner, path));
  if (issue.code === "invalid_union") {
    // Report only the alternative whose type matched, since that is the one the sender meant.
    const meant = issue.errors.find((form) => form.some((inner) => !isWrongForm(inner)));
    if (meant) return meant.slice(0, ISSUES_SHOWN).flatMap((inner) => describeIssue(inner, path));
  }
  const problem = issue.message.replace(/^Invalid (input|option): /, "");
  return [path.length > 0 ? `${keyName(path)}: ${problem}` : problem];
}

function isWrongForm(issue: z.core.$ZodIssue): boolean {
  return issue.path.length === 0 && (issue.code === "invalid_type" || issue.code === "invalid_value");
}

function keyName(path: readonly PropertyKey[]): string {
  return quote(path.map(String).join("."));
}
