// What all change tools share: policy checks, the preview, and the text for a model.

import * as z from "zod";
import { compileRules } from "../boundary/file-rules.ts";
import { cutText, fitResult, RESULT_ROOM, withNote } from "../core/cut.ts";
import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { defineTool, type ToolContext, type ToolDefinition } from "../tool.ts";
import { describeRules, loggable, requireGrant, showPath } from "../tool-parts.ts";
import { workspaceOf } from "../workspace-path.ts";
import type { Planning } from "./change.ts";
import type { ChangeKind, Guard, Names } from "./draft.ts";
import type { ChangedFile, ChangeResult } from "./report.ts";

const output = z.object({
  changeId: z.string().nullable(),
  diff: z.string(),
  files: z.array(
    z.object({
      path: z.string(),
      action: z.enum(["created", "modified", "moved", "deleted", "unchanged"]),
      from: z.string().optional(),
      bytes: z.int(),
      sha256: z.string().nullable(),
      hardLinked: z.literal(true).optional(),
    }),
  ),
});

export interface ChangeToolSpec<Input> {
  name: string;
  description: string;
  input: z.ZodObject & z.ZodType<Input>;
  /** Whether its policy entry takes `overwrite`. */
  canOverwrite?: boolean;
  planning(input: Input): Planning;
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
    output,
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
      const { Change } = await import("./change.ts");
      const needs = new Set<string>();
      const workspace = workspaceOf(context.root, context);
      const change = await Change.open(
        workspace,
        context.stateDir,
        spec.planning(input as Input),
        guardOf(context, needs),
      );
      const plan = await change.plan();
      return {
        // Only a person needs the diff beforehand, and a large one is costly.
        get preview() {
          const { diff, files } = change.preview(plan);
          return { summary: (input.dryRun ? "Dry run: " : "") + summarise(files), detail: diff };
        },
        needs: [...needs],
        run: ({ wasAsked }) => (input.dryRun ? change.report(plan) : change.commit(wasAsked ? plan : undefined)),
      };
    },
  });
}

/** Holds each file of a request to the entry of the tool whose work that is, and notes those tools in `needs`. */
function guardOf(context: ToolContext, needs: Set<string>): Guard {
  const toolOf = (kind: ChangeKind) => `${kind}_file`;
  const reader = context.grantOf("read_file");
  const isHidden = ({ path, realPath }: Names) =>
    reader !== undefined && [path, realPath].some((name) => !compileRules(reader.rules).allows(name, "file"));
  return {
    check(kind, { path, realPath }) {
      const rules = compileRules(requireGrant(context, toolOf(kind)).rules);
      for (const name of [path, realPath]) rules.check(name, "file", path);
      needs.add(toolOf(kind));
    },
    checkOverwrite(kind, { path }) {
      if (requireGrant(context, toolOf(kind)).settings.overwrite !== false) return;
      throw new ToolError("ALREADY_EXISTS", `${quote(path)} already exists, and the policy forbids replacing it`);
    },
    isHidden,
    mayShow: (file) => reader?.mode === "allow" && !isHidden(file),
  };
}

const FILES_NAMED = 20;
const VERBS = { created: "Create", modified: "Change", moved: "Move", deleted: "Delete", unchanged: "Keep" };

function names({ path, from }: Pick<ChangedFile, "path" | "from">): string {
  return from === undefined ? showPath(path) : `${showPath(from)} -> ${showPath(path)}`;
}

export function summarise(files: readonly Pick<ChangedFile, "path" | "from" | "action">[]): string {
  const named = files.slice(0, FILES_NAMED).map((file) => `${VERBS[file.action]} ${names(file)}`);
  return [...named, ...(files.length > FILES_NAMED ? [`and ${files.length - FILES_NAMED} more files`] : [])].join("; ");
}

/** A model knows what it sent, so a short diff is proof enough. */
const DIFF_ROOM = { lines: 60, bytes: 6_000 };

function changeText({ changeId, diff, files }: ChangeResult, dryRun: boolean): string {
  const status = changeId
    ? `Done. changeId: ${changeId}`
    : dryRun
      ? "Dry run: nothing was changed."
      : "Nothing had to change.";
  const lines = files.map(
    (file) => `${file.action} ${names(file)}${file.hardLinked ? " (its other hard links keep the old bytes)" : ""}`,
  );
  const shown = cutText(diff, dryRun ? RESULT_ROOM : DIFF_ROOM);
  const wayOn = dryRun ? "To see it all, try the change in smaller parts." : "To see the result, read the files.";
  const text = [status, ...lines, shown].join("\n");
  return fitResult(shown === diff ? text : withNote(text, `The diff is cut. ${wayOn}`), wayOn);
}
