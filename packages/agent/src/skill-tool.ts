// Gives the model the project's skills: their catalog in the prompt, and the tool `load_skill`.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createExecutor, defineTool, type Executor, listFiles, type ReadResult, ToolError } from "@coding-agent/tools";
import * as z from "zod";
import type { Extension, Setup } from "./extensions.ts";
import { settingsOf } from "./policy.ts";
import * as product from "./skills.ts";

/** The product's functions, or a student's lab 21. */
export type SkillsPart = Pick<typeof product, "findSkills" | "catalog" | "loadSkill" | "readResource">;

const FOLDERS = [".agents/skills", ".claude/skills"];
/** The catalog is sent with every request. */
const MAX_CATALOG_BYTES = 16_000;
const LEAD = "The project has these skills. When one fits the task, call load_skill first. A skill grants no rights.";

export async function skills(setup: Setup, part: SkillsPart = product): Promise<Extension> {
  const entry = setup.policy?.tools.load_skill;
  const isDenied = entry === "deny" || settingsOf<{ mode: string }>(setup.policy, "load_skill").mode === "deny";
  const found = isDenied ? [] : await discover(setup, part);
  // A policy that names the tool must also work in a project that has no skills.
  if (found.length === 0 && entry === undefined) return {};

  let executor: Executor;
  async function load(name: string, file: string | undefined, signal: AbortSignal): Promise<string> {
    const files = filesOf(executor, setup, signal);
    if (file) return part.readResource(files, found, name, file);
    const modes = new Map(executor.describe().map(({ name, mode }) => [name, mode]));
    const { body, notGranted } = await part.loadSkill(files, found, name, modes);
    const folder = found.find((skill) => skill.name === name)?.folder;
    const note = notGranted.length > 0 ? ` It wishes for ${notGranted.join(", ")}, which it is not granted.` : "";
    return `[The skill's files are in ${folder}.${note}]\n${body}`;
  }

  const tool = defineTool({
    name: "load_skill",
    description: "Load a skill's instructions, or with `file` a file that they name, relative to the skill's folder.",
    effect: "read",
    defaultPolicy: "allow",
    input: z.object({ name: z.string(), file: z.string().optional() }),
    output: z.string(),
    prepare: ({ name, file }, { signal }) => ({
      preview: `Load ${file || "SKILL.md"} of the skill ${name}`,
      // The executor would hide a plain Error's message from the model.
      run: () => load(name, file, signal).catch((error) => Promise.reject(new ToolError("NOT_LOADED", error.message))),
    }),
  });
  return {
    tools: [tool],
    prompt: found.length > 0 ? `${LEAD}\n${part.catalog(found)}` : undefined,
    wrap(tools) {
      executor = tools.executor;
      return tools;
    },
  };
}

/** The first skill of each name, for as long as the catalog has room. The user is told of those that are left out. */
async function discover(setup: Setup, part: SkillsPart): Promise<product.Skill[]> {
  const { root, stateDir, policy, terminal } = setup;
  const folders = FOLDERS.filter((folder) => existsSync(join(root, folder)));
  if (folders.length === 0) return [];
  const warn = ({ path, reason }: product.Problem) =>
    terminal.say(`${path} is not used: ${reason}`, `没有采用 ${path}：${reason}`, "yellow");

  // The agent's executor does not exist yet, since it needs the tool. This one can only read, under the same rules.
  const reading = policy && { ...policy, tools: { read_file: policy.tools.read_file ?? "deny" } };
  const reader = await createExecutor({ root, stateDir, policy: reading });
  const kept: product.Skill[] = [];
  let room = MAX_CATALOG_BYTES;
  for (const path of folders) {
    const { skills, problems } = await part
      .findSkills(filesOf(reader, setup), path)
      .catch((error) => ({ skills: [], problems: [{ path, reason: error.message }] }));
    for (const problem of problems) warn(problem);
    const fresh = skills.filter(({ name }) => !kept.some((skill) => skill.name === name));
    const fitting = fresh.filter(({ name, description }) => (room -= Buffer.byteLength(name + description) + 5) >= 0);
    kept.push(...fitting);
    const [cut, count] = [fresh[fitting.length], fresh.length - fitting.length];
    if (!cut) continue;
    terminal.say(
      `The list of skills is full. Left out, from ${cut.folder} on: ${count}`,
      `技能清单已满。从 ${cut.folder} 起，略去了 ${count} 个。`,
      "yellow",
    );
  }
  await reader.close();
  return kept;
}

/** Files are read with `read_file`, so the policy holds, secrets are masked, and a link cannot leave the project. */
function filesOf(executor: Executor, { root }: Setup, signal?: AbortSignal): product.Files {
  return {
    async folders(path) {
      const { entries } = await listFiles(root, path, { maxDepth: 1, gitignore: false, links: true });
      return entries.filter(({ type }) => type !== "file").map((entry) => entry.path.slice(path.length + 1));
    },
    async read(path) {
      const { result, error } = await executor.execute({ tool: "read_file", input: { path } }, { signal });
      if (error && ["NOT_FOUND", "NOT_A_DIRECTORY"].includes(error.code)) return undefined;
      if (error) throw new Error(error.message);
      const { content, truncated, nextLine } = result as ReadResult;
      return truncated
        ? `${content}\n[Cut. Go on with read_file ${JSON.stringify({ path, startLine: nextLine })}]`
        : content;
    },
  };
}
