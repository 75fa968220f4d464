// The `agent-tools` command: its subcommands and flags.

import { Command, Option } from "commander";
import { systemCode, toToolError } from "../../core/errors.ts";
import { errorText } from "../../executor/result.ts";
import { VERSION } from "../version.ts";
import { fail, openExecutor, printJson, runRequest, type SharedFlags } from "./shared.ts";

const program = new Command("agent-tools")
  .description("Run a coding agent's tool requests under a policy, with approval and audit.")
  .version(VERSION)
  .addOption(new Option("--root <dir>", "the workspace; default: the current folder").env("AGENT_ROOT"))
  .addOption(new Option("--policy <file>", "default: read freely, ask before the rest").env("AGENT_POLICY"))
  .addOption(new Option("--audit <file>", "default: audit.ndjson in the state folder").env("AUDIT_FILE"))
  .configureHelp({ showGlobalOptions: true })
  .argument("[request]", '{"tool":"read_file","input":{"path":"hello.txt"}}, or - for standard input')
  .action(async (request: string | undefined, flags: SharedFlags) => {
    if (request === undefined) program.help({ error: true });
    else if (/^[a-z]+$/.test(request) && request !== "null") program.error(`Unknown command "${request}"; see --help.`);
    else await runRequest(request, flags);
  });

program
  .command("init")
  .description("write a policy for this project, outside it; --policy chooses the file")
  .option("--print", "write it to standard output")
  .action(async (_, command: Command) => (await import("./init/init-command.ts")).init(command.optsWithGlobals()));

program
  .command("doctor")
  .description("say what the policy can and cannot do on this machine")
  .action(async () => (await import("./doctor-command.ts")).doctor(program.opts()));

program
  .command("tools")
  .description("print the permitted tools and their JSON Schemas")
  .action(async () => printJson((await openExecutor(program.opts())).describe()));

program
  .command("audit")
  .description("show the audit log as a table")
  .option("--tool <name>", "only this tool")
  .option("--outcome <outcome>", "only completed, failed, none, or one error code")
  .option("--since <time>", "from a UTC date or time (2026-03-01T09:30), or an age (30m, 2h, 7d)")
  .option("--until <time>", "before a time, in the same forms")
  .option("--json", "one JSON object for each request")
  .action(async (_, command: Command) => (await import("./audit-command.ts")).showAudit(command.optsWithGlobals()));

program
  .command("undo")
  .description("list the changes that can be undone, or revert one")
  .argument("[change]", 'its id, or "last"')
  .option("--and-later", "also revert every later change, all as one change")
  .option("--skip-changed", "leave the files that have changed since, and revert the rest")
  .option("--file <path>", "only put back this file or folder, as it was before the change")
  .option("--empty", "delete all that the journal holds for this workspace")
  .option("--yes", "with --empty: do not ask")
  .option("--recover", "roll back a change that a crash left half applied")
  .option("--dry-run", "only show the diff")
  .action(async (id: string | undefined, _, command: Command) =>
    (await import("./undo-command.ts")).undo(id, command.optsWithGlobals()),
  );

program
  .command("mcp")
  .description("serve the permitted tools to an MCP client over stdio; needs --root")
  .option("--allow <tools...>", 'say yes wherever the policy says "ask" for these tools, separated by commas')
  .option("--approval-timeout <seconds>", "how long a question waits for its answer", "600")
  .option("--structured", "for programs: also give each result as data, by its output schema")
  .action(async (_, command: Command) => (await import("./mcp-command.ts")).serveMcp(command.optsWithGlobals()));

// `agent-tools audit | head` closes the pipe early, which is no failure.
process.stdout.on("error", (error) => process.exit(systemCode(error) === "EPIPE" ? undefined : 1));

program.parseAsync().catch((error) => fail(errorText(toToolError(error, "agent-tools"))));
