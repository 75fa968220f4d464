// The tools by name, and their descriptions for a model.

import * as z from "zod";
import { quote, ToolError } from "../core/errors.ts";
import { defineTool, type Effect, type Grant, type ToolDefinition } from "../tool.ts";

/** A Map, because a plain object would also answer to the name "constructor". */
export type Registry = ReadonlyMap<string, ToolDefinition>;

export interface ObjectSchema {
  type: "object";
  [keyword: string]: unknown;
}

/** A permitted tool, as a model is told of it. */
export interface ToolDescription {
  name: string;
  description: string;
  /** JSON Schema. */
  inputSchema: ObjectSchema;
  outputSchema: Record<string, unknown>;
  effect: Effect;
  mode: "allow" | "ask";
}

export function createRegistry(definitions: readonly ToolDefinition[]): Registry {
  const registry = new Map<string, ToolDefinition>();
  for (const tool of definitions.map(defineTool)) {
    if (registry.has(tool.name)) throw new ToolError("INVALID_INPUT", `Two tools are named ${quote(tool.name)}`);
    // Refuse unknown keys. If we dropped one silently, the model would believe that it had taken effect.
    registry.set(tool.name, { ...tool, input: tool.input.strict() });
  }
  return registry;
}

export function describeTool(tool: ToolDefinition, grant: Grant): ToolDescription {
  let outputSchema: ToolDescription["outputSchema"] | undefined;
  return {
    name: tool.name,
    description: typeof tool.description === "string" ? tool.description : tool.description(grant),
    inputSchema: { ...toJsonSchema(tool.input, "input"), type: "object" },
    // Few hosts use it, and building it for every tool would slow their start.
    get outputSchema() {
      return (outputSchema ??= toJsonSchema(tool.output, "output"));
    },
    set outputSchema(schema) {
      outputSchema = schema;
    },
    effect: tool.effect,
    mode: grant.mode,
  };
}

/** JSON Schema without the parts that only cost a model tokens. */
function toJsonSchema(schema: z.ZodType, io: "input" | "output"): Record<string, unknown> {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (io === "input") trimForModels(jsonSchema);
    },
  });
  return rest;
}

/** A model seldom passes a limit this high, and the error would tell it. So such limits are not worth their tokens. */
const FAR_BOUND = 1_000;

function trimForModels(schema: z.core.JSONSchema.BaseSchema): void {
  for (const bound of ["maxLength", "maxItems"] as const) if ((schema[bound] ?? 0) >= FAR_BOUND) delete schema[bound];
  if ((schema.maximum ?? 0) > 2 ** 24) delete schema.maximum;
  if (schema.minLength === 1) delete schema.minLength;
  if (schema.type === "integer" && schema.exclusiveMinimum === 0) {
    delete schema.exclusiveMinimum;
    schema.minimum ??= 1;
  }
  // Gemini warns about a field with two types. Such a field takes a number as text too, so we offer only text.
  if (JSON.stringify(schema.anyOf) === '[{"type":"string"},{"type":"integer"}]') {
    delete schema.anyOf;
    schema.type = "string";
  }
}
