import { type HttpOptions, httpGet, readFile, ToolError, writeFile } from "@coding-agent/tools";
import * as z from "zod";

export interface Prepared {
  /**
   * What a person must see in order to decide.
   * 人要看到这些才能做决定。
   */
  preview: string;
  run(): Promise<unknown>;
}

export interface Tool {
  /**
   * Checks the input and changes nothing. Rejects with a ToolError if the request could not be run.
   * 检查输入，不做任何改动。请求无法执行时以 ToolError reject。
   */
  prepare(input: unknown): Promise<Prepared>;
}

/** The work of lessons 08, 11 and 13, taken from the package. 第 08、11、13 课的成果，直接取自产品包。 */
export function createTools(root: string, stateDir: string, http: HttpOptions = {}): Map<string, Tool> {
  const read = tool(z.strictObject({ path: z.string() }), async ({ path }) => ({
    preview: `Read ${path}`,
    run: () => readFile(root, path),
  }));
  const write = tool(z.strictObject({ path: z.string(), content: z.string() }), async ({ path, content }) => {
    const { diff } = await writeFile(root, path, content, { stateDir, dryRun: true });
    return { preview: `Write ${path}\n${diff}`, run: () => writeFile(root, path, content, { stateDir }) };
  });
  const get = tool(z.strictObject({ url: z.url({ normalize: true }) }), async ({ url }) => ({
    preview: `GET ${url}`,
    run: () => httpGet(url, http),
  }));
  return new Map(Object.entries({ read_file: read, write_file: write, http_get: get }));
}

function tool<Input>(schema: z.ZodType<Input>, prepare: (input: Input) => Promise<Prepared>): Tool {
  return {
    async prepare(input) {
      const parsed = schema.safeParse(input);
      if (!parsed.success) throw new ToolError("INVALID_INPUT", z.prettifyError(parsed.error));
      return prepare(parsed.data);
    },
  };
}
