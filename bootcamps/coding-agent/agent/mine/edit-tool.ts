// Lab 18 as the tool that edits files.
import { editFile, readFile } from "@coding-agent/tools";
import * as z from "zod";
import { type Ground, type LabTool, labTool } from "./lab-tool.ts";
import type { LabCode } from "./labs.ts";

export function edit(lab: LabCode["lab18"], { root, mayShow }: Ground): LabTool {
  const edits = z.array(z.strictObject({ oldText: z.string(), newText: z.string() })).min(1);
  const hasBothLineEnds = (text: string) => text.includes("\r\n") && /(?<!\r)\n/.test(text);
  return labTool({
    lab: "18",
    name: "edit_file",
    effect: "change",
    input: z.strictObject({ path: z.string(), edits }),
    // The lab's refusals reveal what a file holds, so it gets only files that the model may read whole and unmasked.
    takes: ({ path, edits }) =>
      !edits.some(({ newText }) => newText.includes("[masked: ")) &&
      readFile(root, path).then(
        ({ encoding, content }) => encoding === "utf-8" && !hasBothLineEnds(content) && mayShow(path, 1, content),
        () => false,
      ),
    async prepare({ path, edits }, { rules, stateDir }) {
      // The student's refusal comes first. Then the product's dry run checks the policy's paths, and gives the diff.
      lab.applyEdits((await readFile(root, path)).content, edits);
      const { diff } = await editFile(root, path, edits, { rules, stateDir, dryRun: true });
      return {
        preview: { summary: `Edit ${path}`, detail: diff },
        run: () => lab.editFile(root, path, edits).then(() => `Edited ${path}`),
      };
    },
  });
}
