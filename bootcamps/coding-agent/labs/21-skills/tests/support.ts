import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { makeWorkspace } from "../../../test-support/workspace.ts";

export const skillText = (name: string, description = `About ${name}.`, more = "") =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\nSteps of ${name}.\n`;

/** A real folder, and the lab's `Files` on it. `reads` lists what was asked for. Nothing in a folder named "locked" may be read. */
export function project(contents: Record<string, string>) {
  const { root } = makeWorkspace(contents);
  const reads: string[] = [];
  const files = {
    async folders(path: string) {
      const entries = existsSync(join(root, path)) ? readdirSync(join(root, path), { withFileTypes: true }) : [];
      // No disk promises an order, so this one gives the worst.
      const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
      return names.sort().reverse();
    },
    async read(path: string) {
      reads.push(path);
      const file = join(root, path);
      if (!file.startsWith(root)) throw new Error("The path leaves the project");
      if (basename(join(file, "..")) === "locked") throw new Error("The policy denies this file");
      return existsSync(file) ? readFileSync(file, "utf8") : undefined;
    },
  };
  return { root, files, reads };
}

/** The error's message, or what came back in its place. */
export async function refusalOf(action: () => unknown): Promise<string> {
  try {
    return `not refused, and gave ${JSON.stringify(await action())}`;
  } catch (error) {
    // A bug, or a gap that is still open, keeps its own stack trace.
    if (error instanceof TypeError || String(error).includes("EXERCISE_NOT_IMPLEMENTED")) throw error;
    return (error as Error).message;
  }
}
