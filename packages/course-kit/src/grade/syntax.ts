// Code as a list of syntax nodes. Comments, spacing, quotes and semicolons are gone, so only real changes show.
import { parseSync } from "vite";
import type { SourceFiles } from "../lab/files.ts";

export interface SyntaxNode {
  /** Such as `IfStatement` or `BinaryExpression ===`. The same after names and text are changed. */
  shape: string;
  /** A name, or a literal's value. */
  text: string;
}

export interface Syntax {
  /** Without the imports, which editors rearrange. */
  nodes: SyntaxNode[];
  comments: string[];
  /** Whether every file could be parsed. */
  valid: boolean;
}

/** @example syntaxOf(new Map([["a.ts", "f(1) // why"]])).comments; // ["why"] */
export function syntaxOf(files: SourceFiles): Syntax {
  const syntax: Syntax = { nodes: [], comments: [], valid: true };
  for (const path of [...files.keys()].filter((each) => !each.endsWith(".json")).sort()) {
    const { program, comments, errors } = parseSync(path, files.get(path) as string, { preserveParens: false });
    if (errors.length > 0) syntax.valid = false;
    for (const { value } of comments) syntax.comments.push(value.trim());
    // A stack and not recursion, because a student's code may be nested very deeply.
    const stack: unknown[] = [program.body];
    while (stack.length > 0) {
      const item = stack.pop();
      if (typeof item !== "object" || item === null) continue;
      const { type, operator = "", name, value } = item as Record<string, unknown>;
      if (type === "ImportDeclaration") continue;
      const text = String(typeof name === "string" ? name : typeof value === "object" ? "" : (value ?? ""));
      if (typeof type === "string") syntax.nodes.push({ shape: `${type} ${operator}`.trim(), text });
      for (const child of Object.values(item).reverse()) stack.push(child);
    }
  }
  return syntax;
}

/** Whether two versions differ in nothing but comments, layout and imports. */
export function isSameCode(a: Syntax, b: Syntax): boolean {
  return a.valid && b.valid && JSON.stringify(a.nodes) === JSON.stringify(b.nodes);
}
