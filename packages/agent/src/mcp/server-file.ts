// The file that the user names with --mcp, in the form that other MCP clients read too.
import { realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { readFile } from "@coding-agent/tools";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import * as z from "zod";
import { AgentError } from "../errors.ts";
import type { Server } from "./channel.ts";

const serverSchema = z.object({
  command: z.string("expected the program to start; a server with a URL is not supported").min(1),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
  cwd: z.string().default("."),
  disabled: z.boolean().optional(),
});
const fileSchema = z.object({
  mcpServers: z.record(z.string(), serverSchema, "expected an object of servers by name"),
});

/** The servers by name. Each runs in the file's own folder, so that a relative path never names a file of the project. */
export async function readServerFile(file: string, project: string): Promise<Map<string, Server>> {
  const unusable = (cause: string) => new AgentError(`${file} cannot be used: ${cause}`, `无法使用 ${file}：${cause}`);
  const refuse = ({ message }: Error) => Promise.reject(unusable(message));
  const real = await realpath(file).catch(refuse);
  const folder = await realpath(dirname(file));
  // The file says what to run with the user's rights. In the project, its author or the model could have written it.
  if ([real, folder].some((path) => isInside(project, path))) {
    throw new AgentError(
      `${file} is inside the project, where the model could change what it starts. Read it, and keep a copy outside ${project}`,
      `${file} 在项目里面，模型可能改动它要启动的程序。请先读一遍，再把它复制到 ${project} 之外。`,
    );
  }

  const { content } = await readFile(dirname(real), basename(real), { rules: { unprotect: ["*"] } }).catch(refuse);
  const errors: ParseError[] = [];
  const { data, error } = fileSchema.safeParse(parse(content, errors, { allowTrailingComma: true }));
  for (const { offset, error } of errors) {
    throw unusable(`line ${content.slice(0, offset).split("\n").length}: ${printParseErrorCode(error)}`);
  }
  if (error) throw unusable(error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "));
  const enabled = Object.entries(data.mcpServers).filter(([, { disabled }]) => !disabled);
  return new Map(enabled.map(([name, server]) => [name, { ...server, cwd: resolve(folder, server.cwd) }]));
}

function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return !isAbsolute(route) && route.split(sep)[0] !== "..";
}
