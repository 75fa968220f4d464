import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type HttpOptions, ToolError } from "@coding-agent/tools";
import { expect } from "vitest";
import { createTools, execute } from "#lab";
import { makeWorkspace } from "../../../test-support/workspace.ts";

export const WRITE = { path: "new.txt", content: "a new line\n" };

/** A real workspace that holds notes.txt, and a real log beside it. Change `setup` to change the rules. */
export function makeAgent(policy: Record<string, string>, approve?: (preview: string) => unknown, http?: HttpOptions) {
  const { root, outside } = makeWorkspace({ "notes.txt": "SECRET notes" });
  const logFile = join(outside, "audit.ndjson");
  const setup = { tools: createTools(root, join(outside, "state"), http), policy, approve, logFile };
  const log = () => (existsSync(logFile) ? readFileSync(logFile, "utf8") : "");
  return {
    setup,
    log,
    records: () => (log().match(/.+/g) ?? []).map((line) => JSON.parse(line)),
    call: (tool: string, input: unknown) => execute(JSON.stringify({ tool, input }), setup),
    wasWritten: () => existsSync(join(root, WRITE.path)),
  };
}

export function codeOf({ ok, error }: { ok: boolean; error?: { code: string; message: string } }) {
  if (ok || !error) return ok ? "OK" : undefined;
  // The wording is yours, but there must be some.
  expect([undefined, "", new ToolError(error.code, "").message], "a failure gives a reason").not.toContain(
    error.message,
  );
  return error.code;
}

export const digestOf = (text: string) => ({
  bytes: Buffer.byteLength(text),
  sha256: createHash("sha256").update(text).digest("hex"),
});
