// What all change tools share: policy checks, the preview, and the text for a model.

import * as z from "zod";
import { defineTool, type ToolDefinition } from "../tool.ts";
import { describeRules, loggable } from "../tool-parts.ts";
import { workspaceOf } from "../workspace-path.ts";
import type { Planner } from "./change-function.ts";
import { changeText, summarise } from "./change-text.ts";
import { guardOf } from "./guard.ts";
import { changeResultSchema } from "./results.ts";

export interface ChangeToolSpec<Input> {
  name: string;
  description: string;
  input: z.ZodObject & z.ZodType<Input>;
  /** Whether its policy entry takes `overwrite`. */
  canOverwrite?: boolean;
  plan: Planner<Input>;
}

/** What the six change tools share: all but their input and their planner. */
export function defineChangeTool<Input extends { dryRun?: boolean }>(spec: ChangeToolSpec<Input>): ToolDefinition {
  return defineTool({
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
    redact: (input) => loggable(input, "path", "from", "to"),
    files: ({ files }) =>
      files.flatMap(({ path, sha256, from }) => [
        ...(from === undefined ? [] : [{ path: from, sha256: null }]),
        { path, sha256 },
      ]),
    toText: (result, { dryRun }) => changeText(result, dryRun === true),
    async prepare(input, context) {
      const { Changes } = await import("./changes.ts");
      const needs = new Set<string>();
      const changes = await Changes.open(workspaceOf(context.root, context), context.stateDir, guardOf(context, needs));
      const plan = await changes.preview(spec.plan, input as Input);
      return {
        // Only a person needs the diff beforehand, and a large one is costly.
        get preview() {
          const { diff, files } = changes.show(plan);
          return { summary: (input.dryRun ? "Dry run: " : "") + summarise(files), detail: diff };
        },
        needs: [...needs],
        async run({ wasAsked }) {
          if (input.dryRun) return changes.report(plan);
          // What a person approved is what is committed. Otherwise, a plan that another change overtook is made again.
          return changes.commit(async () =>
            wasAsked || changes.isFresh(plan) ? plan : changes.plan(spec.plan, input as Input),
          );
        },
      };
    },
  });
}
