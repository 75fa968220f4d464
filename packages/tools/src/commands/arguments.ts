// Checks a request's arguments against an action's slots.

import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { digest } from "../core/hash.ts";
import { LIMITS } from "../core/limits.ts";
import { interruptible } from "../core/pace.ts";
import { parsePath } from "../core/paths.ts";
import { loggable } from "../tool-parts.ts";
import type { Access } from "../workspace/workspace.ts";
import { checkPath, lookUp } from "../workspace-path.ts";
import { type Action, usageOf } from "./actions.ts";
import { assignSlots, describeSlot, hasFormOf, type Slot } from "./slots.ts";

/** An argument that fits its slot. */
export interface Argument {
  type: Slot["type"];
  /** A path is in its plain form, and "" is the root. */
  value: string;
  /** What goes into the argv. */
  word: string;
}

/** Fits each argument to its slot, or throws. Paths cross the workspace boundary. */
export async function checkArguments(action: Action, args: string[], access: Access): Promise<Argument[]> {
  const refuse = (problem: string, advice = "") =>
    new ToolError("COMMAND_NOT_ALLOWED", problem, { hint: `${advice}Usage: ${usageOf(action)}` });
  const needed = action.args.filter((slot) => !slot.optional).length;
  if (args.length < needed) throw refuse(`${quote(action.name)} needs ${needed} argument${needed > 1 ? "s" : ""}`);

  const checked: Argument[] = [];
  for (const [index, slot] of assignSlots(action.args, args).entries()) {
    const arg = args[index] as string;
    const subject = `Argument ${index + 1} of ${quote(action.name)}`;
    if (!slot) throw refuse(`${subject} is one too many`);
    if (Buffer.byteLength(arg) > LIMITS.argumentBytes) throw refuse(`${subject} is over ${LIMITS.argumentBytes} bytes`);
    if (arg.startsWith("-") && !slot.prefix && (slot.type === "path" || slot.type === "text")) {
      throw refuse(`${subject} looks like an option`, slot.type === "path" ? 'Put "./" before such a file name. ' : "");
    }
    if (!fits(slot, arg)) throw refuse(`${subject} does not fit <${describeSlot(slot)}>`);
    const { value, word } =
      slot.type === "path" ? await pathArgument(access, arg, slot.mustExist ?? true) : { value: arg, word: arg };
    checked.push({ type: slot.type, value, word: (slot.prefix ?? "") + word });
  }
  return checked;
}

/** For the audit log: choices, numbers and workspace paths as they are, and all else as size and hash. */
export function redactArguments(slots: readonly Slot[], args: string[]): unknown[] {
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
async function pathArgument(access: Access, arg: string, mustExist: boolean): Promise<Omit<Argument, "type">> {
  const file = arg.split("::", 1)[0] || arg;
  // A program that is no test runner would open the whole argument as a path, so check that too. Windows allows no ":".
  if (file !== arg) lookUp(access, process.platform === "win32" ? arg.replaceAll(":", "-") : arg, "either");
  const path = await confinedPath(access, file, mustExist);
  const selector = arg.slice(file.length);
  return { value: path + selector, word: pathWord(path, arg) + selector };
}

async function confinedPath(access: Access, input: string, mustExist: boolean): Promise<string> {
  if (mustExist) await checkPath(access, input, "either");
  else lookUp(access, input, "either");
  return parsePath(input, access.root).path;
}

/** "./" keeps a program from reading a name as an option, an @file of arguments, or a URL. */
function pathWord(path: string, asked: string): string {
  if (path === "") return ".";
  return /^\.[/\\]/.test(asked) || /^[^\p{L}\p{N}_.]|:/u.test(path) ? `./${path}` : path;
}
