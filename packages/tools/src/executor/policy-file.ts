// Reads a policy file, and names the line of any mistake.

import { readFileSync, statSync } from "node:fs";
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { countLineFeeds } from "../core/cut.ts";
import { decodeText } from "../core/decode.ts";
import { quote, ToolError, toToolError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";

const SUBJECT = "The policy file";

/** The value in a policy file: JSON, with comments and trailing commas allowed. */
export function readPolicyFile(file: string): unknown {
  try {
    if (statSync(file).size > LIMITS.maxBytes) {
      throw new ToolError("INVALID_POLICY", `${SUBJECT} is larger than ${LIMITS.maxBytes} bytes`);
    }
    return parse(decodeText(readFileSync(file), SUBJECT).text);
  } catch (error) {
    const { code, reason } = toToolError(error, SUBJECT);
    const isUnreadable = code === "BAD_ENCODING" || code === "BINARY_FILE";
    throw new ToolError("INVALID_POLICY", isUnreadable ? `${SUBJECT} is not UTF-8 text; save it as UTF-8` : reason);
  }
}

function parse(text: string): unknown {
  const mistakeAt = (offset: number, problem: string) => {
    const before = text.slice(0, offset);
    const where = `line ${countLineFeeds(before) + 1}, column ${offset - before.lastIndexOf("\n")}`;
    return new ToolError("INVALID_POLICY", `${SUBJECT} has a mistake at ${where}: ${problem}`);
  };
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const problem = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
    const found = text.slice(first.offset, first.offset + first.length);
    throw mistakeAt(first.offset, `${problem.toLowerCase()}, found ${found ? quote(found) : "the end of the file"}`);
  }
  // JSON lets the later of two equal keys win. In a policy that could turn a deny into an allow unnoticed.
  const repeated = tree && findRepeatedKey(tree);
  if (repeated) throw mistakeAt(repeated.offset, `the key ${quote(repeated.value)} is given twice`);
  return tree && getNodeValue(tree);
}

function findRepeatedKey({ children = [] }: Node): Node | undefined {
  const seen = new Set<string>();
  for (const child of children) {
    const key = child.type === "property" ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    if (key) seen.add(key.value);
    const deeper = findRepeatedKey(child);
    if (deeper) return deeper;
  }
  return undefined;
}
