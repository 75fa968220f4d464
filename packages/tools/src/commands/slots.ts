// A slot is a place in an action's argv that a request may fill, and the type of what fits there.
import * as z from "zod";
import { unlessFailing } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";

interface SlotBase {
  /** What the argument is for, as the model is told. */
  name?: string;
  optional?: boolean;
  /** Takes all the remaining arguments. */
  repeat?: boolean;
  /** Joined to the front of the value, such as "--grep=". */
  prefix?: string;
}

export type Slot = SlotBase &
  (
    | { type: "path"; mustExist?: boolean }
    | { type: "enum"; values: string[] }
    | { type: "integer"; min?: number; max?: number }
    | { type: "text"; pattern: string }
  );

/** Text that can be passed as a program's argument. */
export const wordSchema: z.ZodString = z
  .string()
  .refine((word) => !word.includes("\0") && word.isWellFormed(), "expected text with no NUL and no half character");

const base = {
  name: z.string().min(1).max(40).optional(),
  optional: z.boolean().optional(),
  repeat: z.boolean().optional(),
  prefix: wordSchema.optional(),
};
const slotSchema = z.discriminatedUnion(
  "type",
  [
    z.strictObject({ ...base, type: z.literal("path"), mustExist: z.boolean().optional() }),
    z.strictObject({ ...base, type: z.literal("enum"), values: z.array(wordSchema).min(1) }),
    z
      .strictObject({ ...base, type: z.literal("integer"), min: z.int().optional(), max: z.int().optional() })
      .refine(({ min = 0, max = Infinity }) => min <= max, 'expected "min" (0 by default) to be at most "max"'),
    z.strictObject({
      ...base,
      type: z.literal("text"),
      pattern: z.string().refine(isPattern, "expected a regular expression that is valid with the u flag"),
    }),
  ],
  { error: 'expected a slot whose "type" is "path", "enum", "integer" or "text"' },
);

export const slotsSchema: z.ZodType<Slot[], Slot[]> = z
  .array(slotSchema)
  .max(LIMITS.commandArguments)
  .refine((slots) => !slots.slice(0, -1).some((slot) => slot.repeat), 'expected "repeat" only on the last slot')
  .refine(
    (slots) => !slots.some((slot, at) => slot.optional && slots.slice(at).some((later) => !later.optional)),
    "expected the optional slots to come last",
  );

function isPattern(pattern: string): boolean {
  return unlessFailing(() => new RegExp(pattern, "u")) !== undefined;
}

/** The slot of each argument in turn; undefined for a surplus argument. An optional enum or integer may be passed over. */
export function assignSlots(slots: readonly Slot[], args: readonly string[]): (Slot | undefined)[] {
  const left = [...slots];
  return args.map((arg) => {
    while (left.length > 1 && left[0]?.optional && !hasFormOf(left[0], arg)) left.shift();
    return left[0]?.repeat ? left[0] : left.shift();
  });
}

export function hasFormOf(slot: Slot, arg: string): boolean {
  if (slot.type === "enum") return slot.values.includes(arg);
  return slot.type !== "integer" || /^(?:0|-?[1-9]\d{0,15})$/.test(arg);
}

/** Such as `<path> [integer 1..9] [path]...`. */
export function describeSlots(slots: readonly Slot[]): string {
  const show = (slot: Slot) => (slot.optional ? `[${describeSlot(slot)}]` : `<${describeSlot(slot)}>`);
  return slots.map((slot) => show(slot) + (slot.repeat ? "..." : "")).join(" ");
}

export function describeSlot(slot: Slot): string {
  return (slot.name ? `${slot.name}: ` : "") + describeType(slot);
}

function describeType(slot: Slot): string {
  if (slot.type === "enum") return slot.values.join(" | ");
  if (slot.type === "integer") return `integer ${slot.min ?? 0}..${slot.max ?? ""}`;
  return slot.type === "text" ? `text matching /${slot.pattern}/` : "path";
}
