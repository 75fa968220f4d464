// The tool `run_command`: checks a request's arguments against one of the policy's actions, and runs it.

import * as z from "zod";
import { interruptible } from "../core/async.ts";
import { quote, ToolError } from "../core/errors.ts";
import { digest } from "../core/hash.ts";
import { LIMITS } from "../core/limits.ts";
import type { ToolDefinition } from "../tool.ts";
import { accessOf, defineBuiltIn, describeRules, loggable, positiveInteger } from "../tool-parts.ts";
import type { Access } from "../workspace/workspace.ts";
import { checkPath, lookUp } from "../workspace-path.ts";
import {
  type Action,
  actionsOf,
  actionsSchema,
  BUILT_IN_ACTIONS,
  describeNetwork,
  gitWriteAdvice,
  policyOf,
  refusal,
  usageOf,
  withTimeout,
} from "./actions.ts";
import { commandResultSchema, keepingOutput, showResult } from "./output.ts";
import { assignSlots, describeSlot, hasFormOf, type Slot, wordSchema } from "./slots.ts";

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
    if (!named) throw unknownCommand(command, actions, context.grantOf("run_shell") !== undefined);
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
function unknownCommand(command: string, actions: Map<string, Action>, hasShell: boolean): ToolError {
  // Only plain words are echoed: a line meant for a shell may hold host paths.
  const subject = /^[\w:. -]*$/.test(command) ? quote(command) : "The command";
  const call =
    !/^git[ -]commit /.test(command) &&
    /^[\w:.@=~, -][\w:.@=~,/ -]*$/.test(command) &&
    !/ [/~]/.test(command) &&
    callMeant(command, actions);
  const usage = [...actions.values()].map(usageOf).join("; ");
  // git cannot write in the shell either, so that would be no remedy.
  const advice =
    gitWriteAdvice(command, actions) ?? (hasShell && 'For a shell line, call run_shell with {"script":"…"}.');
  const hints = [
    call ? `Send ${JSON.stringify(call)}.` : advice,
    usage ? `Give one name as "command", and the rest as "args": ${usage}` : 'The policy names no "actions".',
  ];
  return new ToolError("COMMAND_NOT_ALLOWED", `${subject} is not an action of the policy`, {
    hint: hints.filter(Boolean).join(" "),
  });
}

/** An action may have been spelled by its name ("test a.ts"), as words ("git status"), or by its argv ("npm test"). */
function callMeant(line: string, actions: Map<string, Action>): { command: string; args?: string[] } | undefined {
  const essential = (all: string[]) => all.filter((word) => word !== "--" && word !== "run");
  const words = essential(line.trim().split(/ +/));
  for (const { name, argv = [], args: slots } of actions.values()) {
    for (const spelling of [[name], name.split("-"), essential(argv)]) {
      const [start, rest] = [words.slice(0, spelling.length), words.slice(spelling.length)];
      if (spelling.length === 0 || start.join(" ") !== spelling.join(" ")) continue;
      // An option that no slot takes would only be refused in turn.
      const isOffered = (word: string) => slots.some((slot) => slot.type === "enum" && slot.values.includes(word));
      const args = slots.length > 0 ? rest.filter((word) => !word.startsWith("-") || isOffered(word)) : [];
      return { command: name, ...(args.length > 0 && { args }) };
    }
  }
  return undefined;
}

/** Fits each argument to its slot, or throws, and gives the words for the argv. Paths cross the workspace boundary. */
async function checkArguments(action: Action, args: string[], access: Access): Promise<string[]> {
  const refuse = (problem: string, advice?: string) => refusal(action, problem, advice);
  const needed = action.args.filter((slot) => !slot.optional).length;
  if (args.length < needed) throw refuse(`${quote(action.name)} needs ${needed} argument${needed > 1 ? "s" : ""}`);

  const words: string[] = [];
  for (const [index, slot] of assignSlots(action.args, args).entries()) {
    const arg = args[index] as string;
    const subject = `Argument ${index + 1} of ${quote(action.name)}`;
    if (!slot) throw refuse(`${subject} is one too many`);
    if (Buffer.byteLength(arg) > LIMITS.argumentBytes) throw refuse(`${subject} is over ${LIMITS.argumentBytes} bytes`);
    if (arg.startsWith("-") && !slot.prefix && (slot.type === "path" || slot.type === "text")) {
      throw refuse(`${subject} looks like an option`, slot.type === "path" ? 'Put "./" before such a file name. ' : "");
    }
    if (!fits(slot, arg)) throw refuse(`${subject} does not fit <${describeSlot(slot)}>`);
    const word = slot.type === "path" ? await pathWord(access, arg, slot.mustExist ?? true) : arg;
    words.push((slot.prefix ?? "") + word);
  }
  return words;
}

/** For the audit log: choices, numbers and workspace paths as they are, and all else as size and hash. */
function redactArguments(slots: readonly Slot[], args: string[]): unknown[] {
  const isPlain = (slot: Slot | undefined, path: string) => {
    if (slot?.type === "path") return !path.startsWith("-") && "path" in loggable({ path }, "path");
    return slot !== undefined && slot.type !== "text" && fits(slot, path);
  };
  const assigned = assignSlots(slots, args);
  return args.map((arg, index) => (isPlain(assigned[index], arg) ? arg : digest(arg)));
}

function fits(slot: Slot, arg: string): boolean {
  if (slot.type === "text") return matchesWhole(slot.pattern, arg);
  if (!hasFormOf(slot, arg)) return false;
  return slot.type !== "integer" || (Number(arg) >= (slot.min ?? 0) && Number(arg) <= (slot.max ?? Infinity));
}

function matchesWhole(pattern: string, text: string): boolean {
  try {
    return interruptible(() => new RegExp(`^(?:${pattern})$`, "u").test(text));
  } catch {
    throw new ToolError("TIMEOUT", `The policy's pattern ${quote(pattern)} takes too long to match this argument`);
  }
}

/** Test runners take `file.py::Class::test`. The part before "::" is then the file that must exist. */
async function pathWord(access: Access, arg: string, mustExist: boolean): Promise<string> {
  const file = arg.split("::", 1)[0] || arg;
  // A program that is no test runner would open the whole argument as a path, so check that too. Windows allows no ":".
  if (file !== arg) lookUp(access, process.platform === "win32" ? arg.replaceAll(":", "-") : arg, "either");
  if (mustExist) await checkPath(access, file, "either");
  const { path } = lookUp(access, file, "either");
  const selector = arg.slice(file.length);
  if (path === "") return `.${selector}`;
  // "./" keeps a program from reading a name as an option, an @file of arguments, or a URL.
  const needsDot = /^\.[/\\]/.test(arg) || /^[^\p{L}\p{N}_.]|:/u.test(path);
  return (needsDot ? `./${path}` : path) + selector;
}
