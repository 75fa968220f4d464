// The tools of --mine. A lab's tool runs as a custom tool of an executor, so policy, masking and audit still hold.

import { parseJson } from "@coding-agent/agent/messages";
import { readPolicy } from "@coding-agent/agent/policy";
import { type Call, openTools, resultOf, type Tools } from "@coding-agent/agent/tools";
import {
  createExecutor,
  defineTool,
  ERROR_LABELS,
  type ExecutorOptions,
  type Policy,
  ToolError,
} from "@coding-agent/tools";
import * as z from "zod";
import { get, run, write } from "./acting-tools.ts";
import { edit } from "./edit-tool.ts";
import type { Ground, LabTool } from "./lab-tool.ts";
import type { Labs } from "./labs.ts";
import { throughAudit, throughRegistry } from "./layers.ts";
import { fileTools, findEvidence, listFolder, readNote, search } from "./reading-tools.ts";

const loggedInput = z.object({ path: z.string().max(1000), command: z.string().max(100) }).partial();

/** A lab's tool needs another name in the executor, where the built-in tools have the plain names. */
const innerName = ({ lab, name }: LabTool) => `lab${lab}_${name}`;

export async function openLabTools(labs: Labs, options: ExecutorOptions): Promise<Tools> {
  const policy = await readPolicy(options);
  const product = await openTools(options);
  // `mayShow` reads files that the model did not ask for. Those reads must not be logged as the model's.
  const checker = await createExecutor({ ...options, audit: { write() {} } });
  const modes = new Map(product.executor.describe().map(({ name, mode }) => [name, mode]));
  const ground: Ground = {
    root: options.root,
    policy,
    readsFreely: modes.get("read_file") === "allow",
    async mayShow(path, startLine, text) {
      const lines = text.replaceAll("\r\n", "\n").trimEnd();
      const input = { path, startLine, lineCount: lines.split("\n").length };
      const { result } = await checker.execute({ tool: "read_file", input });
      return (result as { content: string } | undefined)?.content.replaceAll("\r\n", "\n").startsWith(lines) ?? false;
    },
  };
  const own = toolsOf(labs, ground).filter((tool) => modes.has(tool.needs ?? tool.name));
  const granted = Object.fromEntries(own.map((tool) => [innerName(tool), "allow" as const]));
  const widened: Policy | undefined = policy && { ...policy, tools: { ...policy.tools, ...granted } };
  const customTools = [...(options.tools ?? []), ...own.map(asCustomTool)];
  const executor = await createExecutor({ ...options, policy: widened, tools: customTools });
  // The product refuses to replace a file that has changed since the model read it, but it does not see lab 08's reads.
  // So after such a refusal, the product serves the reads itself until a change succeeds.
  let awaitsRead = false;

  const call: Call = async (name, args, callOptions) => {
    const tool = awaitsRead && name === "read_file" ? undefined : own.find((tool) => tool.name === name);
    const input = tool?.input.safeParse(parseJson(args));
    const isTaken = tool && (tool.spec || (input?.success && ((await tool.takes?.(input.data)) ?? true)));
    if (!isTaken) {
      // The change was made to the copy, so there is nothing to undo in the user's folder.
      const { changeId, ...result } = await product.call(name, args, callOptions);
      awaitsRead = result.code === "STALE_CONTENT" || (awaitsRead && !changeId);
      return result;
    }
    return {
      ...resultOf(await executor.execute({ tool: innerName(tool), input: { args } }, callOptions)),
      labs: [tool.lab],
    };
  };
  const specs = [...product.specs, ...own.flatMap(({ name, spec }) => (spec ? [{ ...spec, name }] : []))];
  const close = async () => void (await Promise.all([executor.close(), checker.close(), product.close()]));
  let tools: Tools = { ...product, specs, call, close };
  if (labs.lab07) tools = throughRegistry(labs.lab07, tools);
  if (labs.lab14) tools = throughAudit(labs.lab14, tools, options.stateDir as string);
  return tools;
}

function toolsOf({ lab01, lab06, lab08, lab09, lab10, lab11, lab12, lab13, lab18 }: Labs, ground: Ground): LabTool[] {
  return [
    lab01 && listFolder(lab01, ground),
    lab06 && ground.readsFreely && readNote(lab06, ground),
    lab08 && fileTools(lab08, ground),
    lab09 && search(lab09, ground),
    lab10 && ground.readsFreely && findEvidence(lab10, ground),
    lab11 && write(lab11, ground),
    lab12 && run(lab12, ground),
    lab13 && get(lab13, ground),
    lab18 && edit(lab18, ground),
  ].flatMap((tools) => tools || []);
}

function asCustomTool(tool: LabTool) {
  return defineTool({
    name: innerName(tool),
    description: `Lab ${tool.lab}'s ${tool.name}`,
    effect: tool.effect ?? "read",
    defaultPolicy: "allow",
    input: z.object({ args: z.string() }),
    output: z.string(),
    // The log names the file or the action, as it does for the product's tools. The rest is logged as a hash.
    redact: ({ args }) => loggedInput.safeParse(parseJson(args)).data ?? {},
    async prepare({ args }, context) {
      const grant = context.grantOf(tool.needs ?? tool.name);
      if (!grant) throw new ToolError("TOOL_DENIED", `The policy denies ${tool.name}`);
      const input = tool.input.safeParse(parseJson(args));
      if (!input.success) throw new ToolError("INVALID_INPUT", z.prettifyError(input.error));
      /** A lab refuses with a plain Error, which the executor would hide. Its Chinese label tells which code to give it. */
      function restate(error: unknown): never {
        if (error instanceof ToolError || !(error instanceof Error)) throw error;
        const [code = "CALL_FAILED", label] =
          Object.entries(ERROR_LABELS).find(([, label]) => error.message.includes(`(${label})`)) ?? [];
        throw new ToolError(code, error.message.replace(` (${label})`, "").replaceAll(context.root, "."));
      }
      const prepared = await tool.prepare(input.data, { ...context, ...grant }).catch(restate);
      return {
        preview: prepared.preview,
        mode: tool.mode?.(input.data) ?? grant.mode,
        run: async (approval) => Promise.resolve(prepared.run(approval)).catch(restate),
      };
    },
  });
}
