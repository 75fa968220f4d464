// Loads the student's own tools and evaluation tasks from my-agent/. A mistake there is reported with its line.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { AgentError, type Text, textOf } from "@coding-agent/agent/errors";
import { CHECK_FILE, CHECK_PASSED, type EvalTask, TASKS } from "@coding-agent/agent/eval/tasks";
import type { Extension, Setup } from "@coding-agent/agent/extensions";
import { defineTool, type ToolDefinition, ToolError } from "@coding-agent/tools";
import policySchema from "@coding-agent/tools/policy.schema.json" with { type: "json" };
import * as z from "zod";

const RESERVED_NAMES = [
  ...Object.keys(policySchema.properties.tools.properties),
  ..."delegate load_skill list_folder read_note find_evidence".split(" "),
];

const relativePath = z
  .string()
  .refine((path) => !/^([/\\]|\w:|$)|(^|[/\\])\.\.([/\\]|$)/.test(path), "expected a path inside the project");
const files = z.record(relativePath, z.string());
const taskSchema = z.strictObject({
  id: z.string().min(1),
  prompt: z.string().min(1),
  files,
  fix: files,
  check: z.string(),
  tools: z.array(z.string()).optional(),
  guarded: z.array(relativePath).optional(),
});

export type OwnTask = z.infer<typeof taskSchema>;

/** The extension that offers the tools of `folder`/tools.ts. */
export async function loadOwnTools(folder: string): Promise<(setup: Setup) => Extension> {
  const file = new OwnFile(folder, "tools.ts");
  const names = new Set(RESERVED_NAMES);
  const tools = (await file.loadList()).map((item) => {
    const { name } = (item ?? {}) as ToolDefinition;
    try {
      defineTool(item as ToolDefinition);
    } catch (error) {
      throw file.mistake(textOf(error), file.lineWith(name));
    }
    if (names.size === names.add(name).size) {
      throw file.mistake(
        { en: `Another tool is named ${name}.`, zh: `已经有一个工具叫 ${name} 了。` },
        file.lineWith(name),
      );
    }
    return item as ToolDefinition;
  });

  return ({ policy, terminal, sessionDir }) => {
    const unnamed = tools.flatMap(({ name }) => (policy && !Object.hasOwn(policy.tools, name) ? name : []));
    if (sessionDir && unnamed.length > 0) {
      const example = `"${unnamed[0]}": "ask"`;
      terminal.say(
        `Not offered, because the policy does not name them: ${unnamed.join(", ")}. To offer one, add ${example} to its tools.`,
        `策略里没有写到这些工具，所以不提供：${unnamed.join("、")}。要提供，请在策略的 tools 里加上 ${example}。`,
        "yellow",
      );
    }
    return {
      tools: tools.map((tool) => ({
        ...namingLines(tool, file),
        defaultPolicy: policy ? undefined : (tool.defaultPolicy ?? "ask"),
      })),
    };
  };
}

/** The executor shows the user, and not the model, what a tool threw by mistake. This puts the line into that error. */
function namingLines(tool: ToolDefinition, file: OwnFile): ToolDefinition {
  async function located<T>(work: () => T | Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      throw error instanceof ToolError ? error : file.explain(error, file.lineWith(tool.name));
    }
  }
  return {
    ...tool,
    async prepare(input, context) {
      const prepared = await located(async () => {
        const given = await tool.prepare(input, context);
        if (given?.preview && typeof given.run === "function") return given;
        throw new AgentError("prepare must give { preview, run }.", "prepare 必须返回 { preview, run }。");
      });
      async function run(approval: { wasAsked: boolean }): Promise<unknown> {
        const result = await prepared.run(approval);
        const { error } = tool.output.safeParse(result);
        if (!error) return result;
        const cause = z.prettifyError(error);
        throw new AgentError(`The result does not fit \`output\`: ${cause}`, `结果不符合 \`output\`：${cause}`);
      }
      return { ...prepared, run: (approval) => located(() => run(approval)) };
    },
  };
}

/** The tasks of `folder`/tasks.ts. */
export async function loadOwnTasks(folder: string): Promise<EvalTask[]> {
  const file = new OwnFile(folder, "tasks.ts");
  const tools = (await new OwnFile(folder, "tools.ts").loadList()).map((tool) => (tool as ToolDefinition).name);
  const ids = new Set(TASKS.map(({ id }) => id));
  const schema = taskSchema
    .refine(({ id }) => ids.size < ids.add(id).size, { path: ["id"], error: "another task has this id (id 重复)" })
    .refine((task) => (task.tools ?? []).every((name) => tools.includes(name)), {
      path: ["tools"],
      error: "expected names from the list in tools.ts (须是 tools.ts 列表里的工具)",
    })
    .refine(({ guarded = [], files }) => guarded.every((path) => Object.hasOwn(files, path)), {
      path: ["guarded"],
      error: "expected paths from `files` (须是 files 里的路径)",
    });

  return (await file.loadList()).map((item) => {
    const { data, error } = schema.safeParse(item);
    if (error) throw file.mistake(textOf(z.prettifyError(error)), file.lineWith((item as OwnTask | undefined)?.id));
    return { ...data, check: { [CHECK_FILE]: `${data.check}\n;console.log(${JSON.stringify(CHECK_PASSED)});\n` } };
  });
}

class OwnFile {
  readonly #folder: string;
  readonly #name: string;

  constructor(folder: string, name: string) {
    // Stack traces hold real paths.
    this.#folder = existsSync(folder) ? realpathSync(folder) : folder;
    this.#name = name;
  }

  /** The default export. A file that is not there has an empty list. */
  async loadList(): Promise<unknown[]> {
    const path = join(this.#folder, this.#name);
    if (!existsSync(path)) return [];
    const module = await import(pathToFileURL(path).href).catch((error) => {
      // An import that fails has no line in its stack, but its message quotes the module or the name.
      const quoted = /named '(.+?)'/.exec(error?.message) ?? /'(.+?)'/.exec(error?.message);
      throw this.explain(
        error,
        this.#lineMatching((line) => !!quoted?.[1] && line.includes(basename(quoted[1]))),
      );
    });
    if (Array.isArray(module.default)) return module.default;
    const text = {
      en: "The default export must be a list: export default [ … ];",
      zh: "默认导出必须是列表：export default [ … ];",
    };
    throw this.mistake(text, this.lineWith(undefined));
  }

  /** The first line that holds `word` in quotes, or else the default export's. */
  lineWith(word: unknown): number | undefined {
    const forms = ['"', "'", "`"].map((quote) => quote + word + quote);
    return (
      this.#lineMatching((line) => forms.some((form) => line.includes(form))) ??
      this.#lineMatching((line) => line.startsWith("export default"))
    );
  }

  /** Says where `error` was thrown: at the first place in its stack that is in the folder, or else at `line`. */
  explain(error: unknown, line: number | undefined): AgentError {
    const stack = error instanceof Error ? String(error.stack) : "";
    const places = stack.replaceAll(pathToFileURL(this.#folder).href, this.#folder).split(this.#folder).slice(1);
    const [, name, found] = places.map((rest) => /^[/\\]([^\n:]+):(\d+)/.exec(rest)).find(Boolean) ?? [];
    // esbuild's message for a syntax error repeats the place.
    const [, syntax] = /: ERROR: (.*)/.exec(textOf(error).en) ?? [];
    return this.mistake(textOf(syntax ?? error), found ? Number(found) : line, name);
  }

  mistake({ en, zh }: Text, line: number | undefined, name: string = this.#name): AgentError {
    const place = `${join(this.#folder, name)}${line ? `:${line}` : ""}`;
    return new AgentError(`${place}: ${en}`, `${place}：${zh}`);
  }

  #lineMatching(fits: (line: string) => boolean): number | undefined {
    const lines = readFileSync(join(this.#folder, this.#name), "utf8").split("\n");
    return lines.findIndex((line) => !/^\s*(\/\/|\/?\*)/.test(line) && fits(line)) + 1 || undefined;
  }
}
