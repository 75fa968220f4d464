// `agent-tools REQUEST`: runs one request, and prints its result.

import { decodeText } from "../../core/decode.ts";
import { escapeLine } from "../../core/escape.ts";
import { LIMITS } from "../../core/limits.ts";
import { executeOnce, printJson, type SharedFlags } from "./shared.ts";
import { terminalApprover } from "./terminal-approver.ts";

export async function runRequest(argument: string, flags: SharedFlags): Promise<void> {
  const onStdin = argument === "-";
  const outcome = await executeOnce(flags, onStdin ? await readRequest() : argument, terminalApprover(onStdin));
  if (!outcome.ok) return;
  // The result is printed in place of the text, which holds the warnings.
  for (const warning of outcome.warnings) process.stderr.write(`Warning: ${escapeLine(warning)}\n`);
  printJson(outcome.result);
}

/** What is too large or is no text goes to the executor all the same, to be refused and recorded there. */
async function readRequest(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > LIMITS.requestBytes) return Buffer.concat(chunks).toString();
  }
  try {
    return decodeText(Buffer.concat(chunks), "The request").text;
  } catch {
    process.stderr.write("Standard input is not UTF-8 text.\n");
    return "";
  }
}
