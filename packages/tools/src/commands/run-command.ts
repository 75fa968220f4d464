// The tool `run_command`: runs one of the actions that the policy names.

import * as z from "zod";
import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { LIMITS } from "../core/limits.ts";
import { defineTool, type ToolDefinition } from "../tool.ts";
import { describeRules, lowered, positiveInteger } from "../tool-parts.ts";
import { workspaceOf } from "../workspace-path.ts";
import { type Action, type ActionsPolicy, actionsOf, actionsSchema, BUILT_IN_ACTIONS, usageOf } from "./actions.ts";
import { checkArguments, redactArguments } from "./arguments.ts";
import { showResult } from "./output.ts";
import { commandResultSchema } from "./results.ts";
import { assignSlots, wordSchema } from "./slots.ts";

function describeAction(action: Action): string {
  const facts = [action.description, action.sandbox && "sandboxed, no network", `${action.timeoutMs} ms`];
  return `\n- ${usageOf(action)}: ${facts.filter(Boolean).join("; ")}`;
}

function findAction(policy: ActionsPolicy | undefined, command: string): Action {
  const actions = actionsOf(policy);
  const action = actions.get(command);
  if (action) return action;
  const known = [...actions.values()].map(usageOf).join("; ");
  // The command is not echoed: a line meant for a shell may hold host paths.
  const subject = /^[\w:. -]*$/.test(command) ? quote(command) : "The command";
  throw new ToolError("COMMAND_NOT_ALLOWED", `${subject} is not an action of the policy`, {
    hint: known ? `Give one name as "command", and the rest as "args": ${known}` : 'The policy names no "actions".',
  });
}

export const runCommandTool: ToolDefinition = defineTool({
  name: "run_command",
  effect: "run",
  defaultPolicy: { mode: "ask", actions: Object.fromEntries([...BUILT_IN_ACTIONS.keys()].map((name) => [name, true])) },
  settings: z.object({ actions: actionsSchema.optional() }),
  description: ({ settings, rules }) =>
    "Run a named action in the workspace root. There is no shell and no standard input. Long output is cut in the " +
    `middle.${describeRules(rules)} The actions, with their arguments and time limits:` +
    ([...actionsOf(settings.actions).values()].map(describeAction).join("") || " none."),
  input: z.object({
    command: z.string().describe("An action's name, and nothing more"),
    args: z
      .array(z.union([wordSchema, z.int()], "expected text or an integer"))
      .max(LIMITS.commandArguments)
      .optional(),
    timeoutMs: positiveInteger,
  }),
  output: commandResultSchema,
  repair(input, { settings }, toRelative) {
    if (!input.args) return input;
    const slots = assignSlots(actionsOf(settings.actions).get(input.command)?.args ?? [], input.args.map(String));
    return {
      ...input,
      args: input.args.map((arg, at) => (slots[at]?.type === "path" ? toRelative(String(arg)) : arg)),
    };
  },
  redact({ command, args, timeoutMs }, grant) {
    const slots = actionsOf(grant?.settings.actions).get(command)?.args;
    return {
      ...((slots || BUILT_IN_ACTIONS.has(command)) && { command }),
      ...(slots && args && { args: redactArguments(slots, args.map(String)) }),
      ...(timeoutMs && { timeoutMs }),
    };
  },
  toText: showResult,
  async prepare({ command, args = [], timeoutMs }, context) {
    const named = findAction(context.settings.actions, command);
    const action = { ...named, timeoutMs: lowered(named.timeoutMs, timeoutMs) };
    if (!action.argv) {
      return { ...(await import("./git/actions.ts")).prepareGit(action, args.map(String), context), mode: action.mode };
    }
    const check = () => checkArguments(action, args.map(String), workspaceOf(context.root, context));
    const prepared = await (await import("./program-action.ts")).prepareProgram(action, await check(), context);
    return {
      ...prepared,
      mode: action.mode,
      async run({ wasAsked }) {
        // A path may have become a link while a person was deciding.
        if (wasAsked) await check();
        return prepared.run();
      },
    };
  },
});
