import { agentMain } from "@coding-agent/agent";

// The reader of a pipe, such as `head`, may leave early.
process.stdout.on("error", () => process.exit(1));

const { argv, env, stdin: input, stdout: output } = process;
process.exitCode = await agentMain({ args: argv.slice(2), env, input, output });
