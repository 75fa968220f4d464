// Reads a policy file, and names the line of any mistake.

import { readFileSync, statSync } from "node:fs";
import { getNodeValue, type ParseError, parseTree, printParseErrorCode, visit } from "jsonc-parser";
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
  const openObjects: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void openObjects.push(new Set()),
    onObjectEnd: () => openObjects.pop(),
    onObjectProperty(key, offset) {
      if (openObjects.at(-1)?.has(key)) throw mistakeAt(offset, `the key ${quote(key)} is given twice`);
      openObjects.at(-1)?.add(key);
    },
  });
  return tree && getNodeValue(tree);
}
