// The refusals that several parts of a change share.

import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { LIMITS } from "../core/limits.ts";

export function alreadyExists({ path }: { path: string }, hint: string): ToolError {
  return new ToolError("ALREADY_EXISTS", `${quote(path)} already exists`, { hint });
}

export function staleContent(path: string, since: string): ToolError {
  return new ToolError("STALE_CONTENT", `${quote(path)} has changed ${since}`, {
    hint: "Nothing was written. Read it again, then send a new request.",
  });
}

export function tooLargeToChange(subject: string): ToolError {
  return new ToolError(
    "FILE_TOO_LARGE",
    `${subject} is, or would become, larger than ${LIMITS.changedFileBytes} bytes`,
  );
}

export function tooMuchAtOnce(): ToolError {
  const limits = `${LIMITS.changedFiles} files and ${LIMITS.changeBytes} bytes`;
  return new ToolError("INVALID_INPUT", `One change can touch at most ${limits}`, { hint: "Split it." });
}
