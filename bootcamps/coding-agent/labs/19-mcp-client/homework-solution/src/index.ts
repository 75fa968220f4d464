import { isDeepStrictEqual } from "node:util";
import { type Connection, endlessPages, type ListedTool, type Page } from "../../solution/src/index.ts";

export * from "../../solution/src/index.ts";

const MAX_PAGES = 100;

export async function listTools(connection: Connection, signal?: AbortSignal): Promise<ListedTool[]> {
  const pages: Page[] = [];
  // A count also stops a server that makes up a new cursor each time, which a set of seen cursors would not.
  while (pages.length < MAX_PAGES) {
    const page = (await connection.request("tools/list", { cursor: pages.at(-1)?.nextCursor }, signal)) as Page;
    pages.push(page);
    if (typeof page.nextCursor !== "string") return pages.flatMap(({ tools }) => tools);
  }
  throw endlessPages();
}

export function changedTools(approved: readonly ListedTool[], listed: readonly ListedTool[]): string[] {
  const isSame = (a: ListedTool, b: ListedTool) =>
    a.name === b.name && a.description === b.description && isDeepStrictEqual(a.inputSchema, b.inputSchema);
  return listed.filter((tool) => !approved.some((old) => isSame(old, tool))).map(({ name }) => name);
}
