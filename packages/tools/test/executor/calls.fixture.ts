// `pnpm typecheck` compiles this, and nothing runs it.
import * as z from "zod";
import { createExecutor, defineTool, type Executor, type ExecutorOptions, type Outcome } from "../../src/index.ts";

const add = defineTool({
  name: "add",
  description: "Add",
  effect: "read",
  input: z.object({ terms: z.array(z.number()), start: z.number().default(0) }),
  output: z.object({ sum: z.number() }),
  prepare: ({ start }) => ({ preview: "Add", run: () => ({ sum: start }) }),
});
const hello = defineTool({
  name: "hello",
  description: "Greet",
  effect: "read",
  input: z.object({}),
  output: z.string(),
  prepare: () => ({ preview: "Greet", run: () => "hi" }),
});
const executor = await createExecutor({ root: ".", tools: [add, hello] });
const plain: Executor = executor;

// A literal name gives that tool's result.
const read = await plain.execute({ tool: "read_file", input: { path: "a" } });
if (read.ok) read.result.content satisfies string;
(await executor.execute({ tool: "add", input: { terms: [1] } })).result?.sum satisfies number | undefined;
(await executor.execute({ tool: "hello" })).result satisfies string | undefined;
(await executor.execute({ tool: "list_files", input: {} }, {})).result?.entries;
(await executor.execute({ tool: "run_command", input: '{"command":"a"}' })).result?.stdout;
// @ts-expect-error A read has no exit code.
read.result?.exitCode;

// It also checks the input.
// @ts-expect-error A path is a string.
await executor.execute({ tool: "read_file", input: { path: 1 } });
// @ts-expect-error The path is missing.
await executor.execute({ tool: "read_file", input: { startLine: 1 } });
// @ts-expect-error There is no such key.
await executor.execute({ tool: "read_file", input: { path: "a", startline: 1 } });
// @ts-expect-error An edit needs its new text.
await executor.execute({ tool: "edit_file", input: { path: "a", edits: [{ oldText: "a" }] } });
// @ts-expect-error The terms are numbers.
await executor.execute({ tool: "add", input: { terms: ["1"] } });

// What the compiler cannot know is accepted.
declare const raw: {
  name: string;
  any: ReturnType<typeof JSON.parse>;
  unknown: unknown;
  record: Record<string, unknown>;
};
for (const request of [raw.name, raw.unknown, null]) await executor.execute(request);
await executor.execute(raw.name);
await executor.execute(raw.any);
await executor.execute(null);
await executor.execute({ tool: "not_known_here", input: { a: 1 } });
await executor.execute({ tool: "read_file", input: raw.unknown });
await executor.execute({ tool: "read_file", input: raw.unknown ?? {} });
await executor.execute({ tool: "read_file", input: raw.record });
await executor.execute({ tool: "read_file", input: raw.any });
await executor.execute({ tool: raw.name === "" ? "read_file" : "list_files", input: { path: "a" } });
const written = await executor.execute({ tool: "write_file", input: { path: raw.record.path, content: "a" } });
await executor.execute({ tool: "undo_change", input: { changeId: written.result?.changeId } });
export const readAt = <Path extends string>(path: Path) => executor.execute({ tool: "read_file", input: { path } });
const search = { pattern: "a", mode: "files", exclude: ["b"] as const };
await executor.execute({ tool: "search_files", input: search });
const anyTool = await executor.execute({ tool: raw.name, input: { a: 1 } });
// @ts-expect-error Its result is unknown.
anyTool.result?.content;
export const send = <Request>(request: Request): Promise<Outcome> => executor.execute(request);
export const call = <Name extends string, Input>(tool: Name, input: Input) => executor.execute({ tool, input });
export const readAny = <Input extends object>(input: Input) => executor.execute({ tool: "read_file", input });
export const first: Parameters<Executor["execute"]>[0] = 1;

// An executor can be wrapped.
const logged = async (request: unknown): Promise<Outcome> => plain.execute(request);
export const wrapped: Executor[] = [
  { ...plain, execute: logged },
  { ...plain, execute: (request, options) => plain.execute(request, options) },
];
export const open = (options: ExecutorOptions): Promise<Executor> => createExecutor(options);
