// What all change tools share: policy settings, what is logged, and the text for a model.

import * as z from "zod";
import type { ToolDefinition } from "../tool.ts";
import { defineBuiltIn, describeRules, loggable } from "../tool-parts.ts";
import type { Planner } from "./change-function.ts";
import { changeText } from "./change-text.ts";
import { changeResultSchema } from "./results.ts";

export interface ChangeToolSpec<Input> {
  name: string;
  description: string;
  input: z.ZodObject & z.ZodType<Input>;
  /** Whether its policy entry takes `overwrite`. */
  canOverwrite?: boolean;
  plan: Planner<Input>;
  repair?: ToolDefinition["repair"];
}

/** What the six change tools share: all but their input and their planner. */
export function defineChangeTool<Input extends { dryRun?: boolean }>(spec: ChangeToolSpec<Input>): ToolDefinition {
  return defineBuiltIn({
    name: spec.name,
    effect: "change",
    defaultPolicy: "ask",
    description: ({ rules, settings }) =>
      spec.description +
      (settings.overwrite === false ? " It may not replace an existing file." : "") +
      describeRules(rules),
    input: spec.input as z.ZodObject,
    output: changeResultSchema,
    settings: z.object(
      spec.canOverwrite
        ? { overwrite: z.boolean().optional().describe("False forbids replacing an existing file") }
        : {},
    ) as z.ZodObject,
    repair: spec.repair,
    redact: (input) => loggable(input, "path", "from", "to"),
    files: ({ files }) =>
      files.flatMap(({ path, sha256, from }) => [
        ...(from === undefined ? [] : [{ path: from, sha256: null }]),
        { path, sha256 },
      ]),
    toText: (result, { dryRun }) => changeText(result, dryRun === true),
    async prepare(input, context) {
      // Loaded only when it is first needed, so that a host that only reads starts sooner.
      const { prepareChange } = await import("./prepare-change.ts");
      return prepareChange(context, (draft) => spec.plan(draft, input as Input), input.dryRun === true);
    },
  });
}
