// Labs 01, 06, 08, 09 and 10, as tools that read.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readFile, resolveWorkspacePath, type ToolContext, ToolError } from "@coding-agent/tools";
import * as z from "zod";
import { type Ground, keep, type LabTool, labTool, pathOnly } from "./lab-tool.ts";
import type { LabCode } from "./labs.ts";

const MAX_ENTRIES = 500;

const isAllowed = ({ root, rules }: ToolContext, path: string) =>
  resolveWorkspacePath(root, path, { rules }).then(Boolean, () => false);

export function listFolder(lab: LabCode["lab01"], { root }: Ground): LabTool {
  const tool = lab.listFolderTool(root);
  return labTool({
    lab: "01",
    name: tool.name,
    spec: tool,
    needs: "list_files",
    input: z.unknown(),
    prepare: async (input, context) => ({
      preview: "List the project's top folder",
      async run() {
        const names = (await tool.run(JSON.stringify(input))).split("\n");
        return (await keep(names, (name) => isAllowed(context, name))).join("\n") || lab.EMPTY_FOLDER;
      },
    }),
  });
}

export function readNote(lab: LabCode["lab06"], { root, mayShow }: Ground): LabTool {
  const folder = ["notes", "docs"].find((name) => existsSync(join(root, name))) ?? ".";
  const tool = lab.createReadNote(join(root, folder));
  return labTool({
    lab: "06",
    name: tool.name,
    spec: { ...tool, description: `${tool.description} They are the .md files in ${folder}/` },
    needs: "read_file",
    // The lab validates the input itself.
    input: z.unknown(),
    prepare: async (input) => ({
      preview: "Read a note",
      async run() {
        const outcome = await tool.call(input);
        if (!outcome.ok) throw new ToolError(outcome.error.code, outcome.error.message, { hint: outcome.error.hint });
        const { text, truncated } = outcome.result;
        const path = `${folder}/${(input as { name: string }).name}.md`;
        if (await mayShow(path, 1, text)) return truncated ? `${text}[The note goes on]` : text;
        throw new ToolError("TOOL_DENIED", "This note cannot be shown as it is", { hint: `Use read_file on ${path}` });
      },
    }),
  });
}

export function fileTools(lab: LabCode["lab08"], { root, mayShow }: Ground): LabTool[] {
  const read = labTool({
    lab: "08",
    name: "read_file",
    input: pathOnly,
    // The lab gets plain files, and the paths that its resolver should refuse. The product keeps any file that must be
    // split into pages, decoded or masked.
    takes: ({ path }) =>
      readFile(root, path).then(
        ({ content, encoding }) => encoding === "utf-8" && mayShow(path, 1, content),
        ({ code }) => ["ABSOLUTE_PATH", "PARENT_SEGMENT", "OUTSIDE_WORKSPACE", "NOT_A_FILE"].includes(code),
      ),
    prepare: async ({ path }, { rules, maxBytes }) => ({
      preview: `Read ${path}`,
      async run() {
        const { content } = await lab.readFile(root, path, { maxBytes });
        await resolveWorkspacePath(root, path, { rules });
        return content || "[The file is empty]";
      },
    }),
  });
  const list = labTool({
    lab: "08",
    name: "list_files",
    input: pathOnly,
    prepare: async ({ path }, context) => ({
      preview: `List ${path}`,
      async run() {
        const { entries } = await lab.listFiles(root, path);
        const shown = await keep(entries.slice(0, MAX_ENTRIES), (entry) => isAllowed(context, entry.path));
        const lines = shown.map((entry) => (entry.type === "directory" ? `${entry.path}/` : entry.path));
        if (entries.length > MAX_ENTRIES) lines.push("[Cut. List a subfolder, or give a glob]");
        return lines.join("\n") || "[No entries]";
      },
    }),
  });
  return [read, list];
}

export function search(lab: LabCode["lab09"], { root, mayShow, readsFreely }: Ground): LabTool {
  return labTool({
    lab: "09",
    name: "search_files",
    input: z.strictObject({ pattern: z.string() }),
    takes: () => readsFreely,
    prepare: async ({ pattern }, context) => ({
      preview: `Search for ${pattern}`,
      async run() {
        const { matches, truncated } = await lab.searchCode(root, pattern);
        const shown = await keep(
          matches,
          async (m) => (await isAllowed(context, m.path)) && mayShow(m.path, m.line, m.text),
        );
        const lines = shown.map(({ path, line, text }) => `${path}:${line}:${text.slice(0, 300).toWellFormed()}`);
        if (truncated) lines.push("[Cut. Search more narrowly]");
        return lines.join("\n") || '[No matches. To search hidden files too, add "path": "."]';
      },
    }),
  });
}

export function findEvidence(lab: LabCode["lab10"], { root, mayShow }: Ground): LabTool {
  const input = z.strictObject({ terms: z.array(z.string()).min(1), budget: z.int().max(10_000).default(4000) });
  return labTool({
    lab: "10",
    name: "find_evidence",
    spec: {
      description: "The places that hold terms[0], those with most of the other terms first, in `budget` characters.",
      inputSchema: z.toJSONSchema(input, { io: "input" }),
    },
    needs: "search_files",
    input,
    prepare: async ({ terms, budget }, context) => ({
      preview: `Find evidence on ${terms.join(", ")}`,
      async run() {
        const { evidence, truncated } = await lab.gatherEvidence(root, terms as [string]);
        const shown = await keep(
          evidence,
          async (e) => (await isAllowed(context, e.path)) && mayShow(e.path, e.line, e.text),
        );
        return (
          (lab.packEvidence(shown, budget) || "[No matches]") + (truncated ? "\n[The search stopped at its cap]" : "")
        );
      },
    }),
  });
}
