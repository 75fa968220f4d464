// Decides what one sandboxed command can read and write, and what is hidden from it.

import { isUtf8 } from "node:buffer";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { ToolError } from "../core/errors.ts";
import { quote } from "../core/escape.ts";
import { isInside } from "../core/inside.ts";
import { LIMITS } from "../core/limits.ts";
import { findProgram, realPathOf, trustedFolders } from "../system/find-program.ts";
import type { ProcessRequest } from "../system/run-process.ts";
import type { SandboxView } from "./mounts.ts";
import type { Finding } from "./survey.ts";
import { toolchainOf } from "./toolchain.ts";

/** Real paths. */
export interface Places {
  root: string;
  stateDir: string;
}

/** What one sandboxed command sees. `request` names its program by an absolute path. */
export function viewOf(
  policy: { writable: boolean; readable: readonly string[] },
  request: ProcessRequest,
  findings: readonly Finding[],
  { root, stateDir }: Places,
): SandboxView {
  const pathsOf = (...kinds: Finding["kind"][]) => findings.filter(({ kind }) => kinds.includes(kind)).map(mountPath);
  const hidden = pathsOf("protected", "closed", "special");
  if (hidden.length > LIMITS.sandboxHiddenPaths) {
    const hint = 'The user can "protect" whole folders, which count once, or "unprotect" what is no secret.';
    const reason = `The workspace has ${hidden.length} paths to hide, and the limit is ${LIMITS.sandboxHiddenPaths}`;
    throw new ToolError("SANDBOX_UNAVAILABLE", reason, { hint });
  }
  const named = policy.readable.map((path) => namedPath(path, root));
  const isWritable = policy.writable;
  return {
    writable: isWritable ? [root] : [],
    readOnly: [...toolchain(request, root), ...named, ...(isWritable ? pathsOf("store") : [root])],
    hidden: isInside(stateDir, root) ? hidden : [...hidden, stateDir],
    pinned: pathsOf("link").map((path) => dirname(path)),
  };
}

/** The program, and the Node that its scripts would start. One in the workspace could be a link to anywhere. */
function toolchain({ argv: [program], env }: ProcessRequest, root: string): string[] {
  const node = findProgram("node", trustedFolders(env.PATH, root), root);
  const programs = [program, node ?? []].flat().filter((path) => !isInside(root, path));
  return programs
    .flatMap((path) => toolchainOf(path, root))
    .filter((path) => !isInside(root, realPathOf(path) ?? path));
}

function namedPath(given: string, root: string): string {
  const path = resolve(root, given.replace(/^~(?=\/|$)/, homedir));
  // An earlier command may have made the link, to have its target mounted.
  if (isInside(root, path) && (realPathOf(path) ?? path) !== path) {
    const name = quote(path.slice(root.length + 1));
    throw new ToolError("SANDBOX_UNAVAILABLE", `The read-only path ${name} leads through a link in the workspace`);
  }
  return path;
}

function mountPath({ path, address }: Finding): string {
  if (isUtf8(address)) return address.toString();
  throw new ToolError("SANDBOX_UNAVAILABLE", `${quote(path)} cannot be hidden, because its name is not UTF-8`);
}
