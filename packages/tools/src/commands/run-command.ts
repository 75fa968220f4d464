// The tool `run_command`: runs one of the actions that the policy names.

import * as z from "zod";
import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { LIMITS } from "../core/limits.ts";
import type { ToolDefinition } from "../tool.ts";
import { accessOf, defineBuiltIn, describeRules, positiveInteger } from "../tool-parts.ts";
import {
  type Action,
  actionsOf,
  actionsSchema,
  BUILT_IN_ACTIONS,
  describeNetwork,
  policyOf,
  usageOf,
  withTimeout,
} from "./actions.ts";
import { checkArguments, redactArguments } from "./arguments.ts";
import { gitWriteAdvice } from "./git/built-in.ts";
import { keepingOutput, showResult } from "./output.ts";
import { commandResultSchema } from "./results.ts";
import { assignSlots, wordSchema } from "./slots.ts";

/** The built-in actions that write, git-add and git-commit, have a mode of their own. A policy must name them. */
const READING_ACTIONS = [...BUILT_IN_ACTIONS].filter(([, { mode }]) => mode === undefined);

function describeAction(action: Action): string {
  const network = policyOf(action).hosts?.length ? `, ${describeNetwork(action)}` : "";
  const facts = [action.description, action.sandbox && `sandboxed${network}`, `${action.timeoutMs} ms`];
  return `\n- ${usageOf(action)}: ${facts.filter(Boolean).join("; ")}`;
}

export const runCommandTool: ToolDefinition = defineBuiltIn({
  name: "run_command",
  effect: "run",
  defaultPolicy: { mode: "ask", actions: Object.fromEntries(READING_ACTIONS.map(([name]) => [name, true])) },
  settings: z.object({ actions: actionsSchema.optional() }),
  description: ({ settings, rules }) =>
    `Run a named action in the workspace root, with no shell.${describeRules(rules)} Actions:` +
    ([...actionsOf(settings.actions).values()].map(describeAction).join("") || " none."),
  input: z.object({
    command: z.string().describe("An action's name only"),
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
  files: ({ files = [] }) => files.map(({ path, sha256 }) => ({ path, sha256 })),
  toText: showResult,
  async prepare({ command, args = [], timeoutMs }, context) {
    const actions = actionsOf(context.settings.actions);
    const named = actions.get(command);
    if (!named) throw unknownCommand(command, [...actions.values()], context.grantOf("run_shell") !== undefined);
    const action = withTimeout(named, timeoutMs);
    if (!action.argv) {
      const git = await (await import("./git/actions.ts")).prepareGit(action, args.map(String), context);
      return { ...git, mode: action.mode, run: () => keepingOutput(context, git.run) };
    }
    const check = () => checkArguments(action, args.map(String), accessOf(context));
    const prepared = await (await import("./launch.ts")).prepareProgram(action, await check(), context);
    return {
      ...prepared,
      mode: action.mode,
      async run({ wasAsked }) {
        // A path may have become a link while a person was deciding.
        if (wasAsked) await check();
        return keepingOutput(context, prepared.run);
      },
    };
  },
});

/** Models often send a whole shell line as the command. It is refused, with the call that would work. */
function unknownCommand(command: string, actions: readonly Action[], hasShell: boolean): ToolError {
  // Only plain words are echoed: a line meant for a shell may hold host paths.
  const subject = /^[\w:. -]*$/.test(command) ? quote(command) : "The command";
  const call =
    !/^git[ -]commit /.test(command) &&
    /^[\w:.@=~, -][\w:.@=~,/ -]*$/.test(command) &&
    !/ [/~]/.test(command) &&
    callMeant(command, actions);
  const usage = actions.map(usageOf).join("; ");
  // git cannot write in the shell either, so that would be no remedy.
  const gitAdvice = gitWriteAdvice(
    command,
    actions.map(({ name }) => name),
  );
  const hints = [
    call && `Send ${JSON.stringify(call)}.`,
    !call && (gitAdvice ?? (hasShell && 'For a shell line, call run_shell with {"script":"…"}.')),
    usage ? `Give one name as "command", and the rest as "args": ${usage}` : 'The policy names no "actions".',
  ];
  return new ToolError("COMMAND_NOT_ALLOWED", `${subject} is not an action of the policy`, {
    hint: hints.filter(Boolean).join(" "),
  });
}

/** An action may have been spelled by its name ("test a.ts"), as words ("git status"), or by its argv ("npm test"). */
function callMeant(line: string, actions: readonly Action[]): { command: string; args?: string[] } | undefined {
  const words = line.trim().split(/ +/);
  const essential = (all: string[]) => all.filter((word) => word !== "--" && word !== "run");
  for (const { name, argv = [], args: slots } of actions) {
    for (const spelling of [[name], name.split("-"), essential(argv)]) {
      const [start, rest] = [essential(words).slice(0, spelling.length), essential(words).slice(spelling.length)];
      if (spelling.length === 0 || start.join(" ") !== spelling.join(" ")) continue;
      // An option that no slot takes would only be refused in turn.
      const isOffered = (word: string) => slots.some((slot) => slot.type === "enum" && slot.values.includes(word));
      const args = slots.length > 0 ? rest.filter((word) => !word.startsWith("-") || isOffered(word)) : [];
      return { command: name, ...(args.length > 0 && { args }) };
    }
  }
  return undefined;
}
