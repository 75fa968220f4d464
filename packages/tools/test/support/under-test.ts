// The build that the random tasks run on: this one, or the one whose index.js TOOLS_UNDER_TEST names.
import { pathToFileURL } from "node:url";
import * as ours from "../../src/index.ts";

export const { TOOLS_UNDER_TEST } = process.env;
export const tools: typeof ours = TOOLS_UNDER_TEST ? await import(pathToFileURL(TOOLS_UNDER_TEST).href) : ours;

export function policyFor(hasShell: boolean) {
  const names = ["read_file", "write_file", "edit_file", "move_file", "delete_file", "undo_change"];
  const allowed = [...names, ...(hasShell ? ["run_shell"] : [])].map((name) => [name, "allow"]);
  return { version: 1 as const, tools: Object.fromEntries(allowed) };
}
