// `agent-tools init`: writes a policy for a project, outside that project, and says how to connect a client.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { ToolError, toToolError } from "../../../core/errors.ts";
import { escapeLine } from "../../../core/escape.ts";
import { sha256 } from "../../../core/hash.ts";
import { isInside, pathInside } from "../../../core/paths.ts";
import { Sandbox } from "../../../sandbox/sandbox.ts";
import { toolchainOf } from "../../../sandbox/toolchain.ts";
import { realPathOf, realPathSoFar } from "../../../system/files.ts";
import { findProgram, trustedFolders } from "../../../system/find-program.ts";
import { stateFolder } from "../../../system/state-folder.ts";
import { accessTo, Workspace } from "../../../workspace/workspace.ts";
import { checkPath } from "../../../workspace-path.ts";
import type { SharedFlags } from "../shared.ts";
import { detectProjects, type Project } from "./detect.ts";
import { policyText } from "./policy-text.ts";

export async function init(flags: SharedFlags & { print?: boolean }): Promise<void> {
  const access = accessTo(flags.root ?? process.cwd(), {});
  await checkPath(access, ".", "folder");
  const root = realPathSoFar(access.root);
  const projects = await detectProjects(root);
  const noSandbox = await whyNoSandbox(root);
  const text = policyText(projects, noSandbox ? undefined : toolchainFolders(projects, root));
  if (flags.print) return void process.stdout.write(text);

  const name = `${basename(root).replace(/[^\p{L}\p{N}._-]/gu, "-")}-${sha256(root).slice(0, 8)}.jsonc`;
  const file = resolve(flags.policy ?? join(stateFolder(undefined), "policies", name));
  save(file, text, root);
  const self = [process.execPath, resolve(process.argv[1] as string)];
  const options = ["--root", root, "--policy", file];
  const server = [...self, "mcp", ...options];
  const lines = [
    `Wrote ${file}`,
    projects.length > 0
      ? `Found: ${projects.map(({ kind }) => kind).join(", ")}.`
      : "Found no project that it knows, so add your own actions.",
    noSandbox
      ? `Its actions ask first, and there is no shell. ${noSandbox.reason}.`
      : "Its actions and the shell run in the sandbox, without asking.",
    "",
    "Connect a client:",
    `  claude mcp add agent-tools ${DASHES} ${commandLine(server)}`,
    `  codex mcp add agent-tools ${DASHES} ${commandLine(server)}`,
    `  ${JSON.stringify({ mcpServers: { "agent-tools": { command: server[0], args: server.slice(1) } } })}`,
    "",
    "See what the policy can do here:",
    `  ${commandLine(["node", ...self.slice(1), "doctor", ...options])}`,
  ];
  process.stdout.write(`${lines.map(escapeLine).join("\n")}\n`);
}

async function whyNoSandbox(root: string): Promise<ToolError | undefined> {
  try {
    (await Sandbox.open(Workspace.at(root))).requireOverlay();
    return undefined;
  } catch (error) {
    return toToolError(error, "The sandbox");
  }
}

/** A client may start the server with another PATH than this terminal has, so the policy names what is found now. */
function toolchainFolders(projects: readonly Project[], root: string): string[] {
  const names = new Set(projects.flatMap(({ actions }) => Object.values(actions).map(({ argv }) => argv[0] as string)));
  const searched = trustedFolders(process.env.PATH, root);
  // A venv's python is a link, which the project controls. So it counts for nothing, and the PATH's python is shown.
  const programs = [...names].flatMap(
    (name) => findProgram(name.includes("/") ? "python3" : name, searched, root) ?? [],
  );
  const folders = programs.flatMap((program) => toolchainOf(program, root));
  const home = realPathOf(homedir()) ?? homedir();
  return [...new Set(folders)]
    .filter((folder) => !folders.some((other) => other !== folder && isInside(other, folder)))
    .map((folder) => (isInside(home, folder) ? `~/${pathInside(home, folder)}` : folder));
}

function save(file: string, text: string, root: string): void {
  if (isInside(root, realPathSoFar(file))) {
    const hint = "Give --policy a file somewhere else, or use --print.";
    throw new ToolError("INVALID_INPUT", "The policy would lie in the workspace that it guards", { hint });
  }
  if (existsSync(file)) {
    const hint = "Edit or delete it, or compare it with the output of --print.";
    throw new ToolError("ALREADY_EXISTS", `${escapeLine(file)} already exists, and was left as it is`, { hint });
  }
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, text, { flag: "wx", mode: 0o600 });
  } catch (error) {
    throw toToolError(error, "The policy file");
  }
}

// PowerShell would keep a bare "--" from a script.
const DASHES = process.platform === "win32" ? "'--'" : "--";

/** For a person to paste: into PowerShell on Windows, and into a POSIX shell elsewhere. */
function commandLine(words: string[]): string {
  const quoted = (word: string) =>
    `'${process.platform === "win32" ? word.replace(/['\u2018-\u201b]/g, "$&$&") : word.replaceAll("'", "'\\''")}'`;
  return words.map((word) => (/^[\p{L}\p{N}_+=:./-]+$/u.test(word) ? word : quoted(word))).join(" ");
}
