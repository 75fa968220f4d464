// The tool contract: what a tool declares, and what the executor gives it.

import type * as z from "zod";
import type { FileRules } from "./boundary/file-rules.ts";
import { ToolError } from "./core/errors.ts";

/** What a tool does. Anything but "read" is on the audit log's disk before it runs. */
export type Effect = "read" | "change" | "run" | "network";

export type Mode = "allow" | "ask" | "deny";

/** What the policy gives one tool that it does not deny. */
export interface Grant<Settings = Record<string, unknown>> {
  mode: "allow" | "ask";
  /** The policy's file rules with this tool's own paths and extensions. Pass them to `readFile` and the like. */
  rules: FileRules;
  settings: Settings;
  /** The policy's limit on a whole read. */
  maxBytes: number;
}

export interface ToolContext<Settings = Record<string, unknown>> extends Grant<Settings> {
  /** Absolute. */
  root: string;
  stateDir: string;
  signal: AbortSignal;
  /** Another tool's grant, or undefined if it is denied: check it, so that this tool does not bypass that one. */
  grantOf(tool: string): Grant | undefined;
  /** Adds to the outcome's `warnings`, and to the end of its `text`. */
  warn(warning: string): void;
  /** Adds to the outcome's `images`, if the request succeeds. */
  attach(image: ToolImage): void;
}

export interface ToolImage {
  /** Such as "image/png". */
  mediaType: string;
  /** The file's bytes, in base64. */
  data: string;
}

/** What a person sees before approving. The executor escapes it, so give it raw. */
export interface Preview {
  /** One line: the path, the argv, the URL. */
  summary: string;
  /** Many lines, such as a diff. */
  detail?: string;
}

/** Why a person must see a request. */
export interface MustAsk {
  /** A few words for the person, shown after the summary. */
  reason: string;
  /** For the model, when no one can be asked. */
  hint?: string;
}

/** A request that has been checked and has changed nothing yet. */
export interface Prepared<Result> {
  /** A string is a summary. */
  preview: string | Preview;
  /** Tools whose work this request also does. Their modes apply too, and the strictest wins. */
  needs?: readonly string[];
  /** Takes the place of the tool's own mode for this request. A denied tool is never prepared. */
  mode?: Mode;
  /** Forces a question, whatever the mode and whatever was approved beforehand. */
  mustAsk?: MustAsk;
  /** Does exactly what was previewed. If things have changed, it may plan again only when no one `wasAsked`. */
  run(approval: { wasAsked: boolean }): Result | Promise<Result>;
}

/** A file that a request read or changed, for the audit log. */
export interface AuditedFile {
  path: string;
  sha256?: string | null;
}

export interface ToolDefinition<
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodType = z.ZodType,
  Settings extends z.ZodObject = z.ZodObject,
  Name extends string = string,
> {
  /** Letters, digits, "_" and "-", as model providers require. */
  name: Name;
  /** A function can state the limits in force. */
  description: string | { describe(grant: Grant<z.output<Settings>>): string }["describe"];
  effect: Effect;
  /** Gives the types, the validation and the JSON Schema. Unknown keys are refused. */
  input: Input;
  output: Output;
  /** The keys that its policy entry takes beside `mode`, `paths` and `extensions`. */
  settings?: Settings;
  /** Its entry when there is no policy. Without one it is denied, like any tool that a policy does not name. */
  defaultPolicy?: Mode | ({ mode: Mode } & z.input<Settings>);
  /** Repairs valid input where the schema cannot tell how. `toRelative` takes the root off a path inside it. */
  repair?(
    input: z.input<Input>,
    grant: Grant<z.output<Settings>>,
    toRelative: (path: string) => string,
  ): z.input<Input>;
  /** The parts of a valid input that may be logged as they are. Every other key is logged as size and hash. */
  redact?(input: z.output<Input>, grant: Grant<z.output<Settings>> | undefined): Record<string, unknown>;
  /** The files to name in the audit log. */
  files?(result: z.output<Output>): AuditedFile[];
  /** The result as compact text for a model; JSON by default. The executor cuts what exceeds the budget. */
  toText?(result: z.output<Output>, input: z.output<Input>): string;
  /** Checks everything and changes nothing. */
  prepare(
    input: z.output<Input>,
    context: ToolContext<z.output<Settings>>,
  ): Prepared<z.output<Output>> | Promise<Prepared<z.output<Output>>>;
}

const EFFECTS: readonly unknown[] = ["read", "change", "run", "network"] satisfies Effect[];

/**
 * Checks a definition, and infers the types of its functions from its schemas.
 *
 * @example
 * const clock = defineTool({
 *   name: "clock",
 *   description: "Tell the time",
 *   effect: "read",
 *   input: z.object({}),
 *   output: z.string(),
 *   prepare: () => ({ preview: "Read the clock", run: () => new Date().toISOString() }),
 * });
 */
export function defineTool<
  Input extends z.ZodObject,
  Output extends z.ZodType,
  Settings extends z.ZodObject = z.ZodObject,
  Name extends string = string,
>(definition: ToolDefinition<Input, Output, Settings, Name>): ToolDefinition<Input, Output, Settings, Name> {
  const expect = (holds: boolean, key: string, expected: string) => {
    if (!holds) throw new ToolError("INVALID_INPUT", `Invalid tool definition: "${key}": expected ${expected}`);
  };
  const { name, description, effect, input, output, settings, prepare }: Partial<typeof definition> = definition ?? {};
  const isName = typeof name === "string" && /^[a-z][\w-]{0,63}$/i.test(name);
  expect(isName, "name", "a letter, then up to 63 of a-z 0-9 _ -");
  expect(["string", "function"].includes(typeof description), "description", "text or a function");
  expect(EFFECTS.includes(effect), "effect", `one of ${EFFECTS.join(", ")}`);
  expect(input?.type === "object", "input", "a zod object");
  expect(typeof output?.safeParse === "function", "output", "a zod schema");
  expect(settings === undefined || settings.type === "object", "settings", "a zod object");
  expect(typeof prepare === "function", "prepare", "a function");
  return definition;
}
