// What all change functions and change tools share. It loads the code that makes a change only when one is made,
// so that a program that only reads starts sooner.

import * as z from "zod";
import { ToolError, toToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { parsePath } from "../core/paths.ts";
import { validate } from "../core/validate.ts";
import { stateFolder } from "../system/state-folder.ts";
import type { AuditedFile, ToolDefinition } from "../tool.ts";
import { defineBuiltIn, describeRules, loggable } from "../tool-parts.ts";
import { openAccess } from "../workspace/workspace.ts";
import { type CommonOptions, commonFields } from "../workspace-path.ts";
import type { Draft } from "./plan/draft.ts";
import type { Changes } from "./prepare.ts";
import { type ChangeResult, changeResultSchema, changeText } from "./results.ts";

export const text: z.ZodString = z.string().max(LIMITS.requestBytes);
export const dryRun: z.ZodOptional<z.ZodBoolean> = z.boolean().optional().describe("Only show the diff");
export const overwrite: z.ZodOptional<z.ZodBoolean> = z.boolean().optional().describe("Replace the file if it exists");
export const expectedSha256: z.ZodOptional<z.ZodString> = z
  .string()
  .regex(/^[0-9a-fA-F]{64}$/, { error: "expected the 64 hexadecimal digits of a SHA-256" })
  .optional()
  .describe("Go ahead only if the file still has this hash");

export interface JournalOptions extends CommonOptions {
  /** Where the undo journal lives. By default AGENT_STATE_DIR, or this system's usual place. */
  stateDir?: string;
}

export interface ChangeOptions extends JournalOptions {
  /** Checks everything and gives the diff, but changes nothing. */
  dryRun?: boolean;
}

type Planner<Input> = (draft: Draft, input: Input) => void | Promise<void>;

export const journalOptions: z.ZodType<JournalOptions> = z.strictObject({
  stateDir: z.string().min(1).optional(),
  ...commonFields,
});

export async function openChanges(root: string, options: JournalOptions): Promise<Changes> {
  const stateDir = stateFolder(options.stateDir);
  const access = await openAccess(root, { ...options, stateDir });
  return new (await import("./prepare.ts")).Changes(access, stateDir);
}

export async function makeChange<Input extends { dryRun?: boolean }>(
  schema: z.ZodType<Input>,
  plan: Planner<Input>,
  root: string,
  args: Record<string, unknown>,
  options: ChangeOptions,
): Promise<ChangeResult> {
  let changes: Changes | undefined;
  try {
    const { stateDir, rules, signal, ...rest } = validate(z.looseObject({}), options, "options");
    const common = validate(journalOptions, { stateDir, rules, signal }, "options");
    const input = validate(schema, { ...rest, ...args }, "arguments");
    // Opening the journal looks at the root, and the lexical rules come before any disk access.
    for (const path of [args.path, args.from, args.to]) if (path !== undefined) parsePath(path, String(root));
    changes = await openChanges(root, common);
    const result = await changes.run((draft) => plan(draft, input), input.dryRun);
    return changes.warnings.length > 0 ? { ...result, warnings: changes.warnings } : result;
  } catch (error) {
    const failure = toToolError(error, "The change");
    if (!changes?.warnings.length) throw failure;
    const { code, reason, hint, details, cause } = failure;
    throw new ToolError(code, reason, { hint, cause, details: { ...details, warnings: changes.warnings.join("\n") } });
  }
}

export interface ChangeToolSpec<Input> {
  name: string;
  description: string;
  input: z.ZodObject & z.ZodType<Input>;
  /** Whether its policy entry takes `overwrite`. */
  canOverwrite?: boolean;
  plan: Planner<Input>;
  repair?: ToolDefinition["repair"];
}

const overwriteSetting = z.boolean().optional().describe("False forbids replacing an existing file");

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
    settings: z.object(spec.canOverwrite ? { overwrite: overwriteSetting } : {}) as z.ZodObject,
    repair: spec.repair,
    redact: (input) => loggable(input, "path", "from", "to", "file"),
    files: auditedFiles,
    toText: (result, input) => changeText(result, input as Input),
    async prepare(input, context) {
      const { prepareChange } = await import("./prepare.ts");
      return prepareChange(context, (draft) => spec.plan(draft, input as Input), { dryRun: input.dryRun === true });
    },
  });
}

export function auditedFiles({ files }: ChangeResult): AuditedFile[] {
  return files.flatMap(({ path, sha256, from }) => [
    ...(from === undefined ? [] : [{ path: from, sha256: null }]),
    { path, sha256 },
  ]);
}
