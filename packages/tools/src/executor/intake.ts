// The first step of a request: parse it, find its tool, and repair and validate its input.

import * as z from "zod";
import { quote, ToolError, toToolError, unlessFailing } from "../core/errors.ts";
import { digest } from "../core/hash.ts";
import { LIMITS } from "../core/limits.ts";
import { validate } from "../core/validate.ts";
import type { Grant, ToolDefinition } from "../tool.ts";
import type { RequestedRecord } from "./audit.ts";
import type { Registry } from "./registry.ts";
import { relativeTo, repair, workingCall } from "./repair.ts";

/** A request that names a permitted tool and has valid input. */
export interface Admitted {
  tool: ToolDefinition;
  grant: Grant;
  input: Record<string, unknown>;
  /** The input once repaired, but before defaults and transforms. */
  sent: unknown;
}

/** What can be told of a request without doing anything: how to log it, and whether it may go on. */
export interface Intake {
  logged: Pick<RequestedRecord, "tool" | "input">;
  verdict: Admitted | ToolError;
}

const requestSchema = z.strictObject({ tool: z.string(), input: z.unknown().optional() });

// An unknown name is worth logging, unless it could be a secret in the wrong field.
const PLAIN_NAME = /^[a-z]{1,16}(?:[_-][a-z]{1,16}){0,3}$/;

const JSON_HINTS = {
  request: 'A request looks like {"tool":"NAME","input":{…}}.',
  input: "Nothing was run. Call the tool again, with its arguments as one whole JSON object.",
};

/** Never throws, whatever `request` is. */
export function takeIn(request: unknown, registry: Registry, grants: ReadonlyMap<string, Grant>, root: string): Intake {
  let name: string | null = null;
  let text = "";
  let sent: unknown;
  try {
    sent = text = jsonOf(request);
    const envelope = validate(requestSchema, parseJson(text, "request"), "request");
    sent = envelope.input ?? {};
    const tool = registry.get(envelope.tool);
    if (tool || PLAIN_NAME.test(envelope.tool)) name = envelope.tool;
    const hint = () => `The permitted tools are: ${[...grants.keys()].join(", ") || "none"}.`;
    if (!tool) throw new ToolError("UNKNOWN_TOOL", `There is no tool named ${quote(envelope.tool)}`, { hint: hint() });

    const grant = grants.get(tool.name);
    const denial = () => new ToolError("TOOL_DENIED", `The policy denies ${quote(tool.name)}`, { hint: hint() });
    let input: Admitted["input"];
    try {
      if (typeof sent === "string") sent = sent.trim() === "" ? {} : (parseJson(sent, "input") ?? {});
      ({ sent, input } = checkInput(tool, grant, sent, root));
    } catch (error) {
      // For a denied tool, report the denial. A validation error would describe a tool that the model may not use.
      throw grant ? error : denial();
    }
    const logged = { tool: name, input: redact(tool, input, grant) };
    return { logged, verdict: grant ? { tool, grant, input, sent } : denial() };
  } catch (error) {
    // `JSON.stringify` throws on very deep nesting. Then we hash the text of the whole request instead.
    const input = unlessFailing(() => digest(sent)) ?? digest(text);
    return { logged: { tool: name, input }, verdict: toToolError(error, "Checking the request") };
  }
}

/** Policy, approval and audit all see the repaired input, so what they judge and record is what runs. */
function checkInput(tool: ToolDefinition, grant: Grant | undefined, given: unknown, root: string) {
  const toRelative = relativeTo(root);
  const check = (sent: unknown) => {
    try {
      return { sent, input: validate(tool.input, sent, `input for ${tool.name}`) };
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      throw new ToolError(error.code, error.reason, { hint: workingCall(tool, sent, toRelative) });
    }
  };
  const checked = check(repair(tool.input, given, toRelative));
  return tool.repair && grant ? check(tool.repair(checked.sent as Admitted["input"], grant, toRelative)) : checked;
}

/** Converting to JSON and back makes our own copy, so the caller cannot change the input after it was approved. */
function jsonOf(request: unknown): string {
  try {
    return typeof request === "string" ? request : (JSON.stringify(request) ?? "null");
  } catch {
    throw new ToolError("INVALID_INPUT", "The request is not plain JSON data");
  }
}

function parseJson(text: string, subject: "request" | "input"): unknown {
  if (Buffer.byteLength(text) > LIMITS.requestBytes) {
    throw new ToolError("INVALID_INPUT", `The ${subject} is larger than ${LIMITS.requestBytes} bytes`);
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = / at position \d+/.exec(String(error))?.[0] ?? "";
    throw new ToolError("INVALID_INPUT", `The ${subject} is not valid JSON${position}`, { hint: JSON_HINTS[subject] });
  }
}

/** Values that the tool's `redact` returns are logged as they are. The others are logged as size and hash. */
function redact(tool: ToolDefinition, input: Admitted["input"], grant: Grant | undefined): Record<string, unknown> {
  const plain = tool.redact?.(input, grant) ?? {};
  const hidden = Object.entries(input).filter(([key]) => !Object.hasOwn(plain, key));
  return { ...plain, ...Object.fromEntries(hidden.map(([key, value]) => [key, digest(value)])) };
}
