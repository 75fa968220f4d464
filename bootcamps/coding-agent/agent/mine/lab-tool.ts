// What it takes to offer a lab's function to the model as a tool.

import type { ToolSpec } from "@coding-agent/agent/tools";
import type { Effect, Mode, Policy, Prepared, ToolContext } from "@coding-agent/tools";
import * as z from "zod";

export interface LabTool<Input = unknown> {
  lab: string;
  name: string;
  /** What the model is told. Only a tool that the product does not have needs it. */
  spec?: Omit<ToolSpec, "name">;
  /** The product's tool whose permission it needs. By default its own name. */
  needs?: string;
  effect?: Effect;
  /** A call with other input, such as an option that the lab does not have, goes to the product's tool. */
  input: z.ZodType<Input>;
  /** Whether the lab can handle this call. If not, it goes to the product's tool. */
  takes?(input: Input): boolean | Promise<boolean>;
  /** The mode of this one call, where it differs from that of the tool in `needs`. */
  mode?(input: Input): Mode | undefined;
  /** `context` has the file rules of the tool in `needs`. */
  prepare(input: Input, context: ToolContext): Promise<Pick<Prepared<string>, "preview" | "run">>;
}

/** What every lab's tool needs to know of the project and the policy. */
export interface Ground {
  root: string;
  policy: Policy | undefined;
  /**
   * Whether the product's read_file would give exactly this text at this line, with no question. The labs know nothing
   * of the policy's paths or of secrets, so each text that they find must pass this check before the model sees it.
   */
  mayShow(path: string, line: number, text: string): Promise<boolean>;
  /** Whether the policy lets the model read without asking. */
  readsFreely: boolean;
}

/** Infers `Input` from the schema. */
export function labTool<Input>(tool: LabTool<Input>): LabTool {
  return tool as LabTool;
}

export const pathOnly = z.strictObject({ path: z.string().default(".") });

export async function keep<T>(items: T[], test: (item: T) => Promise<boolean>): Promise<T[]> {
  const kept: T[] = [];
  for (const item of items) if (await test(item)) kept.push(item);
  return kept;
}
