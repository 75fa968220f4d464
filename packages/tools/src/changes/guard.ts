// The guard: what a policy adds to the workspace's rules. Every file of every change passes it.

import { compileRules } from "../boundary/file-rules.ts";
import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import type { ToolContext } from "../tool.ts";
import { requireGrant } from "../tool-parts.ts";
import type { ChangeKind, Names } from "./draft.ts";

export interface Guard {
  /** Throws unless this kind of change may be made to the file. */
  check(kind: ChangeKind, file: Names): void;
  /** Throws unless a write or a move may take the place of an existing file. */
  checkOverwrite(kind: "write" | "move", file: Names): void;
  /** Whether the rules of reading exclude the file. */
  isHidden(file: Names): boolean;
  /** Whether its text may reach the caller with no one asked. */
  mayShow(file: Names): boolean;
}

/** A plain function call has no policy. */
export const NO_GUARD: Guard = { check() {}, checkOverwrite() {}, isHidden: () => false, mayShow: () => true };

/** Holds each file of a request to the entry of the tool whose work that is, and notes those tools in `needs`. */
export function guardOf(context: ToolContext, needs: Set<string>): Guard {
  const toolOf = (kind: ChangeKind) => `${kind}_file`;
  const reader = context.grantOf("read_file");
  const isHidden = ({ path, realPath }: Names) =>
    reader !== undefined && [path, realPath].some((name) => !compileRules(reader.rules).allows(name, "file"));
  return {
    check(kind, { path, realPath }) {
      const rules = compileRules(requireGrant(context, toolOf(kind)).rules);
      for (const name of [path, realPath]) rules.check(name, "file", path);
      needs.add(toolOf(kind));
    },
    checkOverwrite(kind, { path }) {
      if (requireGrant(context, toolOf(kind)).settings.overwrite !== false) return;
      throw new ToolError("ALREADY_EXISTS", `${quote(path)} already exists, and the policy forbids replacing it`);
    },
    isHidden,
    mayShow: (file) => reader?.mode === "allow" && !isHidden(file),
  };
}
