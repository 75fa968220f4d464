// What it takes to offer a lab's function to the model as a tool.

import type { ToolSpec } from "@coding-agent/agent/tools";
import type { Effect, Mode, Policy, Prepared, ToolContext } from "@coding-agent/tools";
import * as z from "zod";

export interface LabTool<Input = unknown> {
  lab: string;
  name: string;
  /** Only for a tool that the product does not have. */
  spec?: Omit<ToolSpec, "name">;
  /** The product's tool whose permission it needs. By default its own name. */
  needs?: string;
  effect?: Effect;
  /** A call with other input, such as an option that the lab does not have, goes to the product's tool. */
  input: z.ZodType<Input>;
  takes?(input: Input): boolean | Promise<boolean>;
  /** Takes the place of the needed tool's mode. */
  mode?(input: Input): Mode | undefined;
  /** `context` has the needed tool's rules. */
  prepare(input: Input, context: ToolContext): Promise<Pick<Prepared<string>, "preview" | "run">>;
}

/** What a lab's tool is built on. */
export interface Ground {
  root: string;
  policy: Policy | undefined;
  /**
   * Whether the product would show the model this very text, unasked, from this line of the file on. The labs know
   * nothing of the policy's paths or of masked secrets, so what they find is checked with this before it is passed on.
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
